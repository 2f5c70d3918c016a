import { longDigest } from '../../base/structures/digests';
import { OrderedComparison } from '../../kernel/comparison/ordered';
import type { CoverageGoal, Subject, SubjectDescription } from '../../kernel/subject';
import { testsFor } from './cover';
import { drawModel } from './export/drawing';
import {
  describeFinish,
  describeTransition,
  finishingNodes,
  finishPoint,
  slotOf,
  transitionsOf,
  WORDS,
  type Model,
  type Transition,
} from './model';
import { inputOf, labelsOf } from './inputs';
import { listModelMutants } from './mutants';
import { applied, type Change } from './mutants/changes';
import { DEFAULT_SAMPLE, isSampled, upperBoundOf, type Sampling } from './mutants/sample';
import { eventsOnFrom, pathsToFinal } from './paths';
import { readModel } from './read';
import { modelScenario, runModel } from './run';

/** Throws an InputError if the model is faulty. */
export function openModel({ source, options }: SubjectDescription<Sampling>): Subject {
  const { model, warnings } = readModel(source);
  const sampled = isSampled(model, options)
    ? [
        `the model has up to ${upperBoundOf(model)} mutants, so at most ${options.sample ?? DEFAULT_SAMPLE} are drawn; --sample sets how many`,
      ]
    : [];
  return {
    mutants: () => ({ ...listModelMutants(model, source.name, options), notes: sampled }),
    run(run, observer) {
      const outcome = runModel(
        run.mutant ? applied(model, run.mutant.change as Change) : model,
        run,
        observer,
      );
      const footprint = { woken: [], entangled: false };
      return Promise.resolve({ ...outcome, footprint, warnings: [...warnings, ...outcome.warnings] });
    },
    compare: (expected, settings) => new OrderedComparison(expected, settings),
    capabilities: {
      coverageGoals: () => goalsOf(model),
      starter: () => ({ lines: modelScenario(model, shortTest(model)), undecidedTypes: [] }),
      dependencies: () => ({
        platform: '',
        parts: [{ name: 'model', place: source.name, digest: longDigest([source.text]) }],
      }),
      hints: () => ({
        inputs: model.events.map((channel) => ({
          channel,
          example: inputOf(model, labelsOf(model, channel)[0] ?? channel).data ?? {},
        })),
        conditions: [],
        constants: [...model.fields.values()].flat().flatMap(({ examples }) => examples),
        durations: [],
        counts: [],
      }),
      drawing: () => ({ sheets: [drawModel(model, source.name) ?? []].flat(), icons: {} }),
    },
  };
}

function shortTest(model: Model): string[] {
  if (model.guarded) return testsFor(model)[0]?.events ?? [];
  const [{ event, to }] = transitionsOf(model) as [Transition];
  return [event, ...eventsOnFrom(pathsToFinal(model), to)];
}

function goalsOf(model: Model): CoverageGoal[] {
  const kind = `${WORDS[model.kind].transition}s`;
  return [
    ...transitionsOf(model).map((step) => ({
      kind,
      place: describeTransition(model, step),
      reachedBy: [slotOf(step)],
    })),
    ...finishingNodes(model).map((state) => ({
      kind,
      place: describeFinish(model, state),
      reachedBy: [finishPoint(state)],
    })),
  ];
}
