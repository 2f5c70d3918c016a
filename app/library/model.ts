// The library's part for event sequence graphs and Moore machines.
import {
  conformFlow,
  loadModel,
  scenarioOf,
  writeTests,
  type ConformOptions as FlowOptions,
  type LoadedModel,
} from '../jobs/model';
import type { Conformance } from '../../lib/subjects/graph/binding/conformance';
import { testsFor, type CoverOptions as TourOptions, type ModelTest } from '../../lib/subjects/graph/cover';
import { exportModel as exportLoaded, type ModelFormat } from '../../lib/subjects/graph/export';
import type { SpecificationOptions } from '../../lib/subjects/graph/export/specification';
import type { Source } from '../../lib/base/input/files';
import { toSource, type ScenarioEvent, type SubjectInput } from './inputs';

export type { Conformance, MutantVerdict } from '../../lib/subjects/graph/binding/conformance';
export type { ModelFailure } from '../../lib/subjects/graph/binding/failures';
export type { ModelFormat, ModelTest, SpecificationOptions };

/** A file, or what it would hold. */
export type ModelInput = string | object;

export interface CoverOptions extends TourOptions {
  binding?: ModelInput;
  /** A folder for the scenarios. Without it, nothing is written. */
  out?: string;
}

export interface ConformOptions extends Omit<FlowOptions, 'flow'> {
  flow?: SubjectInput;
}

function load(model: ModelInput, binding?: ModelInput): LoadedModel {
  const named = (name: string, given: ModelInput): string | Source =>
    typeof given === 'string' ? given : { name, text: JSON.stringify(given, null, 2) };
  return loadModel(named('model', model), binding === undefined ? undefined : named('binding', binding));
}

/** The shortest tests that take every arc, each with its scenario. */
export function cover(
  model: ModelInput,
  options: CoverOptions = {},
): (ModelTest & { lines: ScenarioEvent[] })[] {
  const loaded = load(model, options.binding);
  const tests = testsFor(loaded.model, options);
  if (options.out !== undefined) writeTests(loaded, tests, options.out);
  return tests.map((test) => ({ ...test, lines: scenarioOf(loaded, test.events) }));
}

export async function conform(
  model: ModelInput,
  binding: ModelInput,
  { flow, ...options }: ConformOptions = {},
): Promise<Conformance> {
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
