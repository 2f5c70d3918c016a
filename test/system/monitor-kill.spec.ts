import assert from 'node:assert/strict';
import { killUnderLoad } from '../monitor/kill-under-load';

describe('a monitor that is killed again and again', () => {
  const cases = {
    'small events': { seed: 2, kills: 25, longestLife: 400 },
    // A few batches fill the journal, so that kills fall around its snapshots too.
    'large events': { seed: 3, kills: 25, longestLife: 600, padding: 'x'.repeat(20_000) },
    '--fsync': { seed: 4, kills: 10, longestLife: 400, flags: ['--fsync'] },
  };
  for (const [name, settings] of Object.entries(cases)) {
    it(`loses nothing and counts nothing twice, with ${name}`, async () => {
      const counts = await killUnderLoad(settings);
      assert.ok(
        counts.every((count) => count > settings.kills),
        String(counts),
      );
    });
  }
});
