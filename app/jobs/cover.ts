// Reads a model with its binding, and writes its tests.
import fs from 'node:fs';
import path from 'node:path';
import { readBinding, type Binding } from '../../lib/subjects/graph/binding/read';
import { scriptFor, type ScriptLine } from '../../lib/subjects/graph/binding/script';
import type { ModelTest } from '../../lib/subjects/graph/cover';
import type { Model } from '../../lib/subjects/graph/model';
import { readModel } from '../../lib/subjects/graph/read';
import { isModel } from '../../lib/subjects/graph/read/format';
import { modelScenario } from '../../lib/subjects/graph/run';
import { onFile, readSource, type Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { toJsonLines } from '../../lib/base/input/json';

export interface LoadedModel {
  name: string;
  model: Model;
  binding?: Binding;
  warnings: string[];
}

const sourceOf = (given: string | Source): Source => (typeof given === 'string' ? readSource(given) : given);

/** A folder holds GraphWalker models that shared vertices join. */
function sourcesOf(given: string | Source): [Source, ...Source[]] {
  if (typeof given !== 'string' || !onFile(given, () => fs.statSync(given)).isDirectory())
    return [sourceOf(given)];
  const [first, ...others] = onFile(given, () => fs.readdirSync(given))
    .filter((name) => /\.(json|graphml)$/i.test(name))
    .sort()
    .map((name) => readSource(path.join(given, name)))
    .filter(isModel);
  if (!first) throw new InputError('this folder has no model', { file: given });
  return [first, ...others];
}

export function loadModel(given: string | Source, binding?: string | Source): LoadedModel {
  const { model, warnings } = readModel(...sourcesOf(given));
  return {
    name: typeof given === 'string' ? given : given.name,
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
  const prefix = `${path.basename(path.resolve(loaded.name)).replace(/(\.(esg|machine))?\.\w+$/i, '')}-`;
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
