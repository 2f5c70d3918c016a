// The campaign on the user's own scenarios. One that would take too much of the time gives way early, with a sample.
import { Deadline } from '../../base/time/deadline';
import type { WorkerPool } from '../../kernel/workers/pool';
import { conductCampaign, type CampaignOptions } from '../../mutation/campaign';
import type { CampaignResult } from '../../mutation/results';
import type { Budget } from '../engine/budget';

/** Of the time: to see how fast it goes, and for all of it. A suite is worth more than a first scenario. */
const SHARES = { trial: 0.02, first: 0.12, suite: 0.45 };
/** The mutants in hand get this long to finish. */
const GRACE_MS = 500;

export async function firstCampaign(
  pool: WorkerPool,
  options: CampaignOptions,
  budget: Budget,
): Promise<CampaignResult> {
  const share = options.scenarios.length > 1 ? SHARES.suite : SHARES.first;
  const ending = new Deadline();
  let first: { done: number; left: number } | undefined;
  const isTimeUp = ({ done, total }: { done: number; total: number }): boolean => {
    if (!first) ending.cutTo(share * budget.left + GRACE_MS);
    first ??= { done, left: budget.left };
    const spent = first.left === 0 ? 1 : 1 - budget.left / first.left;
    const whole = (spent * (total - first.done)) / (done - first.done);
    const isUp = spent > share || (spent > SHARES.trial && whole > 1.5 * share);
    if (isUp) ending.cutTo(GRACE_MS);
    return isUp;
  };
  const limit = budget.isLimited && {
    isTimeUp,
    interrupt: AbortSignal.any([ending.over, ...(options.interrupt ? [options.interrupt] : [])]),
  };
  try {
    return await conductCampaign(pool, { ...options, ...limit, mayBeEmpty: true });
  } finally {
    ending.release();
  }
}
