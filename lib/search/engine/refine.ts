// From the search's catches to a few small scripts, none of which the others make needless.
import { watchResultOf } from '../../mutation/runs/watching';
import type { TrialRunner, Trial } from './trial-runner';
import type { Script } from '../inputs/script';
import type { Kill } from './search';
import { shrink } from './shrink';
import type { Vocabulary } from '../inputs/vocabulary';

export interface ShrunkScript {
  script: Script;
  /** The first is the one that it was shrunk for. */
  kills: Kill[];
}

/** Fixed, so that the result does not depend on the number of workers. */
const SHRUNK_AT_ONCE = 2;

/** Late catches come first: they were hard to find, and tend to kill the easy ones too. */
export async function refine(
  runner: TrialRunner,
  vocabulary: Vocabulary,
  catches: Kill[],
  onProgress: (left: number) => void,
): Promise<ShrunkScript[]> {
  const finds: (ShrunkScript & { play: Trial })[] = [];
  let left = catches.toReversed();
  while (left.length > 0) {
    onProgress(left.length);
    const chosen = apart(left);
    left = left.filter((each) => !chosen.includes(each));
    const plays = await runner.pool.map(chosen, async (found, at) => {
      const traceName = `find-${finds.length + at}-${left.length}`;
      const script = await shrinkKill(runner, vocabulary, found, traceName);
      return runner.play(
        script,
        traceName,
        catches.map(({ variant }) => variant),
      );
    });
    for (const [at, play] of plays.entries()) {
      if (!play) continue;
      const others = await killedBy(runner, play, left);
      finds.push({ play, script: play.script, kills: [chosen[at] as Kill, ...others] });
      left = left.filter((each) => !others.includes(each));
    }
  }
  return withoutNeedless(runner, finds);
}

/** Variants of different parts, if there are any, since neighbours often fall to the same script. */
function apart([first, ...rest]: Kill[]): Kill[] {
  const elsewhere = rest.filter(({ variant }) => variant.element !== first?.variant.element);
  return [first as Kill, ...(elsewhere.length > 0 ? elsewhere : rest.toReversed())].slice(0, SHRUNK_AT_ONCE);
}

async function shrinkKill(
  runner: TrialRunner,
  vocabulary: Vocabulary,
  { variant, oracle, script }: Kill,
  traceName: string,
): Promise<Script> {
  const errors = (await runner.play(script, traceName))?.baseline.errorKeys ?? [];
  return shrink(script, vocabulary, async (candidate) => {
    const play = await runner.play(candidate, traceName);
    if (!play?.passes || play.originalFailures.some(({ key }) => !errors.includes(key))) return false;
    return (await runner.kills(play.baseline, variant, oracle)) !== undefined;
  });
}

async function kills(
  runner: TrialRunner,
  { baseline, watchResults }: Trial,
  { variant, oracle }: Kill,
): Promise<boolean> {
  if (watchResultOf(variant, baseline, watchResults)?.changed === 0) return false;
  return (await runner.kills(baseline, variant, oracle)) !== undefined;
}

async function killedBy(runner: TrialRunner, play: Trial, catches: Kill[]): Promise<Kill[]> {
  const verdicts = await runner.pool.map(catches, (each) => kills(runner, play, each));
  return catches.filter((_, at) => verdicts[at]);
}

/** Drops each find, the longest first, whose variants the others kill too, and hands those variants over. */
async function withoutNeedless(
  runner: TrialRunner,
  finds: (ShrunkScript & { play: Trial })[],
): Promise<ShrunkScript[]> {
  const kept = new Set(finds);
  for (const find of finds.toSorted((one, other) => other.script.steps.length - one.script.steps.length)) {
    const others = [...kept].filter((other) => other !== find);
    const takers: ShrunkScript[] = [];
    for (const found of find.kills) {
      let taker: ShrunkScript | undefined;
      for (const other of others) if (!taker && (await kills(runner, other.play, found))) taker = other;
      if (!taker) break;
      takers.push(taker);
    }
    if (takers.length < find.kills.length) continue;
    kept.delete(find);
    takers.forEach((taker, at) => taker.kills.push(find.kills[at] as Kill));
  }
  return [...kept].map(({ script, kills: killed }) => ({ script, kills: killed }));
}
