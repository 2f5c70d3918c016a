import { longDigest } from '../../base/structures/digests';
import { OrderedComparison } from '../../kernel/comparison/ordered';
import { spliced } from '../../base/text/splice';
import type { Subject, SubjectDescription } from '../../kernel/subject';
import { drawModel } from './drawing';
import { hintsFor, starterFor } from './hints';
import { loadModel } from './model';
import type { Model } from './model/elements';
import { listMutants } from './mutants';
import { Watcher } from './mutants/watch';
import { coverageGoals } from './run/coverage';
import { ScenarioRun } from './run/scenario-run';

/** A mutant runs on one scenario after another, and a few mutants are under way at once. */
const MUTANTS_KEPT = 16;

/** Throws an InputError if the model is faulty. */
export function openClasses({ source }: SubjectDescription): Subject {
  const model = loadModel(source);
  let watcher: Watcher | undefined;
  const loaded = new Map<string, Model>();

  function modelOf(text: string): Model {
    const found = loaded.get(text) ?? loadModel({ ...source, text });
    loaded.delete(text);
    loaded.set(text, found);
    if (loaded.size > MUTANTS_KEPT) loaded.delete(loaded.keys().next().value as string);
    return found;
  }

  return {
    mutants: () => listMutants(model),
    run: async (job, observer) =>
      new ScenarioRun(job.mutant ? modelOf(spliced(source.text, job.mutant)) : model, job, observer).play(),
    compare: (expected, settings) => new OrderedComparison(expected, settings),
    capabilities: {
      watch: (ids) => async (job, observer) => {
        const watch = (watcher ??= new Watcher(model)).watch(ids);
        return { ...new ScenarioRun(model, job, observer, watch).play(), watchResults: watch.watchResults };
      },
      placeOfChannel: (channel) => `${model.name} › ${channel}`,
      coverageGoals: () => coverageGoals(model),
      starter: () => starterFor(model),
      hints: () => hintsFor(model),
      drawing: () => drawModel(model),
      // Any constraint can bear on any object, so the model is one part.
      dependencies: () => ({
        platform: '',
        parts: [{ name: model.name, digest: longDigest([source.text]), place: source.name }],
      }),
    },
  };
}
