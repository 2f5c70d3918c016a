import { refutesMark } from '../../mutation/results/marks';
import type { CampaignResult, MutantResult } from '../../mutation/results';
import { describeEstimate, scoreOf, type Score } from '../../mutation/results/estimate';
import { formatShard } from '../../mutation/shards/shard';
import { summariseMatrix } from './matrix-summary';
import { locator } from '../positions';
import { plural } from '../../base/text/words';
import { printable, section } from '../../base/text/terminal';
import { formatScore } from '../score';
import { byPlace, labelAmong, sampleCaveat, sinceNote, STATUS_LABELS } from '../wording';

const MOST_SURVIVORS = 30;
const MOST_PLACES = 15;

export function describeSurvivor({ mutant, status }: MutantResult): string {
  const outcome = status === 'NoCoverage' ? 'no scenario reached it' : 'no scenario noticed';
  return printable(`${mutant.place}: ${mutant.description}, and ${outcome}`);
}

/** The first of each place, then the second of each, so that one place cannot fill a short list. */
function spread(groups: MutantResult[][], most: number): MutantResult[] {
  const ranked = groups.flatMap((group) => group.map((result, rank) => ({ result, rank })));
  const chosen = new Set(ranked.toSorted((one, other) => one.rank - other.rank).slice(0, most));
  return ranked.filter((entry) => chosen.has(entry)).map(({ result }) => result);
}

function survivorLines({ results, sources }: CampaignResult): string[] {
  const groups = byPlace(results, 'Survived').map(([, group]) => group);
  const shown = spread(groups, MOST_SURVIVORS);
  const sentences = shown.map(describeSurvivor);
  const locate = locator(sources);
  const lines = shown.map((result) => {
    const sentence = describeSurvivor(result);
    const hasTwin = sentences.indexOf(sentence) !== sentences.lastIndexOf(sentence);
    return hasTwin ? `${sentence} (line ${locate(result.mutant).start.line})` : sentence;
  });
  const rest = groups.flat().length - shown.length;
  return rest > 0 ? [...lines, `… and ${rest} more in the report`] : lines;
}

function unreachedLines({ results }: CampaignResult): string[] {
  const groups = byPlace(results, 'NoCoverage').sort(([, one], [, other]) => other.length - one.length);
  const lines = groups.slice(0, MOST_PLACES).map(([place, group]) => {
    const what = group.length === 1 ? group[0]?.mutant.description : plural(group.length, 'mutant');
    return printable(`${place}: ${what}`);
  });
  const rest = groups.length - lines.length;
  return rest > 0 ? [...lines, `… and ${plural(rest, 'more place')} in the report`] : lines;
}

export function wrongMarks({ results }: CampaignResult): string[] {
  const lines = results
    .filter(refutesMark)
    .map(({ mutant, detections: [first] }) =>
      printable(`${mutant.place}: ${mutant.description}, by ${first?.scenario} (${mutant.id})`),
    );
  return section('WRONG MARKS. These are marked as equivalent, and were killed:', lines);
}

export function reuseLines({ reuse }: CampaignResult): string[] {
  const { reused = 0, total = 0, obstacle } = reuse ?? {};
  return [
    ...(reused > 0
      ? [`Reused ${reused} of ${plural(total, 'result')} from earlier runs; --no-cache runs them all`]
      : []),
    ...(obstacle === undefined ? [] : [printable(`No results are kept for the next run: ${obstacle}`)]),
  ];
}

function searchLines({ killers }: CampaignResult): string[] {
  const killed = Object.keys(killers?.byMutant ?? {}).length;
  if (!killers || killed + killers.left.length === 0) return [];
  const found = `${plural(killers.scenarios.length, 'scenario')} for ${killed} of the ${killed + killers.left.length} undetected mutants`;
  return [`In ${plural(killers.tries, 'try', 'tries')}, the search found ${found}. The report has them.`];
}

function scoreLine({ detected, undetected, score, estimate }: Score): string {
  if (estimate) return `Mutation score: ${describeEstimate(estimate)}`;
  if (score === undefined) return 'No mutation score: there is no mutant to count';
  return `Mutation score: ${formatScore(score)} (${detected} of ${detected + undetected} detected)`;
}

function totals(result: CampaignResult): string {
  const { results, shard, search, reuse } = result;
  const score = scoreOf(result);
  const { counts } = score;
  const canGoOn = search.stopped && counts.Pending > 0 && reuse && reuse.obstacle === undefined;
  const parts = STATUS_LABELS.filter(([status]) => counts[status] > 0).map(
    ([status, label]) => `${counts[status]} ${labelAmong(results, [status, label])}`,
  );
  return [
    ...sinceNote(result).map(printable),
    plural(results.length, 'mutant') + (parts.length > 0 ? `: ${parts.join(', ')}` : ''),
    scoreLine(score),
    ...(shard
      ? [`This is shard ${formatShard(shard)}; "shakedown merge" gives the score of the whole.`]
      : []),
    ...(shard ? [] : sampleCaveat(result)),
    ...(canGoOn ? ['Run it again to go on from here.'] : []),
  ].join('\n');
}

/** The campaign for the terminal, without its warnings and without a final line break. */
export function formatSummary(result: CampaignResult): string {
  return [
    ...section('Survived:', survivorLines(result)),
    ...section('Never reached by a scenario:', unreachedLines(result)),
    summariseMatrix(result).join('\n'),
    ...searchLines(result),
    reuseLines(result).join('\n'),
    ...wrongMarks(result),
    totals(result),
  ]
    .filter(Boolean)
    .join('\n\n');
}
