import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Heap } from '../../../lib/base/structures/heap';

describe('Heap', () => {
  it('agrees with a search of all its items after any adding, moving and removing', () => {
    const change = fc.tuple(fc.nat(19), fc.option(fc.nat(30)));
    const agrees = fc.property(fc.array(change, { maxLength: 80, size: 'max' }), (changes) => {
      const items = Array.from({ length: 20 }, () => ({ heapIndex: -1, rank: Infinity }));
      const heap = new Heap<(typeof items)[number]>((one, other) => one.rank < other.rank);
      const isLow = ({ rank }) => rank <= 15;
      for (const [index, rank] of changes) {
        items[index].rank = rank ?? Infinity;
        if (rank === null) heap.remove(items[index]);
        else heap.update(items[index]);
        assert.equal(heap.first?.rank ?? Infinity, Math.min(...items.map((item) => item.rank)));
        assert.deepEqual(new Set(heap.leading(isLow)), new Set(items.filter(isLow)));
      }
    });
    fc.assert(agrees, { seed: 1, numRuns: 30 });
  });
});
