// What every form of the report says, and in which order. The user's own text stands between backticks.
import { groupBy } from '../../base/structures/groups';
import { counted, nounFor, someOf, withCommas } from '../../base/text/words';
import { formatDuration } from '../../base/time/duration';
import type { Comparison, Difference, EditReport, History } from '../../search/diff/result';
import { asCode } from '../../search/diff/sentences';

type Outlined = Omit<Difference, 'witness'>;

export interface Outline<Item> {
  headline: string;
  /** The differences, by their cause. */
  groups: { cause: string; differences: Item[] }[];
  /** More that the reader should know, each under its heading. */
  sections: { heading: string; lines: string[] }[];
  /** How hard it looked. */
  effort?: string;
}

const MINUTE = 60_000;
const DAY = 86_400_000;
const LONGEST_PLACE = 120;
const LONGEST_CURE = 300;
const MOST_CAUSES_NAMED = 3;
const MOST_EDITS_LISTED = 20;
const MOST_SETTINGS_NAMED = 3;

export const placeAsCode = (place: string): string => asCode(place, LONGEST_PLACE);

export function sayEdit({ place, change, settings }: EditReport): string {
  const how = {
    added: 'new',
    removed: 'removed',
    rewired: 'wires',
    reordered: 'its place in the file',
    changed: someOf(
      settings.map((name) => (/^[a-z ]+$/i.test(name) ? name : asCode(name))),
      MOST_SETTINGS_NAMED,
    ),
  };
  return `${placeAsCode(place)} (${how[change]})`;
}

export function wordsOf({ marked, needs, cure }: Outlined): string {
  const more = [
    needs.length > 0 && `It takes ${needs.join(' and ')}.`,
    cure !== undefined && asCode(cure, LONGEST_CURE),
  ];
  return [`${marked}.`, ...more.filter(Boolean)].join(' ');
}

export const sayDifference = (difference: Outlined): string =>
  `${placeAsCode(difference.place)}${difference.kind === 'debug' && !/› debug\b/.test(difference.place) ? ' (debug)' : ''}: ${wordsOf(difference)}`;

function headlineOf({
  differences,
  proved,
  edited,
}: Pick<Comparison, 'proved' | 'edited'> & { differences: Outlined[] }): string {
  if (proved)
    return 'No difference in behaviour: the two differ at most in layout, names, comments, ids and debug nodes.';
  const missed = edited.filter(({ reached }) => !reached).length;
  if (differences.length === 0)
    return missed === 0
      ? 'No difference found.'
      : `No difference found, but ${counted(missed, 'edited node')} ${nounFor(missed, 'was', 'were')} never reached.`;
  const nodes = new Set(differences.map(({ node }) => node)).size;
  return `${counted(differences.length, 'difference')} in behaviour, at ${counted(nodes, 'node')}.`;
}

function historySection({
  scenarios,
  duration,
  totals,
  unchanged,
}: History): Outline<never>['sections'][number] {
  const days = Math.round(duration / DAY);
  const isInDays = days > 1 && Math.abs(duration / DAY - days) < 0.1;
  const length = isInDays ? `${days} days` : formatDuration(Math.round(duration / 1000) * 1000);
  const same = `${counted(unchanged, totals.length > 0 ? 'other output' : 'output')} did the same in both versions.`;
  return {
    heading:
      scenarios === 1 && duration >= MINUTE
        ? `Over these ${length}`
        : `Over ${counted(scenarios, 'scenario')}, ${length} in all`,
    lines: [
      ...totals.map(({ place, marked }) => `${placeAsCode(place)}: ${marked}.`),
      ...(unchanged > 0 ? [same] : totals.length > 0 ? [] : ['Nothing came out of either version.']),
    ],
  };
}

export function outlineOf<Item extends Outlined>(
  comparison: Omit<Comparison, 'differences'> & { differences: Item[] },
): Outline<Item> {
  const { differences, edited, history, tries, coverage, proved, runtimes } = comparison;
  const byNode = new Map(edited.map((edit) => [edit.node, edit]));
  const causeOf = ({ causes }: Item): string => {
    const edits = causes.flatMap((node) => byNode.get(node) ?? []).map(sayEdit);
    if (edits.length > 0)
      return `From the ${nounFor(edits.length, 'edit')} of ${someOf(edits, MOST_CAUSES_NAMED)}`;
    if (!runtimes) return 'From the edit';
    return runtimes.old === runtimes.new
      ? 'From the other installation'
      : `From ${runtimes.old} to ${runtimes.new}`;
  };
  const causes = new Set(differences.flatMap((difference) => difference.causes));
  const listed = (heading: string, edits: EditReport[]): Outline<Item>['sections'] => {
    const lines = edits.map((edit) => `${sayEdit(edit)}${edit.note ? `: ${edit.note}` : ''}`);
    const rest = lines.length - MOST_EDITS_LISTED;
    return lines.length === 0
      ? []
      : [
          {
            heading,
            lines: rest > 1 ? [...lines.slice(0, MOST_EDITS_LISTED), `and ${withCommas(rest)} more`] : lines,
          },
        ];
  };
  const silent = edited.filter(({ node }) => !causes.has(node));
  const where = runtimes ? '' : ' at and after the edits';
  return {
    headline: headlineOf(comparison),
    groups: [...groupBy(differences, ({ causes: own }) => own.join('\n')).values()].map((group) => ({
      cause: causeOf(group[0]),
      differences: group,
    })),
    sections: [
      ...(history ? [historySection(history)] : []),
      ...listed(
        'Edited, and never reached',
        silent.filter(({ reached }) => !reached),
      ),
      ...listed(
        'Edited and reached, with no difference found',
        silent.filter(({ reached }) => reached),
      ),
    ],
    effort: proved
      ? undefined
      : `Tried ${counted(tries, 'scenario')} on both versions, and reached ${withCommas(coverage.reached)} of ${counted(coverage.total, 'node')}${where}.${differences.length === 0 ? ' That is no proof that they are the same.' : ''}`,
  };
}
