// Writes the scenarios that kill a campaign's survivors.
import fs from 'node:fs';
import { DEFAULT_SETTINGS } from '../../base/events/event';
import { seededRandom } from '../../base/random/seeded';
import { InputError } from '../../base/input/input-error';
import { runBaseline, UnsoundOriginal } from '../../mutation/runs/baseline';
import { type CampaignOptions, conductCampaign } from '../../mutation/campaign';
import { namesToRecord } from '../../kernel/approval/file';
import { errorLinesOf } from '../../kernel/approval/trace';
import { describeError } from '../../kernel/judge';
import type { InputHints } from '../../kernel/subject/hints';
import type { Mutant } from '../../kernel/subject/mutant';
import type { CampaignResult } from '../../mutation/results';
import { withScratchFolder } from '../../base/input/scratch';
import type { WorkerPool } from '../../kernel/workers/pool';
import { causeOf, TrialRunner, type OriginalFailure } from '../engine/trial-runner';
import { distinctNames, nameFor, slug } from './names';
import { type ShrunkScript, refine } from '../engine/refine';
import type { Bug, NewScenario } from '../../mutation/results/killers';
import type { Improvement } from './result';
import { REVIEW_MARK } from '../../kernel/suite/review';
import { seedOf } from '../inputs/seed';
import { type Script, textOf } from '../inputs/script';
import { ROUND, Search } from '../engine/search';
import { shrink } from '../engine/shrink';
import { type InputDomain, Vocabulary } from '../inputs/vocabulary';

export const DEFAULT_SEARCH_MS = 30_000;

export type ImproveProgress =
  | { phase: 'campaign'; done: number; total: number }
  | { phase: 'search'; tries: number; done: number; total: number }
  | { phase: 'shrink'; done: number; total: number };

export interface ImproveOptions extends Omit<
  CampaignOptions,
  'onProgress' | 'mayBeEmpty' | 'strategy' | 'budget' | 'fullMatrix'
> {
  /** The campaign on these scenarios, if it has run already. */
  before?: CampaignResult;
  /** Milliseconds of search. The campaign before it and the shrinking after it come on top. */
  time?: number;
  /** The most scenarios to try. With no `time`, only this ends the search. */
  tries?: number;
  /** The ids of the survivors to look for; by default all. */
  mutants?: string[];
  /** The channels and topics that new events may use; by default all. */
  inputs?: string[];
  /** Keeps events within these. */
  domains?: (hints: InputHints) => InputDomain[];
  onProgress?: (progress: ImproveProgress) => void;
}

export function conductImprovement(pool: WorkerPool, options: ImproveOptions): Promise<Improvement> {
  return withScratchFolder(async (folder) => {
    const settings = { ...DEFAULT_SETTINGS, ...options.settings };
    const before =
      options.before ??
      (await conductCampaign(pool, {
        ...options,
        mayBeEmpty: true,
        onProgress: (progress) => options.onProgress?.({ phase: 'campaign', ...progress }),
      }));
    const targets = targetsOf(before, options.mutants);
    const hints = await hintsOf(pool);
    const seeds = await pool.map(options.scenarios, (scenario) => seedOf(pool, scenario, settings));
    const vocabulary = new Vocabulary(
      hints,
      seeds,
      options.domains?.(hints) ?? [],
      seededRandom(settings.seed, 'domains'),
    );
    if (options.inputs) vocabulary.keepOnly(options.inputs);
    // The rules may use names that nodes had when the user's scenarios were approved.
    const { approval } = options.scenarios[0] ? await pool.withApproval(options.scenarios[0], settings) : {};
    const runner = new TrialRunner(pool, settings, folder, { strict: options.strict, approval });
    const search = new Search(runner, vocabulary, seeds, targets, before.oracle);
    await pursue(search, options);

    const catches = [...search.catches.values()];
    const total = catches.length;
    const finds = await refine(runner, vocabulary, catches, (left) =>
      options.onProgress?.({ phase: 'shrink', done: total - left, total }),
    );
    const distinct = distinctNames();
    const confirmed = await pool.map(finds, (find, at) => confirm(runner, find, `confirm-${at}`));
    const scenarios = confirmed.flatMap((scenario) =>
      scenario ? { ...scenario, name: distinct(scenario.name) } : [],
    );
    const bugs = await pool.map([...search.originalFailures.values()], (failure, at) =>
      bugOf(runner, vocabulary, failure, `bug-${at}`),
    );
    if (total > 0) options.onProgress?.({ phase: 'shrink', done: total, total });

    const killers = new Map(
      scenarios.flatMap(({ name, kills }) => kills.map(({ mutant }) => [mutant, name])),
    );
    const live = new Set(search.live);
    return {
      before,
      tries: search.tries,
      names: namesToRecord(await pool.ask('names'), approval?.inputs, approval?.tabs),
      bugs: bugs.flatMap((bug) => (bug ? { ...bug, name: distinct(bug.name) } : [])),
      scenarios: scenarios.sort((one, other) => (one.name < other.name ? -1 : 1)),
      holes: targets.flatMap((mutant) => {
        const scenario = killers.get(mutant.id);
        return scenario === undefined || !live.has(mutant) ? [] : { mutant, scenario };
      }),
      left: targets.filter(({ id }) => !killers.has(id)),
    };
  });
}

function targetsOf({ results }: CampaignResult, wanted: string[] | undefined): Mutant[] {
  const unknown = wanted?.find((id) => !results.some(({ mutant }) => mutant.id === id));
  if (unknown !== undefined)
    throw new InputError(`there is no mutant "${unknown}"; mutation.json has the ids`);
  return results
    .filter(
      ({ status, mutant }) =>
        (status === 'Survived' || status === 'NoCoverage') && (wanted?.includes(mutant.id) ?? true),
    )
    .map(({ mutant }) => mutant);
}

/** A subject with no hints still has the events of its first scenario. */
async function hintsOf(pool: WorkerPool): Promise<InputHints> {
  const hints = await pool.ask('hints');
  if (hints) return hints;
  const { lines } = await pool.ask('starter');
  const inputs = lines.flatMap(({ channel, data }) => (data === undefined ? [] : { channel, example: data }));
  return { inputs, conditions: [], constants: [], durations: [], counts: [] };
}

async function pursue(search: Search, { time, tries, onProgress }: ImproveOptions): Promise<void> {
  const total = search.live.length;
  if (total === 0) return;
  const deadline = performance.now() + (time ?? (tries === undefined ? DEFAULT_SEARCH_MS : Infinity));
  const most = tries ?? Infinity;
  const report = (): void =>
    onProgress?.({ phase: 'search', tries: search.tries, done: total - search.live.length, total });
  report();
  await search.begin();
  while (search.live.length > 0 && search.tries < most && performance.now() < deadline) {
    await search.round(Math.min(ROUND, most - search.tries));
    report();
  }
}

/** Runs the very text that will be written, as a campaign would, and claims only the kills that it sees. */
async function confirm(
  runner: TrialRunner,
  { script, kills }: ShrunkScript,
  traceName: string,
): Promise<NewScenario | undefined> {
  const scenario = runner.scenarioOf(script, traceName);
  const baseline = await runBaseline(
    runner.pool,
    scenario,
    runner.settings,
    runner.traceFile(traceName),
  ).catch((error: unknown) => {
    if (!(error instanceof UnsoundOriginal)) throw error;
  });
  if (!baseline) return undefined;
  const failures = await Promise.all(
    kills.map(({ variant, oracle }) => runner.kills(baseline, variant, oracle)),
  );
  const mutant = kills[failures.findIndex((failure) => failure)]?.variant;
  if (!mutant) return undefined;
  const errors = baseline.errors.map((error) => ` Its trace approves this error: ${describeError(error)}.`);
  return {
    name: nameFor(mutant),
    text: textOf(
      script,
      `${REVIEW_MARK} It catches this fault in ${mutant.place}: ${mutant.description}.${errors.join('')}`,
    ),
    work: baseline.work,
    trace: errorLinesOf(baseline.errors) + fs.readFileSync(baseline.traceFile, 'utf8'),
    kills: kills.flatMap(({ variant: { id } }, at) => (failures[at] ? { mutant: id, ...failures[at] } : [])),
  };
}

/** Nothing, if it shows only while the original is watched. */
async function bugOf(
  runner: TrialRunner,
  vocabulary: Vocabulary,
  found: OriginalFailure & { script: Script },
  traceName: string,
): Promise<Bug | undefined> {
  const failureOn = async (script: Script): Promise<OriginalFailure | undefined> =>
    (await runner.play(script, traceName))?.originalFailures.find(({ key }) => key === found.key);
  const script = await shrink(
    found.script,
    vocabulary,
    async (candidate) => (await failureOn(candidate)) !== undefined,
  );
  const failure = await failureOn(script);
  if (!failure) return undefined;
  const { by, reason } = failure;
  const name = slug(
    by === 'error' ? causeOf(reason).replace(/^[^:]*›/, '') : `${by} broken by ${causeOf(reason)}`,
  );
  return { by, reason, name, text: textOf(script, reason) };
}
