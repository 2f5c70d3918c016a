// CoSTest's process, from a requirements model to concrete test cases.
import { distinctNames, slug } from '../../../search/improve/names';
import type { Model } from '../model/elements';
import { ConditionSearch } from './search';
import { classCases, effectCases } from './effect-cases';
import { requiredCases } from './required-cases';
import type { Requirements } from './requirements';
import { situationsOf } from './situations';
import { structureCases } from './structure-cases';
import { scriptOf, type TestCase } from './test-case';
import { testModelOf, type TestModel } from './test-model';
import { Writer } from './wording';

export interface DerivedCase extends Pick<TestCase, 'kind' | 'source' | 'isNegative'> {
  /** Fit for a file. */
  name: string;
  script: string;
}

export interface Derivation {
  /** Each event with those that it follows. An inner list holds alternatives. */
  testModel: { event: string; after: string[][]; fields: string[] }[];
  /** The events of each. */
  scenarios: string[][];
  cases: DerivedCase[];
  /** The outcomes of the model's conditions for which no case was found. */
  unmet: string[];
  warnings: string[];
}

export interface DeriveSettings {
  /** Gives the types of fields, and cases of its own. */
  model?: Model;
  /** Only the cases that expect no refusal. */
  partial?: boolean;
  /** Leaves out the cases that take their expected outcome from the model. */
  requirementsOnly?: boolean;
}

export function deriveCases(
  requirements: Requirements,
  { model, partial, requirementsOnly }: DeriveSettings = {},
): Derivation {
  const testModel = testModelOf(requirements);
  const writer = new Writer(requirements, model);
  const warnings = [...testModel.warnings];
  const own =
    model && !requirementsOnly
      ? modelCases(model, requirements, testModel, writer, warnings)
      : { cases: [], unmet: [] };
  const all = [...requiredCases(testModel, writer), ...own.cases].filter(
    ({ isNegative }) => !(partial && isNegative),
  );
  const distinct = distinctNames();
  return {
    testModel: requirements.events.map(({ name, after, fields }) => ({
      event: name,
      after: after.map((choice) => choice.map((other) => other.name)),
      fields: fields.map((field) => field.name),
    })),
    scenarios: testModel.scenarios.map(({ before, event }) => [...before, event].map(({ name }) => name)),
    cases: withoutRepeats(all).map((each) => {
      const { kind, source, isNegative } = each;
      return {
        name: distinct(slug(each.title.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '))),
        kind,
        source,
        isNegative,
        script: scriptOf(each),
      };
    }),
    unmet: own.unmet,
    warnings,
  };
}

function modelCases(
  model: Model,
  { events }: Requirements,
  testModel: TestModel,
  writer: Writer,
  warnings: string[],
): { cases: TestCase[]; unmet: string[] } {
  const situations = situationsOf(testModel, model, writer, (text) => warnings.push(text));
  const unique = new Set(
    events.flatMap(({ fields }) =>
      fields.filter((field) => field.unique).map(({ name }) => name.replace(/.*\./, '')),
    ),
  );
  const search = new ConditionSearch(model, writer, situations, unique);
  const cases = [
    ...classCases(model, situations),
    ...effectCases(situations, writer),
    ...structureCases(model, situations, unique),
    ...search.cases(),
  ];
  return { cases, unmet: search.unmet() };
}

function withoutRepeats(cases: TestCase[]): TestCase[] {
  const seen = new Set<string>();
  return cases.filter(({ fixture, test }) => seen.size < seen.add([...fixture, '', ...test].join('\n')).size);
}
