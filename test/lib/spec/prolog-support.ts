import fs from 'node:fs';
import { fromRoot, parseLines } from '../../support/paths';

export const REFERENCE_CASES = parseLines(fs.readFileSync(fromRoot('test/cases/rml.jsonl'), 'utf8'));

/** `accepted`, `pending`, or the index of the first violation. */
export function verdictOf(monitor, events) {
  for (const event of events) {
    const violation = monitor.check(event);
    if (violation) return violation.index;
  }
  return monitor.verdict();
}
