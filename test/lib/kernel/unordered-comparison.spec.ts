import assert from 'node:assert/strict';
import { UnorderedComparison } from '../../../lib/kernel/comparison/unordered';

const row = (data, time = 0, more = {}) => ({ time, channel: 'q', data, ...more });

function difference(expected, actual, settings?) {
  const comparison = new UnorderedComparison(expected, settings);
  for (const event of actual) {
    const found = comparison.advance(event.time) ?? comparison.add(event);
    if (found) return found;
  }
  return comparison.advance(Infinity);
}

describe('comparing traces in any order', () => {
  const [a, b] = [row({ n: 1, id: 'a' }), row({ n: 2, id: 'b' }, 5)];

  it('takes the same events at other times, whatever the order of their fields', () => {
    assert.equal(difference([a, a, b], [row(b.data), row({ id: 'a', n: 1 }, 9), a]), undefined);
  });

  it('counts each event', () => {
    assert.deepEqual(difference([a, a, b], [b, a]), { expected: a });
    assert.deepEqual(difference([a, b], [a]), { expected: b });
    assert.deepEqual(difference([a, b], [b, a, a]), { actual: a });
  });

  it('tells channels apart, and removed rows from inserted ones', () => {
    for (const more of [{ channel: 'r' }, { removed: true }]) assert.ok(difference([a], [{ ...a, ...more }]));
  });

  it('names the field in which the event of the same instant differs', () => {
    assert.deepEqual(difference([a, b], [row({ n: 3, id: 'b' }, 5)]).field, {
      path: ['n'],
      expected: 2,
      actual: 3,
    });
  });

  it('heeds ignored fields and tolerances', () => {
    const actual = [row({ n: 2.1 }), row({ n: 0.9, id: 'z' })];
    assert.equal(difference([a, b], actual, { ignore: ['id'], tolerance: { n: 0.2 } }), undefined);
    assert.ok(difference([a, b], actual, { ignore: ['id'], tolerance: { n: 0.05 } }));
  });
});
