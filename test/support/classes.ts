import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { loadModel } from '../../lib/subjects/classes/model';
import { ScenarioRun } from '../../lib/subjects/classes/run/scenario-run';
import { readSource } from '../../lib/base/input/files';
import { fromRoot, jsonLines } from './paths';

export const FLEET = readSource(fromRoot('examples/bin-fleet/fleet.use')).text;

export const modelOf = (text) => loadModel({ name: 'm.use', text });

/** Runs a script, or a list of events, in this process. `failures` are the reasons of its faults. */
export function play(model, scenario, job = {}) {
  const trace = [];
  const ignore = () => undefined;
  const observer = {
    output: (event) => trace.push(event),
    observe: ignore,
    advance: ignore,
    error: ignore,
    progress: ignore,
  };
  const given =
    typeof scenario === 'string'
      ? { name: 's.soil', text: scenario }
      : { name: 's.jsonl', text: jsonLines(scenario) };
  const loaded = typeof model === 'string' ? modelOf(model) : model;
  const outcome = new ScenarioRun(
    loaded,
    { scenario: given, settings: DEFAULT_SETTINGS, ...job },
    observer,
  ).play();
  const on = (channel) => trace.filter((event) => event.channel === channel).map(({ data }) => data);
  return { ...outcome, trace, on, failures: outcome.faults.map(({ reason }) => reason) };
}

/** The values of a script's `?` queries. */
export const answers = (model, script) =>
  play(model, script)
    .on('query')
    .map(({ value }) => value);
