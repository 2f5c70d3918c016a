import type { Node, NodeAPI } from 'node-red';
import { mutate } from '../../app/jobs/mutate';
import type { CampaignResult, MutantStatus } from '../../lib/mutation/results';
import { plural } from '../../lib/base/text/words';
import { scoreOf, type Estimate } from '../../lib/mutation/results/estimate';
import { analyseMatrix, strongIds, type StrongIds } from '../../lib/mutation/results/matrix';
import { describeSurvivor } from '../../lib/report';
import { jobOf } from './job';
import { strongCount, type Control } from './runner';
import type { MutateSettings } from './settings';

export { renderHtmlReport } from '../../lib/report';

export interface Summary {
  /** The result in a sentence. */
  summary: string;
  score: number | null;
  /** If the time limit left mutants out. */
  estimate?: Estimate;
  detected: number;
  undetected: number;
  counts: Record<MutantStatus, number>;
  survivors: { id: string; status: MutantStatus; node: string; description: string; killedBy?: string }[];
  /** After a search: the new scenarios that `killedBy` names, each with its approved trace. */
  scenarios?: { name: string; text: string; trace: string }[];
  /** How many results came from earlier campaigns. */
  reused?: number;
  /** The mutants that the user marked as equivalent. One that is not `Ignored` was killed, so its mark is wrong. */
  marked: { id: string; status: MutantStatus; node: string; note: string }[];
  strong: StrongIds;
  warnings: string[];
}

/** Runs the campaign that a mutate node's settings describe, on the flows as deployed. */
export function mutateTab(
  RED: NodeAPI,
  node: Node,
  settings: MutateSettings,
  control: Control,
): Promise<CampaignResult> {
  const [project, scenarios, options] = jobOf(RED, node, settings);
  return mutate(project, scenarios, {
    ...options,
    ...control,
    onSearchProgress({ phase, done, total }) {
      if (phase !== 'campaign') control.onProgress({ done, total, searching: true });
    },
  });
}

export function summarise(campaign: CampaignResult): Summary {
  const { results, warnings, killers, reuse } = campaign;
  const { score = null, ...counts } = scoreOf(campaign);
  const survivors = results
    .filter(({ status }) => status === 'Survived' || status === 'NoCoverage')
    .map((result) => ({
      id: result.mutant.id,
      status: result.status,
      node: result.mutant.element,
      description: describeSurvivor(result),
      ...(killers?.byMutant[result.mutant.id] && { killedBy: killers.byMutant[result.mutant.id]?.scenario }),
    }));
  const marked = results.flatMap(({ mutant, status, mark }) =>
    mark ? { id: mutant.id, status, node: mutant.element, ...mark } : [],
  );
  const strong = strongIds(analyseMatrix(campaign).strong);
  const run = counts.detected + counts.undetected;
  const isBiased = counts.counts.Pending > 0 && !counts.estimate;
  const summary = isBiased
    ? `${strongCount(strong)} of the ${plural(run, 'mutant')} tried are strong: the scenarios miss them, or nearly. ${counts.counts.Pending} were not tried, so the score is biased.`
    : `The scenarios detected ${counts.detected} of the ${plural(run, 'mutant')} tried.`;
  return {
    // The debug sidebar shows only the first properties, so a biased score does not come first.
    ...(isBiased ? { summary, survivors, strong } : { score, summary }),
    score,
    ...counts,
    survivors,
    ...(killers && { scenarios: killers.scenarios.map(({ name, text, trace }) => ({ name, text, trace })) }),
    ...(reuse && { reused: reuse.reused }),
    marked,
    strong,
    warnings,
  };
}
