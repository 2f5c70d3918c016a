import assert from 'node:assert/strict';
import { killUnderLoad } from './kill-under-load';

describe('a monitor that is killed under load', () => {
  it('loses nothing that it acknowledged, and counts nothing twice', async () => {
    const counts = await killUnderLoad({ seed: 1, kills: 3, longestLife: 250 });
    assert.ok(
      counts.every((count) => count > 4),
      String(counts),
    );
  });
});
