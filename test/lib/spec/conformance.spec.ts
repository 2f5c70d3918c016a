import assert from 'node:assert/strict';
import fs from 'node:fs';
import { fromRoot, parseLines } from '../../support/paths';
import { judge, parse } from './support';

const cases = parseLines(fs.readFileSync(fromRoot('test/cases/rml.jsonl'), 'utf8'));

describe('verdicts of the RML reference', () => {
  for (const { name, spec, events, expected } of cases) {
    it(name, () => assert.equal(judge(spec, events), expected.index ?? expected.verdict));
  }

  it('warns of no difference from the reference where there is none', () => {
    const warnings = cases
      .filter(({ spec }) => !spec.includes('[...]'))
      .flatMap(({ spec }) => parse(spec).warnings);
    assert.deepEqual(
      warnings.filter((warning) => warning.includes('reference')),
      [],
    );
  });
});
