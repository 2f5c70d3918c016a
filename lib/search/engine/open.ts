// Sets a search up from a survey of its subject.
import { seededRandom } from '../../base/random/seeded';
import { errorKey } from '../../kernel/judge';
import type { Variant } from '../../kernel/subject';
import type { InputHints } from '../../kernel/subject/hints';
import type { Entry } from '../../kernel/subject/world';
import type { WorkerPool } from '../../kernel/workers/pool';
import { Catalogue } from '../inputs/catalogue';
import type { InputDomain } from '../inputs/kind';
import { Parts } from '../inputs/parts';
import { CoverageMap } from './coverage-map';
import { Search, type SearchOptions } from './search';
import type { Survey } from './survey';
import { TrialRunner, type TrialOptions } from './trial-runner';

export interface SearchSetup extends Pick<SearchOptions, 'propose'>, Pick<TrialOptions, 'strict'> {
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

/** `folder` takes the traces of its runs. */
export function openSearch(pool: WorkerPool, folder: string, survey: Survey, setup: SearchSetup): Search {
  const { settings, entries, scenarios, hasConstraints } = survey;
  const { variants, strict, propose, rules = hasConstraints ? 'help' : undefined } = setup;
  const parts = new Parts(catalogueOf(survey, setup), entries, needsFocus(entries, rules));
  const runner = new TrialRunner(pool, settings, folder, {
    strict,
    approval: scenarios[0]?.scenario.approval,
    usualWork: scenarios.reduce((most, { run }) => Math.max(most, run.work), 0),
  });
  const near = setup.isAimed ? entriesAround(variants, parts) : [];
  const starts = near.length > 0 ? near : entries;
  const map = new CoverageMap(survey.goals, variants, new Set(starts.map(({ element }) => element)));
  const search = new Search(runner, parts, map, { propose, entries: starts });
  for (const error of scenarios.flatMap(({ run }) => run.errors))
    search.originalFailures.excused.add(errorKey(error));
  return search;
}

function catalogueOf({ world, scenarios, settings }: Survey, { domains, inputs }: SearchSetup): Catalogue {
  const events = world.inputs.filter(({ kind = 'event' }) => kind === 'event');
  const catalogue = new Catalogue(
    world,
    scenarios.map(({ seed }) => seed),
    domains?.({ ...world, inputs: events, conditions: [] }) ?? [],
    seededRandom(settings.seed, 'domains'),
  );
  if (inputs) catalogue.keepOnly(inputs);
  return catalogue;
}

function entriesAround(variants: Variant[], parts: Parts): Entry[] {
  const own = new Set(variants.flatMap(({ element }) => parts.entriesReaching(element)));
  return [
    ...new Set([...own].flatMap((entry) => [entry, ...parts.relatedTo(entry), ...parts.affectedBy(entry)])),
  ];
}

function needsFocus(entries: Entry[], rules: SearchSetup['rules']): boolean {
  if (entries.length < 2 || rules === 'decide') return false;
  const size = new Set(entries.flatMap(({ reaches }) => reaches)).size;
  return rules ? size > SMALL_WITH_RULES : size > SMALL || entries.some(({ startsItself }) => startsItself);
}
