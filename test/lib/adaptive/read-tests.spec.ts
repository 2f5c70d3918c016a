import assert from 'node:assert/strict';
import { MAX_TESTS } from '../../../lib/adaptive/read';
import { DIFFUSION, setOf } from '../../support/adaptive';

const FLOW = 'measure: seconds, utility: utility, lower: 6, upper: 10';

describe('a file of adaptive tests', () => {
  for (const [name, text] of Object.entries({
    'JSON with tabs and Windows line ends': JSON.stringify({ tests: [DIFFUSION] }, null, '\t').replaceAll(
      '\n',
      '\r\n',
    ),
    'a bare list': `- { name: diffusion, ${FLOW}, safety: [3, 13] }\n-\n`,
    'one test alone': `{ name: diffusion, ${FLOW}, safety: 3..13 }`,
    'a mapping by name': `tests:\n  diffusion: { ${FLOW}, safety: { min: 3, max: 13 } }`,
    'other letter cases, quotes and words for false': `---\nTests:\n- Name: diffusion\n  MEASURE: seconds\n  Utility: " utility "\n  invariant: No\n  lower_bound: "6"\n  upper: 1e1\n  expected:\n  safety: 3, 13\n  unit: s`,
    'settings for every test':
      'utility: utility\ntests: [{ name: diffusion, measure: seconds, min: 6, max: 10, safety: [3, 13] }]',
    "YAML's merge key": `description: &usual { ${FLOW}, name: other }\ntests: [{ <<: *usual, name: diffusion, safety: [3, 13] }]`,
  })) {
    it(`reads the same as ${name}`, () => assert.deepEqual(setOf(text), setOf({ tests: [DIFFUSION] })));
  }

  it('lets an invariant go without safety, a utility or one bound', () => {
    const { tests, warnings } = setOf(
      '- { measure: a, invariant: yes, upper: 0 }\n- { measure: b, invariant: true, expected: true }',
    );
    assert.deepEqual(
      tests.map(({ name, written }) => [name, written.lower, written.upper]),
      [
        ['a', -Infinity, 0],
        ['b', 1, 1],
      ],
    );
    assert.deepEqual(warnings, []);
  });

  it('warns of a test that has no utility', () => {
    assert.deepEqual(setOf('- { measure: a, lower: 1, upper: 2 }').warnings, [
      'tests.yaml:1:3: the test "a" has no "utility", so it never adapts',
    ]);
  });

  const one = (more) => `tests:\n- { ${FLOW}, ${more} }`;
  for (const [text, message] of [
    ['', /^tests.yaml:1:1: there are no tests/],
    ['tests: []', /there are no tests/],
    ['tests: [1', /not valid YAML/],
    ['tests: [seconds]', /:1:9: a test must be a mapping/],
    ['tests: [{ lower: 1 }]', /needs a "measure"/],
    ['tests: [{ measure: a }]', /needs "lower" and "upper", or an "expected"/],
    ['tests: [{ measure: a, lower: 2, upper: 1 }]', /:1:23: "lower" is 2, above "upper"/],
    ['tests: [{ measure: a, lower: 6,5 }]', /write decimals with a point/],
    ['tests: [{ measure: a, lower: 6s }]', /"lower" must be a number.*not "6s"/],
    ['tests: [{ measure: a, lower: 1e200 }]', /must be between/],
    ['tests: [{ measure: a, lower: 1, min: 1 }]', /"lower" is given twice/],
    ['tests: [{ measure: a, lower: 1 }, { measure: a, lower: 1 }]', /:1:35: two tests are called "a"/],
    ['tests: [{ measure: a, lower: 1, type: exact }]', /exact test needs an "expected"/],
    ['tests: &self [*self]', /a test must be a mapping/],
    [one('unit: s'), /:2:3: a test that adapts needs thresholds/],
    [one('safty: [3, 13]'), /:2:62: unknown property "safty"; did you mean "safety"\?/],
    [one('safety: [7, 13]'), /"lower" is 6, outside the safety thresholds 7 and 13/],
    [one('safety: [13, 3]'), /lower number first/],
    [one('safety: 13'), /"safety" must be two numbers/],
    [one('safety: [3, .inf]'), /"safety" must be a number/],
    [one('safety: [3, 13], expected: 11'), /"expected" is 11, outside the bounds/],
    [one('safety: [3, 13], invariant: maybe'), /"invariant" must be true or false/],
    [one('safety: [3, 13], maxWidth: 3'), /"maxWidth" must be at least/],
    [`sigma: 0\n${one('safety: [3, 13]')}`, /:1:1: "sigma" must be a number from 0.01/],
    [`weights: { measured: 1, valid: 1 }\n${one('safety: [3, 13]')}`, /add up to 1/],
    ['tests: [{ measure: a, lower: 1, utility: 0.5 }]', /"utility" must be a property's name/],
    ['tests: [{ measure: a, lower: 1, utility: { measure: b } }]', /utility function needs "lower"/],
    [`[${Array(MAX_TESTS + 1).fill('{}')}]`, /more tests than the limit/],
    ['#'.repeat(500_001), /longer than the limit/],
  ]) {
    it(`is refused with ${message}`, () => assert.throws(() => setOf(text), { name: 'InputError', message }));
  }
});
