// From the search's catches to a few small scripts, none of which the others make needless.
import { watchResultOf } from '../../mutation/runs/watching';
import type { Lab, Play } from './trial-runner';
import type { Script } from '../inputs/script';
import type { Catch } from './search';
import { shrink } from './shrink';
import type { Vocabulary } from '../inputs/vocabulary';

export interface Find {
  script: Script;
  /** The first is the one that it was shrunk for. */
  kills: Catch[];
}

/** Fixed, so that the result does not depend on the number of workers. */
const SHRUNK_AT_ONCE = 2;

/** Late catches come first: they were hard to find, and tend to kill the easy ones too. */
export async function refine(
  lab: Lab,
  vocabulary: Vocabulary,
  catches: Catch[],
  onProgress: (left: number) => void,
): Promise<Find[]> {
  const finds: (Find & { play: Play })[] = [];
  let left = catches.toReversed();
  while (left.length > 0) {
    onProgress(left.length);
    const chosen = apart(left);
    left = left.filter((each) => !chosen.includes(each));
    const plays = await lab.pool.map(chosen, async (found, at) => {
      const bench = `find-${finds.length + at}-${left.length}`;
      const script = await shrinkCatch(lab, vocabulary, found, bench);
      return lab.play(
        script,
        bench,
        catches.map(({ mutant }) => mutant),
      );
    });
    for (const [at, play] of plays.entries()) {
      if (!play) continue;
      const others = await killedBy(lab, play, left);
      finds.push({ play, script: play.script, kills: [chosen[at] as Catch, ...others] });
      left = left.filter((each) => !others.includes(each));
    }
  }
  return withoutNeedless(lab, finds);
}

/** Mutants of different parts, if there are any, since neighbours often fall to the same script. */
function apart([first, ...rest]: Catch[]): Catch[] {
  const elsewhere = rest.filter(({ mutant }) => mutant.element !== first?.mutant.element);
  return [first as Catch, ...(elsewhere.length > 0 ? elsewhere : rest.toReversed())].slice(0, SHRUNK_AT_ONCE);
}

async function shrinkCatch(
  lab: Lab,
  vocabulary: Vocabulary,
  { mutant, oracle, script }: Catch,
  bench: string,
): Promise<Script> {
  const errors = (await lab.play(script, bench))?.baseline.errorKeys ?? [];
  return shrink(script, vocabulary, async (candidate) => {
    const play = await lab.play(candidate, bench);
    if (!play?.passes || play.misdeeds.some(({ key }) => !errors.includes(key))) return false;
    return (await lab.kills(play.baseline, mutant, oracle)) !== undefined;
  });
}

async function kills(
  lab: Lab,
  { baseline, watchResults }: Play,
  { mutant, oracle }: Catch,
): Promise<boolean> {
  if (watchResultOf(mutant, baseline, watchResults)?.changed === 0) return false;
  return (await lab.kills(baseline, mutant, oracle)) !== undefined;
}

async function killedBy(lab: Lab, play: Play, catches: Catch[]): Promise<Catch[]> {
  const verdicts = await lab.pool.map(catches, (each) => kills(lab, play, each));
  return catches.filter((_, at) => verdicts[at]);
}

/** Drops each find, the longest first, whose mutants the others kill too, and hands those mutants over. */
async function withoutNeedless(lab: Lab, finds: (Find & { play: Play })[]): Promise<Find[]> {
  const kept = new Set(finds);
  for (const find of finds.toSorted((one, other) => other.script.steps.length - one.script.steps.length)) {
    const others = [...kept].filter((other) => other !== find);
    const heirs: Find[] = [];
    for (const found of find.kills) {
      let heir: Find | undefined;
      for (const other of others) if (!heir && (await kills(lab, other.play, found))) heir = other;
      if (!heir) break;
      heirs.push(heir);
    }
    if (heirs.length < find.kills.length) continue;
    kept.delete(find);
    heirs.forEach((heir, at) => heir.kills.push(find.kills[at] as Catch));
  }
  return [...kept].map(({ script, kills: killed }) => ({ script, kills: killed }));
}
