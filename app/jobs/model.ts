// Joins a model to the flow that it is tested against, and writes its tests.
import fs from 'node:fs';
import path from 'node:path';
import { readTrace } from '../../lib/base/events/trace';
import {
  testConformance,
  type Conformance,
  type ConformanceOptions,
} from '../../lib/subjects/graph/binding/conformance';
import { readBinding, type Binding } from '../../lib/subjects/graph/binding/read';
import type { System } from '../../lib/subjects/graph/binding/runner';
import { scriptFor, type ScriptLine } from '../../lib/subjects/graph/binding/script';
import type { ModelTest } from '../../lib/subjects/graph/cover';
import type { Model } from '../../lib/subjects/graph/model';
import { readModel } from '../../lib/subjects/graph/read';
import { modelScenario } from '../../lib/subjects/graph/run';
import { onFile, readSource, type Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { toJsonLines } from '../../lib/base/input/json';
import { describeError, errorKey } from '../../lib/kernel/judge';
import { withScratchFolder } from '../../lib/base/input/scratch';
import { withPool } from '../subjects';
import { loadProject, type ProjectOptions } from '../project';

export interface LoadedModel {
  name: string;
  model: Model;
  binding?: Binding;
  warnings: string[];
}

/** What a generated scenario is called, so that a fault in it can be traced to the binding. */
const TEST = 'generated test';

const sourceOf = (given: string | Source): Source => (typeof given === 'string' ? readSource(given) : given);

export function loadModel(given: string | Source, binding?: string | Source): LoadedModel {
  const source = sourceOf(given);
  const { model, warnings } = readModel(source);
  return {
    name: source.name,
    model,
    warnings,
    binding: binding === undefined ? undefined : readBinding(sourceOf(binding), model),
  };
}

/** The lines of a scenario: for the flow if there is a binding, and else for the model. */
export function scenarioOf({ model, binding }: LoadedModel, events: string[]): ScriptLine[] {
  return binding ? scriptFor(binding, events).lines : modelScenario(model, events);
}

/** Writes `MODEL-KIND-N.jsonl`, in place of all earlier files of these kinds. Gives their paths. */
export function writeTests(
  loaded: LoadedModel,
  tests: ModelTest[],
  folder: string,
  kinds = ['cover', 'negative'],
): string[] {
  const prefix = `${path.basename(loaded.name).replace(/(\.(esg|machine))?\.\w+$/i, '')}-`;
  const isOurs = (file: string): boolean =>
    file.startsWith(prefix) &&
    kinds.includes(/^([a-z]+)-\d+\.jsonl$/.exec(file.slice(prefix.length))?.[1] ?? '');
  const texts = tests.map(({ events }) => toJsonLines(scenarioOf(loaded, events)));
  return onFile(folder, () => {
    fs.mkdirSync(folder, { recursive: true });
    for (const file of fs.readdirSync(folder).filter(isOurs)) fs.rmSync(path.join(folder, file));
    return tests.map(({ name }, index) => {
      const file = path.join(folder, `${prefix}${name}.jsonl`);
      fs.writeFileSync(file, texts[index] as string);
      return file;
    });
  });
}

export interface ConformOptions extends ConformanceOptions, Omit<ProjectOptions, 'spec' | 'rules' | 'until'> {
  /** In place of the one that the binding names. */
  flow?: string | Source;
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** Runs the model's tests on its flow, headless. */
export function conformFlow(
  loaded: LoadedModel,
  options: ConformOptions,
): Promise<Conformance & { notes: string[] }> {
  const { model, binding } = loaded;
  if (!binding)
    throw new InputError('give --binding FILE, which says what the events and outputs are in the flow');
  const named = binding.flow && path.resolve(path.dirname(binding.name), binding.flow);
  const flow = options.flow ?? (named && path.relative('.', named));
  if (!flow) throw new InputError('name the flow: here as "flow", or with --flow', binding.placeOf([]));
  const { settings, ...project } = loadProject(flow, { ...options, spec: undefined, until: undefined });
  const [notes, warnings] = [new Set<string>(), new Set(loaded.warnings)];
  const errors = new Map<string, string>();

  return withScratchFolder((folder) =>
    withPool(project, async (pool) => {
      const system: System = {
        runAll(scenarios, read) {
          let done = 0;
          return pool.map(scenarios, async (text, index) => {
            const saveTrace = path.join(folder, `${index}`);
            const run = await pool
              .run({ scenario: { name: TEST, text: text() }, settings, saveTrace })
              .catch((error: unknown) => {
                throw error instanceof InputError && error.place?.file === TEST
                  ? new InputError(error.reason, binding.placeOf(['events']))
                  : error;
              });
            for (const note of run.notes) notes.add(note);
            for (const warning of run.warnings) warnings.add(warning);
            for (const error of run.errors)
              errors.set(errorKey(error), errors.get(errorKey(error)) ?? describeError(error));
            options.onProgress?.({ done: ++done, total: scenarios.length });
            return read(readTrace(saveTrace), index, run.failures[0]?.reason);
          });
        },
      };
      const result = await testConformance(model, binding, system, options);
      return {
        ...result,
        notes: [...notes],
        warnings: [...result.warnings, ...warnings, ...errors.values()],
      };
    }),
  );
}
