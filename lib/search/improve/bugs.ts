// The shortest scenario for each way in which the original failed.
import type { Bug } from '../../mutation/results/killers';
import { eachInOrder } from '../engine/pipeline';
import type { Search } from '../engine/search';
import { shrink } from '../engine/shrink';
import { causeOf, type OriginalFailure, type Trial } from '../engine/trial-runner';
import type { Script } from '../inputs/script';
import { textOf } from '../inputs/text';
import { slug } from './names';

/** Nothing, if a fresh run does not show it. */
async function bugOf(
  search: Search,
  found: OriginalFailure & { script: Script },
  hasTime: () => boolean,
): Promise<Bug | undefined> {
  const failureIn = (trial?: Trial): OriginalFailure | undefined =>
    trial?.originalFailures.find(({ key }) => key === found.key);
  const first = await search.runner.play(search.parts.complete(found.script), { clues: true });
  if (!first || !failureIn(first)) return undefined;
  const { script } = await shrink(search, search.trimmed(first), {
    holds: (trial) => failureIn(trial) !== undefined,
    hasTime,
    clues: true,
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
    [...search.originalFailures.values()],
    () => true,
    (found) => bugOf(search, found, mayShrink),
    (bug) => bug && bugs.push(bug),
  );
}
