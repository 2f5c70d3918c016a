import assert from 'node:assert/strict';
import { hasBoundedSteps } from '../../../../lib/subjects/epl/bounded';
import { parseModule } from '../../../../lib/subjects/epl/syntax/parse';

describe('EPL that needs no time limit', () => {
  const isBounded = (text) => hasBoundedSteps(parseModule(text));

  it('is a select of one stream with quick windows and aggregates', () => {
    for (const text of [
      'select * from A(v between 1 and 5)',
      'create schema A(id string, v double); select id, avg(v) from A#time(1 hour) group by id',
      'select max(v) from A#groupwin(id)#length(5) having count(*) > 2 output last every 1 min',
    ])
      assert.ok(isBounded(text), text);
  });

  it('is nothing whose work can multiply', () => {
    for (const text of [
      'select * from A#keepall a, A#keepall b',
      'select (select sum(v) from B#length(9) b where b.v > a.v) from A a',
      'select * from pattern [every A -> B]',
      'insert into A select * from A',
      "select * from A(id regexp '(a+)+b')",
      "select id.matches('(a+)+b') from A",
      'select id, avedev(v), window(*) from A#length_batch(100000)',
      'select * from A#groupwin(id)#time(1 sec) output snapshot every 1 events',
      'select * from A[items]',
      'select count(*) from A#length(9) group by cube(a, b, c)',
    ])
      assert.ok(!isBounded(text), text);
  });
});
