import { IANAZone } from 'luxon';
import type { Node, NodeAPI, NodeDef } from 'node-red';
import { describeFlow } from '../../app/subjects';
import { CACHE_FOLDER, cacheIn } from '../../app/project/cache';
import { runCampaignAndSearch } from '../../app/jobs/improve';
import { MARKS_FILE, readMarks } from '../../app/jobs/mark';
import { parseDuration } from '../../lib/base/time/duration';
import type { RunSettings, Scenario } from '../../lib/base/events/event';
import { approvedTracePath, findScenarios } from '../../lib/base/events/scenario-files';
import type { Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import type { CampaignOptions } from '../../lib/mutation/campaign';
import { analyseMatrix, strongIds, type StrongIds } from '../../lib/mutation/results/matrix';
import { tally, type CampaignResult, type MutantStatus } from '../../lib/mutation/results';
import { parseBudget, parseStrategy } from '../../lib/mutation/strategies/options';
import type { SubjectDescription } from '../../lib/kernel/subject';
import { describeSurvivor } from '../../lib/report';
import type { MonitorNode } from '../monitor/monitor';
import { userPath } from '../shared/user-files';
import { tabOf } from '../shared/tab';
import { wholeNumber } from '../shared/whole-number';
import type { MutateSettings } from './mutate';
import type { Control } from './runner';

export { renderHtmlReport } from '../../lib/report';

/** Those that the EMT loop has too. */
type CampaignSettings = Omit<MutateSettings, 'search' | 'cache'>;

export interface Summary {
  score: number | null;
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
  const cache = settings.cache ? cacheIn(userPath(RED, CACHE_FOLDER)) : undefined;
  return runCampaignAndSearch(
    { ...campaignOptions(RED, node, settings), cache, ...control },
    {
      time: durationOf(settings.search),
      onProgress: ({ phase, done, total }) => {
        if (phase === 'search') control.onProgress({ done, total, searching: true });
      },
    },
  );
}

/** The subject is a deployed tab, unless another is given. */
export function campaignOptions(
  RED: NodeAPI,
  node: Node,
  settings: CampaignSettings,
  subject = deployedTab(RED, node, settings),
): CampaignOptions {
  return {
    scenarios: scenariosOf(RED, settings),
    specification: specificationOf(RED, settings),
    settings: runSettingsOf(settings),
    strategy: parseStrategy(settings.strategy),
    budget: String(settings.budget).trim() === '' ? undefined : parseBudget(settings.budget),
    fullMatrix: settings.fullMatrix,
    concurrency: wholeNumber(settings.concurrency, 'the number of processes', 1),
    marks: readMarks(userPath(RED, MARKS_FILE), subject),
    subject,
  };
}

export function deployedNodes(RED: NodeAPI): NodeDef[] {
  const deployed: NodeDef[] = [];
  RED.nodes.eachNode((config) => void deployed.push(config));
  return deployed;
}

function deployedTab(
  RED: NodeAPI,
  node: Node,
  { tab, oracle, monitor }: CampaignSettings,
): SubjectDescription {
  const source = { name: 'deployed flows', text: JSON.stringify(deployedNodes(RED)) };
  const { coreNodesDir } = RED.settings as { coreNodesDir?: string };
  return describeFlow(source, {
    tab: tab || tabOf(node),
    monitor: oracle === 'specification' ? monitor : undefined,
    nodeRedNear: coreNodesDir,
  });
}

export function summarise(campaign: CampaignResult): Summary {
  const { results, warnings, killers, reuse } = campaign;
  const { score = null, ...counts } = tally(results);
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
  return {
    score,
    ...counts,
    survivors,
    ...(killers && { scenarios: killers.scenarios.map(({ name, text, trace }) => ({ name, text, trace })) }),
    ...(reuse && { reused: reuse.reused }),
    marked,
    strong: strongIds(analyseMatrix(campaign).strong),
    warnings,
  };
}

function scenariosOf(RED: NodeAPI, { scenarios, path }: CampaignSettings): Scenario[] {
  const typed = scenarios.map(({ name, text }, index) => ({ name: name || `scenario ${index + 1}`, text }));
  const all = [...typed, ...(path.trim() ? scenarioFiles(RED, path) : [])];
  if (all.length === 0) throw new InputError('there is no scenario; add one, or name a file or folder');
  const names = new Set<string>();
  for (const { name } of all) {
    if (names.has(name)) throw new InputError(`two scenarios are called "${name}"; rename one`);
    names.add(name);
  }
  return all;
}

function scenarioFiles(RED: NodeAPI, name: string): Scenario[] {
  const found = findScenarios([userPath(RED, name)]);
  // A link in the folder may lead out of it.
  for (const scenario of found)
    for (const file of [scenario.file, approvedTracePath(scenario)]) userPath(RED, file);
  return found;
}

function specificationOf(RED: NodeAPI, { oracle, monitor }: CampaignSettings): Source | undefined {
  if (oracle !== 'specification') return undefined;
  const specification = (RED.nodes.getNode(monitor) as MonitorNode | null)?.specification;
  if (specification) return specification;
  throw new InputError('the oracle is a specification, so choose a monitor that has one typed into it');
}

function runSettingsOf(settings: CampaignSettings): Partial<RunSettings> {
  const seed = wholeNumber(settings.seed, 'the seed', 0);
  const timezone = settings.timezone.trim();
  if (timezone && !IANAZone.isValidZone(timezone)) {
    throw new InputError(`"${timezone}" is not a time zone; write one such as Europe/Rome`);
  }
  const until = durationOf(settings.until);
  return {
    ...(seed !== undefined && { seed }),
    ...(timezone && { timezone }),
    ...(until !== undefined && { until }),
  };
}

function durationOf(setting: string): number | undefined {
  const text = String(setting).trim();
  const duration = parseDuration(text);
  if (text && duration === undefined) throw new InputError(`"${text}" is not a duration such as 30s or 2h`);
  return duration;
}
