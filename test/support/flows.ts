import fs from 'node:fs';
import path from 'node:path';
import { describeFlow, openPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { folderWith, jsonLines, parseLines } from './paths';

/** A node on the tab "Tab", named as its id. Each further argument lists the targets of one output. */
export const node = (id, type, settings = {}, ...wires) => ({
  id,
  type,
  z: 'tab',
  name: id,
  x: 0,
  y: 0,
  ...settings,
  wires,
});

export const fn = (id, func, ...wires) => node(id, 'function', { func, outputs: wires.length }, ...wires);

export const flowOf = (...nodes) => [{ id: 'tab', type: 'tab', label: 'Tab' }, ...nodes.flat()];

export const subjectOf = (flow, options = {}) =>
  describeFlow({ name: 'flow.json', text: JSON.stringify(flow, null, 2) }, options);

export const scenarioOf = (lines, name = 'scenario') => ({ name, text: jsonLines(lines) });

/**
 * Keeps one worker for a whole `describe`, as starting it is what takes time.
 * Gives a function that runs scenario lines and resolves to the result with its trace.
 */
export function runnerFor(flow, { subject = {}, ...poolOptions } = {}) {
  let pool;
  before(() => {
    pool = openPool({ subject: subjectOf(flow, subject), concurrency: 1, ...poolOptions });
  });
  after(() => pool.close());
  return async (lines, settings = {}, request = {}) => {
    const saveTrace = path.join(folderWith(), 'trace');
    const scenario = lines && scenarioOf(lines);
    const result = await pool.run({
      scenario,
      settings: { ...DEFAULT_SETTINGS, ...settings },
      saveTrace,
      savesAtOnce: true,
      ...request,
    });
    const trace = parseLines(fs.readFileSync(saveTrace, 'utf8'));
    return { ...result, trace, payloads: trace.map(({ data }) => data.payload) };
  };
}
