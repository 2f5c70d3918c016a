// The campaign on the user's own scenarios. One that would take too much of the time gives way early, with a sample.
import { MAX_DELAY_MS } from '../../base/time/timers';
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
  const ending = new AbortController();
  let first: { done: number; left: number } | undefined;
  let timer: NodeJS.Timeout | undefined;
  const endIn = (time: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => ending.abort(), Math.min(time + GRACE_MS, MAX_DELAY_MS));
  };
  const isTimeUp = ({ done, total }: { done: number; total: number }): boolean => {
    if (!first) endIn(share * budget.left);
    first ??= { done, left: budget.left };
    const spent = first.left === 0 ? 1 : 1 - budget.left / first.left;
    const whole = (spent * (total - first.done)) / (done - first.done);
    const isUp = spent > share || (spent > SHARES.trial && whole > 1.5 * share);
    if (isUp) endIn(0);
    return isUp;
  };
  const limit = budget.isLimited && {
    isTimeUp,
    interrupt: AbortSignal.any([ending.signal, ...(options.interrupt ? [options.interrupt] : [])]),
  };
  try {
    return await conductCampaign(pool, { ...options, ...limit, mayBeEmpty: true });
  } finally {
    clearTimeout(timer);
  }
}
