import path from 'node:path';
import { readTrace } from '../../lib/base/events/trace';
import type { Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { describeError, errorKey } from '../../lib/kernel/judge';
import { testConformance, type Conformance } from '../../lib/subjects/graph/binding/conformance';
import type { System } from '../../lib/subjects/graph/binding/runner';
import type { OptionsOf } from '../options/commands';
import { loadProject, type ProjectOptions } from '../project';
import { withPool } from '../subjects';
import type { LoadedModel } from './cover';
import { runScenario } from './run';

/** What a generated scenario is called, so that a fault in it can be traced to the binding. */
const TEST = 'generated test';

export interface ConformOptions
  extends
    Omit<OptionsOf<'conform'>, 'flow' | 'binding'>,
    Pick<ProjectOptions, 'ignore' | 'tolerance' | 'monitor'> {
  /** In place of the one that the binding names. */
  flow?: string | Source;
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** Runs the model's tests on its flow, headless. `subject` serves if the binding names no flow. */
export function conformFlow(
  loaded: LoadedModel,
  options: ConformOptions & { subject?: string },
): Promise<Conformance & { notes: string[] }> {
  const { model, binding } = loaded;
  if (!binding)
    throw new InputError('give --binding FILE, which says what the events and outputs are in the flow');
  const named = binding.flow && path.resolve(path.dirname(binding.name), binding.flow);
  const flow = options.flow ?? (named && path.relative('.', named)) ?? options.subject;
  if (!flow) throw new InputError('name the flow: here as "flow", or with --flow', binding.placeOf([]));
  const { settings, ...project } = loadProject(flow, { ...options, spec: undefined, until: undefined });
  const [notes, warnings] = [new Set<string>(), new Set(loaded.warnings)];
  const errors = new Map<string, string>();

  return withPool(project, async (pool) => {
    const system: System = {
      runAll(scenarios, read) {
        let done = 0;
        return pool.map(scenarios, (text, index) =>
          runScenario(pool, { scenario: { name: TEST, text: text() }, settings }, (run, traceFile) => {
            for (const note of run.notes) notes.add(note);
            for (const warning of run.warnings) warnings.add(warning);
            for (const error of run.errors)
              errors.set(errorKey(error), errors.get(errorKey(error)) ?? describeError(error));
            options.onProgress?.({ done: ++done, total: scenarios.length });
            return read(readTrace(traceFile), index, run.failures[0]?.reason ?? run.unchecked?.[0]);
          }).catch((error: unknown) => {
            throw error instanceof InputError && error.place?.file === TEST
              ? new InputError(error.reason, binding.placeOf(['events']))
              : error;
          }),
        );
      },
    };
    const result = await testConformance(model, binding, system, options);
    return { ...result, notes: [...notes], warnings: [...result.warnings, ...warnings, ...errors.values()] };
  });
}
