import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { Veritas } from '../../../lib/adaptive/veritas';
import { writeBack } from '../../../lib/adaptive/write-back';
import { DIFFUSION, setOf, steady } from '../../support/adaptive';

const readingsAt = (level, more) =>
  steady(20, level).map(([seconds, utility]) => ({ seconds, utility, ...more }));

function learn(text, readings) {
  const veritas = new Veritas(setOf(text));
  for (const reading of readings) veritas.judge(reading);
  return { veritas, ...writeBack({ name: 'tests.yaml', text }, veritas) };
}

describe('writing learnt bounds back', () => {
  it('changes the numbers of the tests that moved, and no other character', () => {
    const fileWith = ({ lower, upper }, added = '') =>
      `# The pump
tests:
  - measure: seconds
    Min: ${lower}   # measured in May
    upper: ${upper}
    utility: utility
    safety: [3, 13] # from the data sheet${added}

  - { name: never late, measure: seconds, upper: 20, invariant: true }
`.replaceAll('\n', '\r\n');
    const { veritas, text, changed } = learn(fileWith({ lower: 6, upper: 10 }), readingsAt(12));
    const [{ bounds }] = veritas.boundsOf(veritas.set.tests[0]);
    assert.ok(bounds.upper > 12);
    // The limit is half way between the widths 4 and 10.
    assert.equal(text, fileWith(bounds, `\n    expected: ${bounds.expected}\n    maxWidth: 7`));
    assert.deepEqual(changed, ['seconds']);
  });

  it('gives a file that judges as the learnt tests do, in any layout and over two rounds', () => {
    const kinds = fc.constantFrom(
      {},
      { expected: undefined, maxWidth: 5 },
      { lower: undefined },
      { lower: undefined, upper: undefined },
      { type: 'exact', upper: 12 },
      { lower: 8, upper: 8, expected: undefined },
    );
    const layouts = fc.constantFrom(
      (file) => stringify(file),
      (file) => stringify(file, { collectionStyle: 'flow' }),
      (file) => stringify(file.tests).trimEnd(),
      (file) =>
        `tests:\n${file.tests.map((test) => `  - ${JSON.stringify(test).replace(/"(\w+)":/g, '$1: ')}`).join('\n')}`,
      (file) => JSON.stringify(file),
      (file) => JSON.stringify(file, null, '\t'),
    );
    const round = fc.array(
      fc.tuple(fc.integer({ min: 4, max: 12 }), fc.constantFrom('eco', 'a: "b"', 7, undefined)),
      { maxLength: 3 },
    );
    const tests = fc.array(fc.tuple(kinds, fc.boolean()), { minLength: 1, maxLength: 2 });
    const property = fc.property(tests, layouts, round, round, (chosen, layout, ...rounds) => {
      const file = {
        tests: chosen.map(([kind, hasContext], at) => ({
          ...DIFFUSION,
          name: `t${at}`,
          ...kind,
          ...(hasContext && { context: 'mode' }),
        })),
      };
      let text = layout(JSON.parse(JSON.stringify(file)));
      const isJson = text.includes('"tests"');
      for (const steps of rounds) {
        const learnt = learn(
          text,
          steps.flatMap(([seconds, mode]) => Array(6).fill({ seconds, utility: 1, mode })),
        );
        const pair = [learnt.veritas, new Veritas(setOf((text = learnt.text)))];
        if (isJson) JSON.parse(text);
        const [before, after] = pair.map((veritas) => {
          veritas.frozen = true;
          const verdicts = ['eco', 'a: "b"', 7, undefined, 'new'].map((mode) =>
            veritas.judge({ seconds: 9, utility: 1, mode }),
          );
          return [verdicts, veritas.set.tests.map(({ safety, maxWidth }) => [safety, maxWidth])];
        });
        assert.deepEqual(after, before);
      }
    });
    fc.assert(property, { seed: 6, numRuns: Number(process.env.PROPERTY_RUNS ?? 60) });
  });

  it('keeps a truth value a truth value, and a file that learnt nothing as it is', () => {
    const text = '- { measure: on, expected: false, safety: [0, 1], utility: ok }';
    assert.equal(parse(learn(text, Array(9).fill({ on: true, ok: 1 })).text)[0].expected, true);
    assert.deepEqual(learn(text, [{ on: false, ok: 1 }]).text, text);
  });

  it('refuses to move a number that another test shares', () => {
    const text = `- &first ${JSON.stringify(DIFFUSION)}\n- { <<: *first, name: other, measure: minutes }`;
    assert.throws(
      () => learn(text, readingsAt(12)),
      /tests\.yaml:2:3: this test shares its numbers by a YAML anchor/,
    );
  });

  it("finds a fault by a context's own written bounds", () => {
    const test = { ...DIFFUSION, context: 'mode', contexts: { eco: { lower: 7.5, upper: 9 } } };
    const veritas = new Veritas(setOf([test]));
    assert.deepEqual(
      ['eco', 'other'].map((mode) => veritas.judge({ seconds: 7, utility: 0, mode })[0].verdict.fault),
      ['violated', undefined],
    );
    assert.throws(() => setOf([{ ...test, context: undefined }]), /"contexts" needs a "context"/);
  });
});
