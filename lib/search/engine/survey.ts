// What a subject says of itself, and what the user's scenarios show of it.
import type { RunSettings, Scenario } from '../../base/events/event';
import type { RunResult } from '../../kernel/judge';
import type { CoverageGoal } from '../../kernel/subject';
import { withInputs, type Entry, type World, type WorldInput } from '../../kernel/subject/world';
import { selectScenarios } from '../../kernel/suite/selection';
import type { WorkerPool } from '../../kernel/workers/pool';
import type { Script } from '../inputs/script';
import { seedOf } from '../inputs/seed';

export interface Survey {
  settings: RunSettings;
  world: World;
  entries: Entry[];
  goals: CoverageGoal[];
  /** The user's, each with its approval, as a script, and as it ran. */
  scenarios: { scenario: Scenario; seed: Script; run: RunResult }[];
  /** Whether the subject judges itself, as a flow with a monitor node does. */
  hasConstraints: boolean;
  /** What the user should know of how it runs. */
  about: Pick<RunResult, 'runtime' | 'notes' | 'warnings'>;
}

const BLANK = { name: 'blank', text: '{"time":0}' };

export async function surveyOf(pool: WorkerPool, given: Scenario[], settings: RunSettings): Promise<Survey> {
  const runOf = (scenario: Scenario): Promise<RunResult> =>
    pool.run({ scenario, settings, coverage: 'goals' });
  const world = await worldOf(pool, settings);
  const [entries = [], goals, scenarios] = await Promise.all([
    pool.ask('entries'),
    pool.ask('coverageGoals'),
    pool.map((await selectScenarios(pool, given, settings)).scenarios, async (scenario) => {
      return { scenario, seed: await seedOf(pool, scenario, settings), run: await runOf(scenario) };
    }),
  ]);
  const runs = scenarios.length > 0 ? scenarios.map(({ run }) => run) : [await runOf(BLANK)];
  return {
    settings,
    world,
    entries,
    goals,
    scenarios,
    hasConstraints: runs.some(({ constraints }) => constraints.length > 0),
    about: { runtime: runs[0]?.runtime, notes: runs[0]?.notes ?? [], warnings: runs[0]?.warnings ?? [] },
  };
}

/** A subject with no hints still has the events of its first scenario. */
async function worldOf(pool: WorkerPool, { env = {} }: RunSettings): Promise<World> {
  const world = (await pool.ask('world')) ?? (await pool.ask('hints'));
  // A variable that the user has set is no input.
  const isFree = ({ kind, key = [] }: WorldInput): boolean =>
    kind !== 'variable' || !Object.hasOwn(env, key.at(-1) ?? '');
  if (world) return withInputs(world, isFree);
  const { lines } = await pool.ask('starter');
  const inputs = lines.flatMap(({ channel, data }) => (data === undefined ? [] : { channel, example: data }));
  return { inputs, conditions: [], constants: [], durations: [], counts: [] };
}
