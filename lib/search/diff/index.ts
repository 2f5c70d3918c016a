// Searches for input on which two versions of a subject differ.
import type { RunSettings, Scenario } from '../../base/events/event';
import type { Json } from '../../base/input/json';
import { withScratchFolder } from '../../base/input/scratch';
import { someOf } from '../../base/text/words';
import { unlessAborted } from '../../base/time/abort';
import {
  both,
  bothAtOnce,
  runsIn,
  VERSIONS,
  type Both,
  type Edit,
  type Versions,
} from '../../kernel/comparison/versions';
import type { Shape } from '../../kernel/drawing';
import type { Entry } from '../../kernel/subject/world';
import type { WorkerPool } from '../../kernel/workers/pool';
import { Budget } from '../engine/budget';
import { openSearch } from '../engine/open';
import { Search } from '../engine/search';
import { surveyOf, type Survey } from '../engine/survey';
import type { Parts } from '../inputs/parts';
import { seedOf } from '../inputs/seed';
import { byKind, Findings } from './findings';
import { DivergenceGoal } from './goal';
import { HistoryPlayer } from './history';
import { PairRunner } from './pair-runner';
import type { Comparison, Difference, EditReport } from './result';
import { joinSurveys } from './survey';

/** Once every edit has shown a difference, the search ends after this many tries with nothing new, or twice its length. */
const PATIENCE = 400;
/** Of the time, for confirming what was found last. */
const SEARCHING_SHARE = 0.93;
const WINDING_UP_MS = 1500;
const MOST_SEEDS = 20;
const MOST_TYPES_NAMED = 8;

export interface DiffProgress {
  tries: number;
  /** Of the edits. */
  reached: number;
  total: number;
  found: number;
  /** Milliseconds, if there is a limit. */
  left?: number;
}

export interface ComparisonOptions {
  settings: RunSettings;
  scenarios: Scenario[];
  /** They run on different runtimes or packages, so any part may differ. */
  isUpgrade?: boolean;
  /** Milliseconds. The user's scenarios are always played to their ends, and the search gets at least half. */
  time?: number;
  tries?: number;
  /** Gives the drawings too. */
  draws?: boolean;
  /** Ends it early, with what has been found. */
  interrupt?: AbortSignal;
  onProgress?: (progress: DiffProgress) => void;
  /** Hears of each as it is found. The result may say it better. */
  onDifference?: (difference: Difference) => void;
}

export const PROVED: Comparison = {
  differences: [],
  edited: [],
  proved: true,
  tries: 0,
  affected: [],
  coverage: { reached: 0, total: 0 },
  notes: [],
  warnings: [],
};

export function conductComparison(
  pools: Both<WorkerPool>,
  versions: Versions,
  options: ComparisonOptions,
): Promise<Comparison> {
  return withScratchFolder((folder) => compare(pools, versions, folder, options));
}

async function compare(
  pools: Both<WorkerPool>,
  versions: Versions,
  folder: string,
  options: ComparisonOptions,
): Promise<Comparison> {
  const { settings, time = Infinity, interrupt, isUpgrade } = options;
  const began = performance.now();
  const own = await bothAtOnce((version) => surveyOf(pools[version], [], settings));
  const beforeHistory = performance.now();
  const player = new HistoryPlayer(pools, versions, settings, folder);
  await player.playAll(options.scenarios);
  const scenarios = await pools.new.map(player.played, async ({ scenario, runs }) => ({
    scenario,
    run: runs.new,
    seed: await seedOf(pools.new, scenario, settings),
  }));
  const left = Math.max(began + time - performance.now(), (began + time - beforeHistory) / 2);

  const runner = new PairRunner(pools, versions, own, folder);
  const survey = { ...joinSurveys(own), scenarios };
  const edits = isUpgrade ? [...versions.edits, ...survey.entries.map(asEdit)] : versions.edits;
  const { search, affected } = aimedSearch(runner, survey, edits, folder);
  const seeds = search.parts.catalogue.seeds
    .filter((_, at) => player.played[at]?.differs)
    .slice(0, MOST_SEEDS);
  const findings: Findings = new Findings(
    search,
    runner,
    () => goal,
    (each) => options.onDifference?.(each),
  );
  const context = {
    search,
    settings,
    edited: editedConstants(both((version) => own[version].world.constants)),
  };
  const goal = new DivergenceGoal(context, edits, seeds, (trial) => findings.consider(trial));

  const budget = new Budget(Math.max(0, left));
  const windUp = (): void => budget.cutTo(WINDING_UP_MS);
  interrupt?.addEventListener('abort', windUp);
  try {
    if (!interrupt?.aborted)
      await unlessAborted(hunt(search, goal, findings, edits, budget, options), budget.over);
  } finally {
    budget.cutTo(0);
    budget.release();
    interrupt?.removeEventListener('abort', windUp);
  }

  const found = [...findings.found.values()];
  const isFound = ({ node, kind }: Difference): boolean =>
    found.some((each) => each.node === node && each.kind === kind);
  const points = new Set(
    player.played.flatMap(({ runs }) => VERSIONS.flatMap((version) => runs[version].reached ?? [])),
  );
  const isPlayed = ({ reachedBy }: Edit): boolean => reachedBy.some((point) => points.has(point));
  const onlyInHistory = [...player.differences.values()].filter((each) => !isFound(each));
  const playedEdits = versions.edits.filter(isPlayed).map(({ element }) => element);
  const differences = [...found, ...onlyInHistory.map((each) => ({ ...each, causes: playedEdits }))]
    .map((each) => ({
      ...each,
      causes: each.causes.filter((id) => versions.edits.some(({ element }) => element === id)),
    }))
    .sort(byKind);
  const { undecidedTypes } = await pools.new.ask('starter');
  const reportOf = (edit: Edit): EditReport => {
    const { element, place, type, change, settings: names, at } = edit;
    const isStandIn = change === 'changed' && undecidedTypes.includes(type);
    const unseen = isStandIn ? 'a stand-in takes its place, and reads none of its settings' : edit.unseen;
    const reached = goal.pursuits.has(edit) || isPlayed(edit);
    const note = reached ? unseen : at.map((each) => survey.world.obstacles?.[each]).find(Boolean);
    return { node: element, place, change, settings: names, reached, ...(note && { note }) };
  };
  const isListed = ({ element, change }: Edit): boolean =>
    change !== 'reordered' || differences.some(({ causes }) => causes.includes(element));
  const reached = new Set(search.map.elementsIn([...search.corpus.holders.keys(), ...points]));
  const runs = both((version) => runner.firstRuns[version]);
  return {
    differences,
    edited: versions.edits.filter(isListed).map(reportOf),
    proved: false,
    tries: search.tries,
    affected,
    coverage: { reached: affected.filter((element) => reached.has(element)).length, total: affected.length },
    history: player.history,
    ...(isUpgrade && { runtimes: both((version) => runs[version]?.runtime ?? '') }),
    notes: [...new Set([...player.notes, ...(runs.new?.notes ?? [])])],
    ...(options.draws && { drawings: await drawingsOf(pools, versions) }),
    warnings:
      undecidedTypes.length > 0
        ? [
            `stand-ins, which do nothing by themselves, replace ${someOf(
              undecidedTypes.map((type) => `"${type}"`),
              MOST_TYPES_NAMED,
            )}`,
          ]
        : [],
  };
}

async function hunt(
  search: Search,
  goal: DivergenceGoal,
  findings: Findings,
  edits: Edit[],
  budget: Budget,
  options: ComparisonOptions,
): Promise<void> {
  const { tries = Infinity, onProgress } = options;
  const [hasTime, hasAnyTime] = [budget.portion(SEARCHING_SHARE), (): boolean => budget.left > 0];
  const isDone = (): boolean =>
    findings.found.size > 0 &&
    search.tries > findings.lastFind + Math.max(PATIENCE, findings.lastFind) &&
    edits.every((edit) => goal.shown.has(edit) || edit.change === 'reordered');
  const goesOn = (): boolean => hasTime() && search.tries < tries && !isDone();
  while (goesOn() || (findings.hasPending && hasAnyTime())) {
    await search.run(() => {
      const progress = { tries: search.tries, reached: goal.pursuits.size, total: edits.length };
      onProgress?.({
        ...progress,
        found: findings.found.size,
        ...(budget.isLimited && { left: budget.left }),
      });
      return goesOn() && !findings.hasPending;
    }, goal);
    await findings.examineNext(hasTime);
  }
}

/** With another runtime, each source is worth what an edit is. */
function asEdit({ element, channel }: Entry): Edit {
  return {
    element,
    place: channel,
    type: '',
    change: 'changed',
    settings: [],
    at: [element],
    reachedBy: [],
    actsAtStart: true,
  };
}

function entriesAround(elements: Set<string>, parts: Parts): Entry[] {
  const own = parts.entries.filter(({ reaches, supports }) =>
    [...reaches, ...supports].some((each) => elements.has(each)),
  );
  const all = own.flatMap((entry) => [entry, ...parts.affectedBy(entry)]);
  const isDirect = (entry: Entry): boolean => entry.reaches.some((each) => elements.has(each));
  return [...new Set([...own.filter(isDirect), ...all, ...all.flatMap((entry) => parts.relatedTo(entry))])];
}

/** A search that starts only from the sources which lead to an edit or share memory with one. */
function aimedSearch(
  runner: PairRunner,
  survey: Survey,
  edits: Edit[],
  folder: string,
): { search: Search; affected: string[] } {
  const { parts, map } = openSearch(runner.pool, folder, survey, { variants: [] });
  const edited = new Set(edits.flatMap(({ at }) => at));
  const near = entriesAround(edited, parts);
  const after = new Set(edited);
  for (const each of after) for (const next of map.successors.get(each) ?? []) after.add(next);
  return {
    search: new Search(runner, parts, map, { entries: near.length > 0 ? near : parts.entries }),
    affected: [...after].filter((element) => map.places.has(element)),
  };
}

function editedConstants(constants: Both<Json[]>): Json[] {
  const sets = both((version) => new Set(constants[version]));
  return [...constants.new, ...constants.old].filter((each) => !sets.old.has(each) || !sets.new.has(each));
}

async function drawingsOf(pools: Both<WorkerPool>, { parts }: Versions): Promise<Comparison['drawings']> {
  const { old, new: now } = await bothAtOnce(async (version) => {
    const drawing = await pools[version].ask('drawing');
    const own = (shapes: Shape[]): Shape[] =>
      shapes.filter(({ element }) => runsIn(parts.get(element), version));
    return (
      drawing && {
        ...drawing,
        sheets: drawing.sheets.map((sheet) => ({ ...sheet, shapes: own(sheet.shapes) })),
      }
    );
  });
  return old && now && { old, new: now };
}
