import { addMarks, removeMarks } from '../../../app/jobs/mark';
import { withMark } from '../../../lib/mutation/results/marks';
import { tally, type MutantResult } from '../../../lib/mutation/results';
import type { TabSession } from '../tab/tab-session';
import { Refusal } from '../tab/routes';
import { keepingResults, Stamps } from '../tab/stamps';
import type { TabProject } from '../tab/tab-project';
import { campaignOf, resultOf } from './view';

/** Marks a mutant as equivalent, or with no note takes its mark away. No run is needed for the new score. */
export function setMark(tab: TabProject, session: TabSession, id: unknown, note?: string): void {
  const campaign = campaignOf(session);
  if (campaign.flowStamp !== new Stamps(tab).flow)
    throw new Refusal(409, 'stale', 'The flow has changed since this campaign. Run it again first.');
  const { result } = campaign;
  const old = resultOf(session, id);
  const { subject } = tab.load('mutate');
  keepingResults(tab, session, () => {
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
