// Sets a search up from what a subject says of itself, and from the user's scenarios.
import type { Approval, RunSettings, Scenario } from '../../base/events/event';
import { seededRandom } from '../../base/random/seeded';
import { errorKey } from '../../kernel/judge';
import type { Variant } from '../../kernel/subject';
import type { InputHints } from '../../kernel/subject/hints';
import { withInputs, type Entry, type World, type WorldInput } from '../../kernel/subject/world';
import type { WorkerPool } from '../../kernel/workers/pool';
import { Catalogue } from '../inputs/catalogue';
import type { InputDomain } from '../inputs/kind';
import { Parts } from '../inputs/parts';
import { seedOf } from '../inputs/seed';
import { CoverageMap } from './coverage-map';
import { Search, type SearchOptions } from './search';
import { TrialRunner, type TrialOptions } from './trial-runner';

export interface SearchSetup extends Pick<SearchOptions, 'propose'>, Pick<TrialOptions, 'strict'> {
  scenarios: Scenario[];
  settings: RunSettings;
  /** The variants whose places are to be reached. */
  variants: Variant[];
  /** Only the sources that lead to the variants matter. */
  isAimed?: boolean;
  /** The channels and topics that new events may use; by default all. */
  inputs?: string[];
  /** Keeps events within these. */
  domains?: (hints: InputHints) => InputDomain[];
  /** Rules judge only a whole subject. They `help` if a trace can show a fault too. */
  rules?: 'decide' | 'help';
}

/** A subject with no more elements than this is tested whole, unless its parts act by themselves. */
const SMALL = 30;
/** Up to this size, what rules can find is worth the longer tests. */
const SMALL_WITH_RULES = 100;

export interface OpenedSearch {
  search: Search;
  /** The points that the user's scenarios reach. */
  covered: Set<string>;
  /** That of the first of them. */
  approval?: Approval;
}

export async function openSearch(
  pool: WorkerPool,
  folder: string,
  setup: SearchSetup,
): Promise<OpenedSearch> {
  const { settings, variants, strict, propose } = setup;
  const [world, entries = [], goals, scenarios] = await Promise.all([
    worldOf(pool, settings),
    pool.ask('entries'),
    pool.ask('coverageGoals'),
    pool.map(setup.scenarios, (scenario) => pool.withApproval(scenario, settings)),
  ]);
  const [seeds, runs] = await Promise.all([
    pool.map(scenarios, (scenario) => seedOf(pool, scenario, settings)),
    pool.map(scenarios.length > 0 ? scenarios : [{ name: 'blank', text: '{"time":0}' }], (scenario) =>
      pool.run({ scenario, settings, coverage: 'goals' }),
    ),
  ]);
  const events = {
    ...world,
    inputs: world.inputs.filter(({ kind = 'event' }) => kind === 'event'),
    conditions: [],
  };
  const catalogue = new Catalogue(
    world,
    seeds,
    setup.domains?.(events) ?? [],
    seededRandom(settings.seed, 'domains'),
  );
  if (setup.inputs) catalogue.keepOnly(setup.inputs);

  const rules = setup.rules ?? (runs.some(({ constraints }) => constraints.length > 0) ? 'help' : undefined);
  const parts = new Parts(catalogue, entries, needsFocus(entries, rules));
  const runner = new TrialRunner(pool, settings, folder, { strict, approval: scenarios[0]?.approval });
  runner.usualWork = Math.max(...runs.map(({ work }) => work));
  const aimed = setup.isAimed ? variants.flatMap(({ element }) => parts.entriesReaching(element)) : [];
  const near = [
    ...new Set([
      ...aimed,
      ...aimed.flatMap((entry) => [...parts.relatedTo(entry), ...parts.affectedBy(entry)]),
    ]),
  ];
  const map = new CoverageMap(
    goals,
    variants,
    new Set((near.length > 0 ? near : entries).map(({ element }) => element)),
  );
  const search = new Search(runner, parts, map, { propose, entries: near.length > 0 ? near : undefined });
  const own = scenarios.length > 0 ? runs : [];
  for (const error of own.flatMap(({ errors }) => errors)) search.excused.add(errorKey(error));
  return {
    search,
    approval: scenarios[0]?.approval,
    covered: new Set(own.flatMap(({ reached = [] }) => reached)),
  };
}

function needsFocus(entries: Entry[], rules: SearchSetup['rules']): boolean {
  if (entries.length < 2 || rules === 'decide') return false;
  const size = new Set(entries.flatMap(({ reaches }) => reaches)).size;
  return rules ? size > SMALL_WITH_RULES : size > SMALL || entries.some(({ startsItself }) => startsItself);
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
