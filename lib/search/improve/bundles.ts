// Puts short scripts of one part together, as far as the result is still easy to review.
import type { CoverageMap } from '../engine/coverage-map';
import type { Trial } from '../engine/trial-runner';
import { canFollow, joined, type Script } from '../inputs/script';
import { linesOf } from '../inputs/text';

export interface Bundle<Member> {
  script: Script;
  members: Member[];
}

const MOST_LINES = 9;
export const MOST_OUTPUTS = 18;
/** How many of the latest bundles are tried for each script. */
const MOST_OPEN = 30;

export function bundled<Member extends { trial: Trial; outputs: number }>(
  members: Member[],
  map: CoverageMap,
): Bundle<Member>[] {
  const bundles: (Bundle<Member> & { outputs: number; elements: Set<string> })[] = [];
  const partOf = ({ trial }: Member): string => trial.script.entries?.[0]?.element ?? '';
  const isOdd = ({ isRough, baseline }: Trial): boolean => isRough || baseline.errors.length > 0;
  for (const member of members.toSorted((one, other) =>
    partOf(one) < partOf(other) ? -1 : +(partOf(one) > partOf(other)),
  )) {
    const { trial, outputs } = member;
    const elements = map.elementsIn(trial.reached);
    const takes = (bundle: (typeof bundles)[number]): boolean =>
      bundle.outputs + outputs <= MOST_OUTPUTS &&
      isOdd(trial) === isOdd((bundle.members[0] as Member).trial) &&
      (!trial.script.settings?.focus || elements.some((element) => bundle.elements.has(element))) &&
      canFollow(bundle.script, trial.script) &&
      linesOf(joined(bundle.script, trial.script), '').length <= MOST_LINES;
    const fitting = bundles.slice(-MOST_OPEN).findLast(takes);
    if (!fitting) {
      bundles.push({ script: trial.script, members: [member], outputs, elements: new Set(elements) });
      continue;
    }
    fitting.script = joined(fitting.script, trial.script);
    fitting.members.push(member);
    fitting.outputs += outputs;
    for (const element of elements) fitting.elements.add(element);
  }
  return bundles;
}
