import type { WrittenFiles } from '../../search/improve/files';
import type { Improvement } from '../../search/improve/result';
import { isMarkedEquivalent } from '../../mutation/results/marks';
import type { Mutant } from '../../kernel/subject/mutant';
import { tally } from '../../mutation/results';
import { wrongMarks } from './summary';
import { plural } from '../../base/text/words';
import { printable, section } from '../../base/text/terminal';
import { formatScore } from '../score';

const MOST_LISTED = 30;
/** With fewer, the search has hardly begun to follow its leads. */
const FEW_TRIES = 100;

export interface Scores {
  /** Per cent; undefined when no mutant counts. */
  before: number | undefined;
  /** By the same oracle, so a hole in the specification counts as undetected. */
  after: number | undefined;
}

export function scoresOf({ before, scenarios, holes }: Improvement): Scores {
  const { detected, undetected, score } = tally(before.results);
  const killed =
    new Set(scenarios.flatMap(({ kills }) => kills.map(({ mutant }) => mutant))).size - holes.length;
  return {
    before: score,
    after: score === undefined ? undefined : (100 * (detected + killed)) / (detected + undetected),
  };
}

const fault = ({ place, description }: Mutant): string => printable(`${place}: ${description}`);

function shortened(lines: string[]): string[] {
  const rest = lines.length - MOST_LISTED;
  return rest > 0 ? [...lines.slice(0, MOST_LISTED), `… and ${rest} more; --json lists them all`] : lines;
}

/** For the terminal, bugs first, without a final line break. */
export function formatImprovement(improvement: Improvement, files: WrittenFiles): string {
  const { before, bugs, scenarios, holes, left, tries } = improvement;
  const scores = scoresOf(improvement);
  const equivalents = before.results
    .filter(({ status, mark }) => status === 'Ignored' && !mark)
    .map(({ mutant }) => mutant);
  return [
    ...section(
      'The original itself fails. Look at these first:',
      bugs.flatMap(({ name, reason }) => [...reason.split('\n').map(printable), `  on ${files.get(name)}`]),
    ),
    ...section(
      'New scenarios. Review their approved traces, which record what the system does and not what it should do:',
      scenarios.map(({ name, kills }) => `${files.get(name)} kills ${plural(kills.length, 'mutant')}`),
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
    ...section(
      `Not killed in ${plural(tries, 'try', 'tries')}:`,
      shortened(left.map((mutant) => `${fault(mutant)} (${mutant.id})`)),
    ),
    ...(left.length > 0 && tries > 0 && tries < FEW_TRIES
      ? ['That is few tries. Give the search more --time, or one --tab or --mutant to work on.']
      : []),
    scores.before === undefined || scores.after === undefined
      ? 'No mutation score: there is no mutant to count'
      : `Mutation score: ${formatScore(scores.before)} before, ${formatScore(scores.after)} after` +
        (tries > 0 ? `\nFor the same files again, give the same seed and --tries ${tries}.` : ''),
  ].join('\n\n');
}
