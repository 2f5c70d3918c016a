import { addTo } from '../../../lib/base/structures/groups';
import type { Drawing } from '../../../lib/kernel/drawing';
import { tally, type CampaignResult, type MutantResult } from '../../../lib/mutation/results';
import { refutesMark } from '../../../lib/mutation/results/marks';
import type { TabSession, KeptCampaign } from '../tab/tab-session';
import { Refusal } from '../tab/routes';
import type { Stamps } from '../tab/stamps';
import type { Badge, CampaignView, MutantDetail, MutantRow } from '../tab/state';
import type { TabProject } from '../tab/tab-project';
import { diffOf } from './diff';

const isSurvivor = ({ status }: MutantResult): boolean => status === 'Survived' || status === 'NoCoverage';

export function campaignOf({ campaign }: TabSession): KeptCampaign {
  if (campaign) return campaign;
  throw new Refusal(404, 'no_campaign', 'Run a campaign first.');
}

export function resultOf(session: TabSession, id: unknown): MutantResult {
  const found = campaignOf(session).result.results.find(({ mutant }) => mutant.id === id);
  if (found) return found;
  throw new Refusal(404, 'no_mutant', `The last campaign has no mutant ${JSON.stringify(id)}.`);
}

export function viewOf(
  { result, previousScore, flowStamp, testsStamp }: KeptCampaign,
  stamps: Stamps,
): CampaignView {
  const testsChanged = testsStamp === stamps.ofTests() ? undefined : 'tests';
  return {
    ...tally(result.results),
    previousScore,
    mutants: result.results.filter((each) => isSurvivor(each) || each.mark).map(rowOf),
    badges: badgesOf(result),
    notes: result.notes ?? [],
    // These name a command, and the sidebar has buttons for that.
    warnings: result.warnings.filter((warning) => !/^(stale mark|WRONG MARK):/.test(warning)),
    stale: flowStamp === stamps.flow ? testsChanged : 'flow',
  };
}

/** Nothing, if the last campaign has no such mutant. */
export function detailOf(tab: TabProject, { campaign }: TabSession, id: unknown): MutantDetail | undefined {
  const result = campaign?.result.results.find(({ mutant }) => mutant.id === id);
  const source = result && campaign?.result.sources[result.mutant.source];
  if (!source) return undefined;
  const present = new Set(tab.scenarios().map(({ name }) => name));
  return {
    ...rowOf(result),
    diff: diffOf(result.mutant, source),
    coveredBy: result.coveredBy.filter((name) => present.has(name)),
    detections: result.detections.filter(({ scenario }) => present.has(scenario)),
  };
}

function rowOf(result: MutantResult): MutantRow {
  const { id, element, place, description } = result.mutant;
  const { status, mark } = result;
  return {
    id,
    status,
    element,
    place,
    description,
    note: mark?.note,
    refuted: refutesMark(result) || undefined,
  };
}

function badgesOf({ results, drawing }: CampaignResult): Record<string, Badge> {
  const byElement = new Map<string, MutantResult[]>();
  for (const result of results) addTo(byElement, result.mutant.element, result);
  const shapes = drawing?.sheets.flatMap((sheet) => sheet.shapes) ?? [];
  const badges = shapes.flatMap(({ element, opens, unreached = false }): [string, Badge][] => {
    const elements = [element, ...inside(drawing, opens)].filter((each) => byElement.has(each));
    const { counts, detected, undetected } = tally(elements.flatMap((each) => byElement.get(each) ?? []));
    const hasNews = unreached || undetected > 0 || (detected > 0 && counts.Pending === 0);
    const { Survived, NoCoverage } = counts;
    return hasNews ? [[element, { counts: { Survived, NoCoverage }, unreached, elements }]] : [];
  });
  return Object.fromEntries(badges);
}

/** A subflow and its nodes, and so on down. */
function inside(drawing: Drawing | undefined, sheet: string | undefined): Set<string> {
  const found = new Set(sheet === undefined ? [] : [sheet]);
  // The set grows while it is walked.
  for (const id of found) {
    for (const { element, opens } of drawing?.sheets.find((each) => each.id === id)?.shapes ?? []) {
      found.add(element);
      if (opens !== undefined) found.add(opens);
    }
  }
  return found;
}
