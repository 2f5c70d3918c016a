import type { Scenario } from '../../base/events/event';
import { openingComment } from '../../base/events/scenario';

/** Begins the comment on the first line of a scenario that `improve` wrote. */
export const REVIEW_MARK =
  'To review: the approved trace is what the system does, which may not be what it should do. Check it, then delete this comment.';

/** The same above a test in YAML. */
export const TEST_REVIEW_MARK =
  'To review: this test says what the system does, which may not be what it should do.\nCheck it, then delete this comment. Until then, "shakedown test --update" may write it again.';

export function awaitsReview(scenario: Scenario): boolean {
  return openingComment(scenario)?.startsWith('To review:') ?? false;
}
