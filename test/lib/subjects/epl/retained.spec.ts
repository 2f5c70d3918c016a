import assert from 'node:assert/strict';
import { createEngine } from '../../../../lib/subjects/epl';

/** What is retained after 100 different values, and again a minute later. */
function retainedBy(query) {
  const text = `create schema E(id int, v int); ${query}`;
  const engine = createEngine({ name: 'query.epl', text }, { onRows() {} });
  for (let v = 0; v < 100; v++) engine.send('E', { id: v % 10, v });
  const atFirst = engine.retained;
  engine.advance(60_000);
  engine.send('E', { id: -1, v: 0 });
  return [atFirst, engine.retained];
}

describe('what an EPL select retains', () => {
  it('counts the values that an aggregate holds with no window', () => {
    assert.deepEqual(retainedBy('select count(distinct v) from E'), [100, 100]);
    assert.deepEqual(retainedBy('select (select median(v) from E) from E'), [100, 101]);
  });

  it('lets go of a group with all that it held', () => {
    // Each event in the window and in its group's rate, and each group.
    assert.deepEqual(retainedBy('select id, rate(5 min) from E#time(1 sec) group by id'), [210, 3]);
  });
});
