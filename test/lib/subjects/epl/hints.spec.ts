import assert from 'node:assert/strict';
import { hintsFor } from '../../../../lib/subjects/epl/hints';
import { parseModule } from '../../../../lib/subjects/epl/syntax/parse';
import { cases, SCHEMAS } from './mutants/support';

const hintsOf = (text) => hintsFor(parseModule(text));

function conditionsOf(query, schemas = SCHEMAS) {
  const { inputs, conditions } = hintsOf(schemas + query);
  const show = ({ path, operator, value }) => `${path.join('.')} ${operator} ${value}`;
  return conditions.map(({ input, terms }) => `${inputs[input].channel}: ${terms.map(show).join(', ')}`);
}

describe('hints from EPL', () => {
  const EXAMPLES = [
    ['select * from A(n > 1 or 2 >= t) where id = "a"', 'A: n > 1, id = a', 'A: t <= 2, id = a'],
    ['select * from A where not (n < 1 or t between 2 and 3)', 'A: n >= 1, t < 2', 'A: n >= 1, t > 3'],
    [
      'select * from A(n in (1, 2), id not in ("a", "b"))',
      'A: n = 1, id != a, id != b',
      'A: n = 2, id != a, id != b',
    ],
    [
      'select * from A(id like "a%" or id.contains("b") or id is null)',
      'A: id starts a',
      'A: id contains b',
      'A: id = null',
    ],
    ['create variable int top = 6 * 10; select * from A(n > top)', 'A: n > 60'],
    ['select id from A(n = 1)#time(5) group by id having avg(t) > 30', 'A: n = 1, t > 30'],
    [
      'select * from pattern [a=A(n = 1) -> b=B(n = 2, id = a.id)] where b.id != "x"',
      'A: n = 1',
      'B: n = 2, id != x',
    ],
    ['select * from B#keepall b, A#keepall a where t > 1 and b.n = 2', 'B: n = 2', 'A: t > 1'],
    [
      'select * from A match_recognize (measures X.n as n pattern (X Y) define X as X.n > 1, Y as t < 2)',
      'A: n > 1',
      'A: t < 2',
    ],
    ['select * from A where exists (select * from B#lastevent where n = 3)', 'B: n = 3'],
    ['create schema C() inherits B; select * from B(n = 1)', 'B: n = 1', 'C: n = 1'],
  ];
  for (const [query, ...expected] of EXAMPLES)
    it(query, () => assert.deepEqual(conditionsOf(query), expected));

  it('follow plain columns back through insert into, with the conditions on the way', () => {
    const query = `insert into C select a.n as m, t * 2 as u from A(id = 'x') a; insert into D select * from C;
      insert into E(k, v) select m, u from D; select * from E where k > 5 and v > 9`;
    assert.deepEqual(conditionsOf(query), ['A: id = x', 'A: id = x, n > 5']);
  });

  it('shape the example of a type with no schema', () => {
    const { inputs } = hintsOf("select level from Room(open, place.name = 'hall')");
    assert.deepEqual(inputs, [
      { channel: 'Room', example: { level: 1, open: true, place: { name: 'hall' } } },
    ]);
  });

  it('list constants, durations and counts', () => {
    const { constants, durations, counts } = hintsOf(`${SCHEMAS}
      select id from A(t * n > 7.5)#time(1 min 30 sec)#length(20) having count(*) > 3 output every 4 events;
      select * from pattern [[5] A -> B where timer:within(0.25)]`);
    assert.deepEqual(
      [constants, durations, counts],
      [
        [7.5, 3],
        [250, 90_000],
        [3, 4, 5, 20],
      ],
    );
  });

  it('are plain JSON, with conditions only on inputs, for every conformance case', () => {
    for (const { epl, name } of cases()) {
      const hints = hintsOf(epl);
      assert.deepEqual(JSON.parse(JSON.stringify(hints)), hints, name);
      for (const { input } of hints.conditions) assert.ok(hints.inputs[input], name);
    }
  });
});
