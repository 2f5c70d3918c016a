import assert from 'node:assert/strict';
import { listFlowMutants } from '../../../../../lib/subjects/flow/mutants';
import { assertSameMembers, changesOf, CONTEXT, mutantsOf, node } from './helpers';

const setting = (to) => ({ rules: [{ t: 'set', p: 'payload', to, tot: 'jsonata' }] });

const CASES: [string, string[]][] = [
  ['a > b', ['a >= b', 'a <= b']],
  ['a = b and c', ['a != b and c', 'a = b or c']],
  ['a.* * b', ['a.* / b']],
  ['a.%.b % c', ['a.%.b * c']],
  ['a / b / c', ['a * b / c', 'a / b * c']],
  ['-2.5', ['2.5', '-2.6', '-2.4']],
  ['[1..n]', ['[2..n]', '[0..n]']],
  ['{"k": x ? "a+b" : true}', ['{"k": x ? "" : true}', '{"k": x ? "a+b" : false}']],
  ['`a > 1`.sensor2 /* 1 + 1 */', []],
  ['($x := a; $x ~> $max())', ['($x := a; $x ~> $min())']],
  ['$match(a, /^x*/i)', ['$match(a, /x*/i)', '$match(a, /^x/i)']],
  ['a^(>price)', ['a^(<price)']],
  ['a.and', []],
  ['a > (', []],
];

describe('mutants of JSONata', () => {
  for (const [expression, mutated] of CASES) {
    it(expression, () => {
      assertSameMembers(changesOf('change', setting(expression), 'JSONata'), mutated.map(setting));
    });
  }

  it('finds it wherever core nodes hold it', () => {
    const e = 'a + b';
    const holders = [
      node('1', 'switch', { property: e, propertyType: 'jsonata' }),
      node('2', 'switch', { rules: [{ t: 'jsonata_exp', v: e, vt: 'jsonata' }] }),
      node('3', 'switch', { rules: [{ t: 'btwn', v: '1', v2: e, v2t: 'jsonata' }] }),
      node('4', 'inject', { payload: e, payloadType: 'jsonata' }),
      node('5', 'inject', { props: [{ p: 'x', v: e, vt: 'jsonata' }] }),
      node('6', 'join', { mode: 'reduce', reduceExp: e }),
      node('7', 'sort', { targetType: 'msg', msgKey: e, msgKeyType: 'jsonata' }),
      node('8', 'debug', { targetType: 'jsonata', complete: e }),
      node('9', 'group', { env: [{ name: 'X', value: e, type: 'jsonata' }] }),
    ];
    assert.deepEqual(
      mutantsOf(holders, 'JSONata').map(({ element }) => element),
      holders.map(({ id }) => id),
    );
  });

  it('marks what the judge refuses', () => {
    const jsonataError = (text) => (text.includes('-') ? 'no minus' : undefined);
    const { mutants } = listFlowMutants([node('c', 'change', setting('a + b'))], {
      ...CONTEXT,
      jsonataError,
    });
    assert.equal(mutants.find(({ operator }) => operator === 'JSONata').invalid, 'no minus');
  });
});
