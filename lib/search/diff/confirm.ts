// A change counts only if plain runs show it: in its part, in the whole subject, and with other random numbers.
import type { Change } from '../../kernel/comparison/changes';
import { runsIn, VERSIONS } from '../../kernel/comparison/versions';
import type { Script } from '../inputs/script';
import { beyondChance } from './chance';
import { changeIn, type PairRunner } from './pair-runner';
import { withoutFocus } from './scripts';

/** A run of the whole subject may take far more than one of a part. */
const WORK_OF_THE_WHOLE = 60_000;

export interface Confirmed {
  /** As it is to be written. */
  script: Script;
  /** The one that was asked for comes first. */
  changes: [Change, ...Change[]];
}

export async function confirm(
  runner: PairRunner,
  script: Script,
  key: string,
): Promise<Confirmed | undefined> {
  const focus = script.settings?.focus;
  const [inPart, inWhole] = await Promise.all([
    runner.play(script, { isPlain: true }),
    focus && runner.play(withoutFocus(script), { isPlain: true, workLimit: WORK_OF_THE_WHOLE }),
  ]);
  const hasEnded = inWhole !== undefined && VERSIONS.every((version) => inWhole.runs[version]);
  // A source that only one version has may do what another does in the other, and only the whole shows that.
  const isEven = (script.entries ?? []).every(({ element }) =>
    VERSIONS.every((version) => runsIn(runner.versions.parts.get(element), version)),
  );
  const needsWhole = focus !== undefined && (hasEnded || !isEven);
  const shown = inPart?.changes.filter((change) => !needsWhole || changeIn(inWhole, change.key)) ?? [];
  if (!inPart || !shown.some((change) => change.key === key)) return undefined;
  const all = await beyondChance(runner, script, inPart, shown);
  const first = all.find((change) => change.key === key);
  if (!first) return undefined;
  const others = all.filter((change) => change !== first);
  if (!focus || !hasEnded || (isEven && runner.spelling.areShared(focus)))
    return { script, changes: [first, ...others] };
  // Its fields have been sorted from those that only chance changes.
  const asInWhole = (change: Change): Change =>
    change.fields ? change : (changeIn(inWhole, change.key) as Change);
  return { script: withoutFocus(script), changes: [asInWhole(first), ...others.map(asInWhole)] };
}
