// Where a system departs from its model.
import { movesFrom, unfold, type UnfoldedState, type Unfolding } from '../cover/unfold';
import { labelsOf } from '../inputs';
import { describePosition, describeTransition, type Model } from '../model';
import { arcsTo, eventsOf, pathsFromStart } from '../paths';
import { slotOfStep, walk, type Step } from '../walk';
import { expectationOf, meets, type Answer } from './oracle';
import type { Binding } from './read';
import type { Runner } from './runner';

export interface ModelFailure {
  /** The arc or transition, or the illegal event and its state. */
  place: string;
  /** The shortest sequence that was seen to fail there. Its last event is the one that fails. */
  events: string[];
  expected: string;
  /** The lines of the trace that answered, of those that the binding knows. */
  actual: Answer;
  /** Why the run did not end, if it did not. */
  cutShort?: string;
}

/** How many of a sequence's steps the system takes as the model says, before the first that it does not. */
export function stepsInAgreement(binding: Binding, model: Model, steps: Step[], answers: Answer[]): number {
  const first = steps.findIndex(
    (step, index) => !meets(answers[index] ?? [], expectationOf(binding, model, step), binding),
  );
  return first === -1 ? steps.length : first;
}

export function placeOfStep(model: Model, step: Step): string {
  return step.legal
    ? step.taken.map((each) => describeTransition(model, each)).join(', then ')
    : `illegal "${step.event}" ${describePosition(model, step.from)}`;
}

/** Judges sequences by the original model. A test says nothing past its first failure, so what lay there is tried anew. */
export class FailureSearch {
  /** Each by `slotOfStep`. */
  readonly failures = new Map<string, ModelFailure>();
  readonly passed = new Map<string, Step>();
  private readonly planned = new Map<string, Step>();
  private unfolding?: Unfolding;

  constructor(
    private readonly model: Model,
    private readonly binding: Binding,
    private readonly runner: Runner,
  ) {}

  /** What lies only beyond a failure. */
  get untested(): Step[] {
    return [...this.planned]
      .filter(([slot]) => !this.passed.has(slot) && !this.failures.has(slot))
      .map(([, step]) => step);
  }

  async judge(tests: string[][]): Promise<void> {
    const known = this.failures.size;
    await this.runner.run(tests);
    for (const events of tests) this.judgeOne(events);
    if (this.failures.size > known) await this.judge(this.shortcuts());
  }

  private judgeOne(events: string[]): void {
    const { model, binding } = this;
    const steps = walk(model, events);
    const { answers, cutShort } = this.runner.observationOf(events);
    const agreed = stepsInAgreement(binding, model, steps, answers);
    // A run that was cut short fails even if nothing more was expected of it.
    const good = cutShort === undefined ? agreed : Math.min(agreed, steps.length - 1);
    steps.forEach((step, index) => (index < good ? this.passed : this.planned).set(slotOfStep(step), step));
    const step = steps[good];
    if (!step || (this.failures.get(slotOfStep(step))?.events.length ?? Infinity) <= good + 1) return;
    this.failures.set(slotOfStep(step), {
      place: placeOfStep(model, step),
      events: events.slice(0, good + 1),
      expected: expectationOf(binding, model, step).name,
      actual: answers[good] ?? [],
      cutShort,
    });
  }

  /** The shortest way, around all failures, to each step that failed or was not judged. */
  private shortcuts(): string[][] {
    const unfolding = (this.unfolding ??= unfold(this.model));
    const tree = pathsFromStart(unfolding, ({ step }) => !this.failures.has(slotOfStep(step)));
    /** By slot or by state: the nearest situation that has it. */
    const nearest = new Map<string | number, { from: number; label?: string }>();
    for (const from of tree.keys()) {
      const { situation, blocked } = unfolding.states[from] as UnfoldedState;
      if (!nearest.has(situation.state)) nearest.set(situation.state, { from });
      for (const { step, event: label } of [...movesFrom(unfolding, from), ...blocked])
        if (!nearest.has(slotOfStep(step))) nearest.set(slotOfStep(step), { from, label });
    }
    const failed = [...this.planned.values()].filter((step) => this.failures.has(slotOfStep(step)));
    return [...failed, ...this.untested].flatMap((step) => {
      const found = nearest.get(step.legal || step.obstacle !== undefined ? slotOfStep(step) : step.from);
      if (!found) return [];
      return [
        [
          ...eventsOf(arcsTo(tree, found.from)),
          found.label ?? (labelsOf(this.model, step.event)[0] as string),
        ],
      ];
    });
  }
}
