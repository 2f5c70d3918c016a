// The library's part for event sequence graphs and Moore machines.
import { conformFlow, type ConformOptions as FlowOptions } from '../jobs/conform';
import { loadModel, scenarioOf, writeTests, type LoadedModel } from '../jobs/cover';
import type { OptionsOf } from '../options/commands';
import type { Conformance } from '../../lib/subjects/graph/binding/conformance';
import { coverOf, type ModelTest } from '../../lib/subjects/graph/cover';
import { exportModel as exportLoaded, type ModelFormat } from '../../lib/subjects/graph/export';
import type { SpecificationOptions } from '../../lib/subjects/graph/export/specification';
import {
  configured,
  toJsonSource,
  toSource,
  type ConfigOption,
  type ScenarioEvent,
  type SubjectInput,
} from './inputs';

export type { Conformance, MutantVerdict } from '../../lib/subjects/graph/binding/conformance';
export type { ModelFailure } from '../../lib/subjects/graph/binding/failures';
export type { ModelFormat, ModelTest, SpecificationOptions };

/** A file, or what it would hold. */
export type ModelInput = string | object;

export interface CoverOptions extends Omit<OptionsOf<'cover'>, 'binding'> {
  binding?: ModelInput;
}

export interface ConformOptions extends Omit<FlowOptions, 'flow'>, ConfigOption {
  flow?: SubjectInput;
}

function load(model: ModelInput, binding?: ModelInput): LoadedModel {
  return loadModel(
    toJsonSource('model', model),
    binding === undefined ? undefined : toJsonSource('binding', binding),
  );
}

/** The shortest tests that take every arc, each with its scenario. `untaken` names any that guards keep them from. */
export function cover(
  model: ModelInput,
  options: CoverOptions = {},
): (ModelTest & { lines: ScenarioEvent[] })[] & { untaken?: string[] } {
  const loaded = load(model, options.binding);
  const { tests, untaken } = coverOf(loaded.model, options);
  if (options.out !== undefined) writeTests(loaded, tests, options.out);
  const scenarios = tests.map((test) => ({ ...test, lines: scenarioOf(loaded, test.events) }));
  return untaken.length === 0 ? scenarios : Object.assign(scenarios, { untaken });
}

export async function conform(
  model: ModelInput,
  binding: ModelInput,
  given: ConformOptions = {},
): Promise<Conformance> {
  const { flow, ...options } = configured('conform', given);
  return conformFlow(load(model, binding), {
    ...options,
    flow: flow === undefined ? undefined : toSource(flow),
  });
}

export function exportModel(
  model: ModelInput,
  format: ModelFormat,
  options: SpecificationOptions & { binding?: ModelInput } = {},
): string {
  return exportLoaded(load(model, options.binding), format, options);
}
