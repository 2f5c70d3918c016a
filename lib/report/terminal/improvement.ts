import { isTestFile } from '../../base/events/scenario-files';
import { printable, section } from '../../base/text/terminal';
import { counted, plural, someOf } from '../../base/text/words';
import type { Mutant } from '../../kernel/subject/mutant';
import { describeEstimate, type Estimate } from '../../mutation/results/estimate';
import type { NewScenario } from '../../mutation/results/killers';
import { isMarkedEquivalent } from '../../mutation/results/marks';
import type { WrittenFiles } from '../../search/improve/files';
import type { Improvement } from '../../search/improve/result';
import type { Unreached } from '../../search/improve/unreached';
import { formatScore } from '../score';
import { wrongMarks } from './summary';

const MOST_LISTED = 15;
const MOST_PARTS_NAMED = 3;
/** With fewer, the search has hardly begun to follow its leads. */
const FEW_TRIES = 100;

const fault = ({ place, description }: Mutant): string => printable(`${place}: ${description}`);

function shortened(entries: string[]): string[] {
  const rest = entries.length - MOST_LISTED;
  const shown =
    rest > 0 ? [...entries.slice(0, MOST_LISTED), `… and ${rest} more; --json lists them all`] : entries;
  return shown.flatMap((entry) => entry.split('\n'));
}

function obstacle({ place, reason, parts }: Unreached): string {
  const behind = parts
    .filter((part) => part !== place)
    .map((part) => printable(part.split(' › ').at(-1) as string));
  const cause = printable(`${place}: ${reason}`);
  return behind.length > 0 ? `${cause}\n  so no test comes to ${someOf(behind, MOST_PARTS_NAMED)}` : cause;
}

function scoreLines({ score: { before, after, estimates }, coverage }: Improvement): string[] {
  const reached = coverage.map(({ kind, total, missed }) => `${total - missed.length} of ${total} ${kind}`);
  const worded = (score: number, sampled?: Estimate): string =>
    sampled ? describeEstimate(sampled) : formatScore(score);
  return [
    ...(reached.length > 0 ? [`Reached: ${reached.join(', ')}`] : []),
    before === undefined || after === undefined
      ? 'No mutation score: there is no mutant to count'
      : `Mutation score: ${worded(before, estimates?.before)} before, ${worded(after, estimates?.after)} after`,
  ];
}

/** For the terminal, bugs first, without a final line break. */
export function formatImprovement(improvement: Improvement, files: WrittenFiles): string {
  const { before, bugs, scenarios, holes, left, tries, unreached } = improvement;
  const equivalents = before.results
    .filter(({ status, mark }) => status === 'Ignored' && !mark)
    .map(({ mutant }) => mutant);
  const written = ({ name, kills }: NewScenario): string =>
    `${files.get(name)} ${kills.length > 0 ? `kills ${plural(kills.length, 'mutant')}` : 'reaches what no other does'}`;
  const isUnreached = new Set(unreached.flatMap(({ parts }) => parts));
  return [
    ...section(
      'The original itself fails. Look at these first:',
      bugs.flatMap(({ name, reason }) => [...reason.split('\n').map(printable), `  on ${files.get(name)}`]),
    ),
    ...section(
      scenarios.some(({ name }) => isTestFile(files.get(name) ?? ''))
        ? 'New tests. Review them, as they say what the system does and not what it should do:'
        : 'New scenarios. Review their approved traces, which record what the system does and not what it should do:',
      shortened(scenarios.toSorted((one, other) => other.kills.length - one.kills.length).map(written)),
    ),
    ...section(
      'These of your own scenarios had no approved trace, and have one now. Review it too:',
      improvement.approved ?? [],
    ),
    ...section(
      'Holes in the specification. These change the trace, and it did not object:',
      shortened(holes.map(({ mutant, scenario }) => `${fault(mutant)}, on ${files.get(scenario)}`)),
    ),
    ...section(
      'Equivalent:',
      shortened(equivalents.map((mutant) => `${fault(mutant)}: ${printable(mutant.equivalent ?? '')}`)),
    ),
    ...section(
      'Marked as equivalent by you, and not searched for:',
      shortened(
        before.results
          .filter(isMarkedEquivalent)
          .map(({ mutant, mark }) => `${fault(mutant)}: ${printable(mark?.note ?? '')}`),
      ),
    ),
    ...wrongMarks(before),
    ...section('Not reached, and why:', shortened(unreached.map(obstacle))),
    ...section(
      `Not killed in ${plural(tries, 'try', 'tries')}:`,
      shortened(
        left
          .filter(({ place }) => !isUnreached.has(place))
          .map((mutant) => `${fault(mutant)} (${mutant.id})`),
      ),
    ),
    ...(left.length > 0 && tries > 0 && tries < FEW_TRIES
      ? ['That is few tries. Give the search more --time, or one --tab or --mutant to work on.']
      : []),
    [
      ...(scenarios.length > 0 ? [`Wrote ${counted(scenarios.length, 'scenario')}.`] : []),
      ...scoreLines(improvement),
    ].join('\n'),
  ].join('\n\n');
}
