import fs from 'node:fs';
import path from 'node:path';
import { listEplMutants } from '../../../../../lib/subjects/epl/mutants';
import { openEpl } from '../../../../../lib/subjects/epl/subject';
import { DEFAULT_SETTINGS } from '../../../../../lib/base/events/event';
import { fromRoot, jsonLines, parseLines } from '../../../../support/paths';

export const SCHEMAS = 'create schema A(id string, n int, t double); create schema B(id string, n int);\n';

export const mutantsOf = (text) => listEplMutants({ name: 'q.epl', text }).mutants;

/** The conformance cases that compile. */
export function cases() {
  const folder = fromRoot('test/cases/epl');
  return fs
    .readdirSync(folder)
    .flatMap((file) => parseLines(fs.readFileSync(path.join(folder, file), 'utf8')))
    .filter(({ error }) => !error);
}

/** Runs a module in this process, as a worker would. `run` gives the outcome, with all that an oracle would hear. */
export function subjectOf(text, lines) {
  const subject = openEpl({ kind: 'epl', source: { name: 'q.epl', text }, options: {} });
  const scenario = { name: 's', text: jsonLines(lines) };
  const settings = { ...DEFAULT_SETTINGS, start: 0, timezone: process.env.TZ ?? 'UTC' };
  async function run({ watch, ...job } = {}) {
    const heard = [];
    const observer = {
      stopped: false,
      hasSpecification: true,
      output: (event) => heard.push(event),
      error: ({ time, element, message }) => heard.push({ time, element, message }),
      observe() {},
      advance() {},
      progress() {},
    };
    const play = watch ? subject.capabilities.watch(watch) : subject.run;
    return { heard, ...(await play({ scenario, settings, ...job }, observer)) };
  }
  return { subject, run };
}
