import assert from 'node:assert/strict';
import { MEASURES } from '../../bench/costest/paper';
import { mannWhitney } from '../../bench/support/statistics';

describe("the figures of CoSTest's paper", () => {
  it('give the U, z and p that it reports', () => {
    for (const { firstOrder, higherOrder, test } of Object.values(MEASURES)) {
      const { u, z, p } = mannWhitney(firstOrder, higherOrder);
      assert.deepEqual({ u, z: test.z && Number(z.toFixed(3)), p: Number(p.toFixed(3)) }, test);
    }
  });
});
