import fs from 'node:fs';
import path from 'node:path';
import { listEplMutants } from '../../../../lib/epl/mutants';
import { fromRoot, parseLines } from '../../../support/paths';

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
