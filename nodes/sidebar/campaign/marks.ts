import { addMarks, removeMarks } from '../../../app/jobs/mark';
import { withMark } from '../../../lib/mutation/marks';
import { tally, type MutantResult } from '../../../lib/mutation/results';
import type { Workbench } from '../tab-session';
import { Refusal } from '../routes';
import { keepingResults, Stamps } from '../stamps';
import type { TabProject } from '../tab-project';
import { campaignOf, resultOf } from './view';

/** Marks a mutant as equivalent, or with no note takes its mark away. No run is needed for the new score. */
export function setMark(tab: TabProject, bench: Workbench, id: unknown, note?: string): void {
  const campaign = campaignOf(bench);
  if (campaign.flowStamp !== new Stamps(tab).flow)
    throw new Refusal(409, 'stale', 'The flow has changed since this campaign. Run it again first.');
  const { result } = campaign;
  const old = resultOf(bench, id);
  const { subject } = tab.load('mutate');
  keepingResults(tab, bench, () => {
    const ids = [old.mutant.id];
    const [mark] = note === undefined ? [] : addMarks(tab.marksFile, subject, result, ids, note);
    if (note === undefined) removeMarks(tab.marksFile, subject, result, ids);
    campaign.previousScore = tally(result.results).score;
    result.results = result.results.map((each) => (each === old ? withMark(unmarked(old), mark) : each));
  });
}

function unmarked({ mark, ...result }: MutantResult): MutantResult {
  if (!mark || result.status !== 'Ignored') return result;
  if (result.grades.every((grade) => grade === null)) return { ...result, status: 'Pending' };
  return { ...result, status: result.coveredBy.length > 0 ? 'Survived' : 'NoCoverage' };
}
