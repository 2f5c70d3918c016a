import type { Source } from '../../base/input/files';
import { InputError, placed } from '../../base/input/input-error';
import { isJsonObject } from '../../base/input/json';
import { parseYaml, type YamlFile } from '../../base/input/yaml';
import {
  DEFAULT_SEARCH,
  MODES,
  type AdaptiveTest,
  type SearchSettings,
  type TestSet,
  type Utility,
} from '../adaptive-test';
import { Entry } from './entry';
import { BOUND_FIELDS, readBounds } from './bounds';
import { SIGMA_FORMS, SIGMA_LIMITS, sigmaIn } from '../search/sigma';

export const MAX_TESTS = 1000;
const MAX_LENGTH = 500_000;

/** These may stand at the top of the file, for every test that does not give its own. */
const SHARED_FIELDS = ['utility', 'violatedAt', 'context', 'channel', 'when', 'missing'] as const;
const NOTES = ['description', 'comment', 'unit'] as const;
export const LEVELS = ['lower', 'expected', 'upper'] as const;
export const TEST_FIELDS = [
  'name',
  'measure',
  'invariant',
  'contexts',
  ...BOUND_FIELDS,
  ...SHARED_FIELDS,
  ...NOTES,
] as const;
const SEARCH_FIELDS = ['mode', 'sigma', 'sigmaRange', 'weights', 'seed'] as const;
const FILE_FIELDS = ['tests', 'utilities', ...SEARCH_FIELDS, ...SHARED_FIELDS, 'name', ...NOTES] as const;

type FileFields = Partial<Record<(typeof FILE_FIELDS)[number], Entry>>;

type Overrides = Partial<Pick<SearchSettings, 'mode' | 'sigma' | 'seed'>>;

/** The file's parts. `entries` has one for each test, in order. */
export function outlineOf(source: Source): {
  file: FileFields;
  entries: ReturnType<typeof testsIn>;
  document: YamlFile['document'];
} {
  if (source.text.length > MAX_LENGTH)
    throw new InputError(`the tests are longer than the limit of ${MAX_LENGTH} characters`, {
      file: source.name,
    });
  const { value, placeOf, document } = parseYaml(source, { exact: true });
  const root = new Entry(value, placeOf);
  const isBare = Array.isArray(value) || root.has('measure');
  const file: FileFields = isBare ? { tests: root } : isJsonObject(value) ? root.fields(FILE_FIELDS) : {};
  const entries = file.tests ? testsIn(file.tests) : [];
  if (entries.length === 0) {
    const example = '{ measure: seconds, utility: utility, lower: 6, upper: 10, safety: [3, 13] }';
    root.fail(`there are no tests; under "tests:", list some such as ${example}`);
  }
  entries[MAX_TESTS]?.[1].fail(`there are more tests than the limit of ${MAX_TESTS}`);
  return { file, entries, document };
}

/** Reads adaptive tests from YAML or JSON. */
export function readTests(source: Source, overrides: Overrides = {}): TestSet {
  const { file, entries } = outlineOf(source);
  const named = new Map(
    file.utilities?.pairs().map(([name, entry]) => [name, entry.list().map(readUtility)]),
  );
  const tests = new Map<string, AdaptiveTest>();
  const warnings: string[] = [];
  for (const [key, entry] of entries) {
    const test = readTest(entry, key, file, named);
    if (tests.has(test.name))
      entry.fail(`two tests are called "${test.name}"; give each a "name" of its own`);
    tests.set(test.name, test);
    if (!test.invariant && test.utilities.length === 0)
      warnings.push(placed(`the test "${test.name}" has no "utility", so it never adapts`, entry.place));
  }
  const { mode, sigma, seed } = overrides;
  const given = new Entry({ mode: mode ?? null, sigma: sigma ?? null, seed: seed ?? null }, () => undefined);
  return { ...readSearch({ ...file, ...given.fields(SEARCH_FIELDS) }), tests: [...tests.values()], warnings };
}

/** From a list, a mapping by name, or one test alone. */
function testsIn(tests: Entry): [name: string | undefined, test: Entry][] {
  if (isJsonObject(tests.value) && !tests.has('measure')) return tests.pairs();
  return tests.list().map((test) => [undefined, test]);
}

function readTest(
  entry: Entry,
  key: string | undefined,
  file: FileFields,
  named: Map<string, Utility[]>,
): AdaptiveTest {
  const fields = entry.fields(TEST_FIELDS);
  const shared = (name: (typeof SHARED_FIELDS)[number]): Entry | undefined => fields[name] ?? file[name];
  const texts = (list?: Entry): string[] => list?.list().map((item) => item.text()) ?? [];
  const measure =
    fields.measure?.text() ?? entry.fail('a test needs a "measure": the property that holds its reading');
  const invariant = fields.invariant?.truth() ?? false;
  const utilities = (shared('utility')?.list() ?? []).flatMap(
    (utility) => (typeof utility.value === 'string' && named.get(utility.text())) || readUtility(utility),
  );
  const adapts = !invariant && utilities.length > 0;
  const test: AdaptiveTest = {
    name: fields.name?.text() ?? key ?? measure,
    measure,
    invariant,
    utilities,
    violatedAt: shared('violatedAt')?.number() ?? 0,
    ...readBounds(entry, fields, adapts),
    context: texts(shared('context')),
    channel: shared('channel')?.text(),
    when: (shared('when')?.pairs() ?? []).map(([property, values]) => [property, texts(values)]),
    skipsMissing: shared('missing')?.choice(['fail', 'skip']) === 'skip',
  };
  if (!fields.contexts) return test;
  if (test.context.length === 0)
    fields.contexts.fail('"contexts" needs a "context": the property that names them');
  const variants = fields.contexts
    .pairs()
    .map(([context, own]): [string, AdaptiveTest] => [
      context,
      { ...test, open: undefined, ...readBounds(own, { ...fields, ...own.fields(LEVELS) }, adapts) },
    ]);
  return { ...test, inContexts: new Map(variants) };
}

function readUtility(entry: Entry): Utility {
  if (typeof entry.value === 'string') return { measure: entry.text() };
  if (!isJsonObject(entry.value))
    entry.mustBe("a property's name, or a function such as { measure: co2, upper: 1000 }");
  const fields = entry.fields(['measure', 'lower', 'upper', 'margin']);
  const measure = fields.measure?.text() ?? entry.fail('a utility function needs a "measure"');
  if (!fields.lower && !fields.upper) entry.fail('a utility function needs "lower", "upper" or both');
  const shape = {
    lower: fields.lower?.number() ?? -Infinity,
    upper: fields.upper?.number() ?? Infinity,
    margin: fields.margin?.number() ?? 0,
  };
  if (shape.lower > shape.upper) entry.fail('this utility function has "lower" above "upper"');
  if (shape.margin < 0) fields.margin?.mustBe('0 or more');
  return { measure, shape };
}

function readSearch({ mode, sigma, sigmaRange, weights, seed }: FileFields): SearchSettings {
  const settings = { ...DEFAULT_SEARCH };
  if (mode) settings.mode = mode.choice(MODES);
  if (sigma) settings.sigma = sigmaIn(sigma.value) ?? sigma.mustBe(SIGMA_FORMS);
  if (seed) settings.seed = seed.number();
  if (sigmaRange) {
    settings.sigmaRange = sigmaRange.range();
    if (!sigmaIn(settings.sigmaRange.lower) || !sigmaIn(settings.sigmaRange.upper))
      sigmaRange.fail(`"sigmaRange" must lie between ${SIGMA_LIMITS.lower} and ${SIGMA_LIMITS.upper}`);
  }
  if (weights) {
    const fields = weights.fields(['measured', 'valid']);
    const measured =
      fields.measured?.number() ?? 1 - (fields.valid?.number() ?? DEFAULT_SEARCH.weights.valid);
    const valid = fields.valid?.number() ?? 1 - measured;
    if (measured < 0 || valid < 0 || Math.abs(measured + valid - 1) > 1e-9)
      weights.fail('the weights must be 0 or more, and add up to 1');
    settings.weights = { measured, valid };
  }
  return settings;
}
