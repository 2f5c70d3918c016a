// The shortest scenario for each way in which the original failed.
import type { Bug } from '../../mutation/results/killers';
import type { FoundFailure } from '../engine/original-failures';
import { eachInOrder } from '../engine/pipeline';
import type { Search } from '../engine/search';
import { shrink } from '../engine/shrink';
import { causeOf, type OriginalFailure, type Trial } from '../engine/trial-runner';
import { textOf } from '../inputs/text';
import { slug } from './names';

/** Nothing, if a fresh run does not show it. */
async function bugOf(search: Search, found: FoundFailure, hasTime: () => boolean): Promise<Bug | undefined> {
  const failureIn = (trial?: Trial): OriginalFailure | undefined =>
    trial?.originalFailures.find(({ key }) => key === found.key);
  const first = await search.runner.play(search.parts.complete(found.script));
  if (!first || !failureIn(first)) return undefined;
  const { script } = await shrink(search, search.trimmed(first), {
    holds: (trial) => failureIn(trial) !== undefined,
    hasTime,
  });
  const failure = failureIn(await search.runner.play(script, { isPlain: true }));
  if (!failure) return undefined;
  const { by, reason } = failure;
  const name = slug(
    by === 'error' ? causeOf(reason).replace(/^[^:]*›/, '') : `${by} broken by ${causeOf(reason)}`,
  );
  return { by, reason, name, text: textOf(script, reason) };
}

/** Adds them to `bugs` one by one, so that those in hand can be kept. */
export function collectBugs(search: Search, bugs: Bug[], mayShrink: () => boolean): Promise<void> {
  return eachInOrder(
    search.originalFailures.all,
    () => true,
    (found) => bugOf(search, found, mayShrink),
    (bug) => bug && bugs.push(bug),
  );
}
