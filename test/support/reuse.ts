import assert from 'node:assert/strict';
import { withPool } from '../../app/subjects';
import { conductCampaign } from '../../lib/mutation/campaign';
import { toMutationReport } from '../../lib/report';
import { folderWith } from './paths';

/** Gives a function that runs a campaign on one cache, checks its report against a full run's, and resolves to it. */
export function incrementally() {
  const cache = { folder: folderWith(), build: 'test' };
  return (options, what = 'the reports differ') =>
    withPool({ ...options, concurrency: 1 }, async (pool) => {
      const incremental = await conductCampaign(pool, { ...options, cache });
      if (incremental.reuse.reused > 0)
        assert.deepEqual(
          toMutationReport(incremental),
          toMutationReport(await conductCampaign(pool, options)),
          what,
        );
      return incremental;
    });
}

export const runsOn = ({ results }, ...elements) =>
  results
    .filter(({ mutant }) => elements.includes(mutant.element))
    .reduce((sum, one) => sum + one.testsCompleted, 0);
