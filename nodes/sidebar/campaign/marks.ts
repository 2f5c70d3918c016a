import { addMarks, listMarks, readMarks, removeMarks, type MarkedSubject } from '../../../app/jobs/mark';
import type { Mark } from '../../../lib/mutation/marks';
import { withMark } from '../../../lib/mutation/results/marks';
import { tally, type MutantResult } from '../../../lib/mutation/results';
import { nodesOfTab } from '../tab/behaviour';
import type { KeptCampaign, TabSession } from '../tab/tab-session';
import { Refusal } from '../tab/routes';
import { keepingResults, Stamps } from '../tab/stamps';
import type { LooseMark } from '../tab/state';
import type { TabProject } from '../tab/tab-project';
import { campaignOf, resultOf } from './view';

const subjectOf = (tab: TabProject): MarkedSubject => ({ kind: 'flow', source: { name: tab.flowFile } });

/** Marks a mutant as equivalent. No run is needed for the new score. */
export function addMark(tab: TabProject, session: TabSession, id: unknown, note: string): void {
  const campaign = campaignOf(session);
  if (campaign.flowStamp !== new Stamps(tab).flow)
    throw new Refusal(409, 'stale', 'The flow has changed since this campaign. Run it again first.');
  const old = resultOf(session, id);
  keepingResults(tab, session, () => {
    const [mark] = addMarks(tab.marksFile, subjectOf(tab), campaign.result, [old.mutant.id], note);
    remark(campaign, old, mark);
  });
}

/** Takes the id of a marked mutant, or of a loose mark. */
export function removeMark(tab: TabProject, session: TabSession, id: string): void {
  const { campaign } = session;
  keepingResults(tab, session, () => {
    removeMarks(tab.marksFile, subjectOf(tab), campaign?.result ?? { sources: {}, mutants: [] }, [id]);
    const old = campaign?.result.results.find(({ mutant, mark }) => mark && mutant.id === id);
    if (campaign && old) remark(campaign, old);
  });
}

/** The marks whose mutant is gone. Before any campaign, all that are on the tab's nodes. */
export function looseMarks(tab: TabProject, { campaign }: TabSession): LooseMark[] {
  const loose = ({ id, place, change, note }: Mark): LooseMark => ({
    id,
    place,
    change,
    note,
    stale: campaign !== undefined,
  });
  if (campaign)
    return listMarks(tab.marksFile, subjectOf(tab), campaign.result).flatMap(({ mark, mutant }) =>
      mutant ? [] : loose(mark),
    );
  const ids = new Set(nodesOfTab(tab.flow, tab.id).map(({ id }) => id));
  return readMarks(tab.marksFile, subjectOf(tab))
    .filter(({ element }) => ids.has(element))
    .map(loose);
}

function remark(campaign: KeptCampaign, old: MutantResult, mark?: Mark): void {
  const { result } = campaign;
  campaign.previousScore = tally(result.results).score;
  result.results = result.results.map((each) => (each === old ? withMark(unmarked(old), mark) : each));
}

function unmarked({ mark, ...result }: MutantResult): MutantResult {
  if (!mark || result.status !== 'Ignored') return result;
  if (result.grades.every((grade) => grade === null)) return { ...result, status: 'Pending' };
  return { ...result, status: result.coveredBy.length > 0 ? 'Survived' : 'NoCoverage' };
}
