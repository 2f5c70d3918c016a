// What a model does with an event.
import { valueAt, type Json, type JsonObject } from '../../base/input/json';
import { memoizedWeakly } from '../../base/structures/memo';
import { holds } from '../../spec/matching/evaluate';
import type { Bindings } from '../../spec/values/bindings';
import { NoValue, orNoValue } from '../../spec/values/no-value';
import { assign, bind, check, valuesIn } from './expressions/evaluate';
import { inputOf } from './inputs';
import { exitsOf, LIMITS, NO_EVENT, slotOf, stateAt, type Guard, type Model, type Transition } from './model';

/** A state, and the value of each of the model's variables. */
export interface Situation {
  state: number;
  values: readonly Json[];
}

/** One event as a model takes it. An illegal event leaves all as it was. */
export interface Step {
  from: number;
  event: string;
  to: number;
  legal: boolean;
  /** The event's transition, and then those with no event that followed. */
  taken: Transition[];
  after: Situation;
  /** Why a state that has the event did not take it. */
  obstacle?: string;
  /** The obstacle is an expression with no value or an endless loop, and not just a false guard. */
  isFault?: boolean;
}

/** Hears of each guard that is tried. */
export type GuardListener = (transition: Transition, bindings: Bindings) => void;

export const situationKey = ({ state, values }: Situation): string => `${state} ${JSON.stringify(values)}`;

/** Enters the first state, and follows the transitions with no event from there. */
export const startOf = memoizedWeakly((model: Model): Step => {
  const before = { state: 0, values: model.variables.map(({ initial }) => initial) };
  return follow(model, before, NO_EVENT, undefined, bind(model.variables, before.values));
});

export function stepOf(
  model: Model,
  before: Situation,
  written: string,
  data?: Json,
  listener?: GuardListener,
): Step {
  const exits = exitsOf(model, before.state);
  const event = exits.has(written) ? written : written.normalize();
  const choices = event === NO_EVENT ? undefined : exits.get(event);
  if (!choices) return refusal(before, event);
  let bindings = bind(model.variables, before.values);
  for (const { name, path } of model.fields.get(event) ?? []) {
    const value = valueAt(data, path);
    if (value === undefined) return refusal(before, event, `it has no ${path.join('.')}`, true);
    bindings = { name, value, rest: bindings };
  }
  let fault: string | undefined;
  for (const choice of choices) {
    if (choice.guard) listener?.(choice, bindings);
    const result = !choice.guard || check(choice.guard.condition, bindings);
    if (result === true) return follow(model, before, event, choice, bindings, listener);
    if (result) fault ??= failing(choice.guard as Guard, result);
  }
  const guards = choices.map(({ guard }) => `[${guard?.text}]`).join(' or ');
  return refusal(before, event, fault ?? `it needs ${guards}`, fault !== undefined);
}

function follow(
  model: Model,
  before: Situation,
  event: string,
  first: Transition | undefined,
  given: Bindings,
  listener?: GuardListener,
): Step {
  const taken: Transition[] = [];
  let bindings = given;
  function automaticFrom(state: number): Transition | string | undefined {
    for (const choice of exitsOf(model, state).get(NO_EVENT) ?? []) {
      const { guard } = choice;
      if (!guard) return choice;
      listener?.(choice, bindings);
      const result = orNoValue(() => holds(guard.condition, bindings));
      if (result) return result instanceof NoValue ? failing(guard, result) : choice;
    }
    return undefined;
  }
  const limit = LIMITS.stepsWithNoEvent;
  for (let next = first ?? automaticFrom(before.state); next; next = automaticFrom(next.to)) {
    if (typeof next === 'string') return refusal(before, event, next, true);
    if (taken.push(next) > limit + Number(first !== undefined))
      return refusal(before, event, `more transitions with no event follow than the limit of ${limit}`, true);
    const assigned = assign(next.assignments ?? [], bindings);
    if (typeof assigned === 'string') return refusal(before, event, assigned, true);
    bindings = assigned;
  }
  const to = taken.at(-1)?.to ?? before.state;
  const after = { state: to, values: valuesIn(bindings, model.variables) };
  return { from: before.state, event, to, legal: true, taken, after };
}

const failing = (guard: Guard, { text }: NoValue): string => `the guard [${guard.text}] fails, as ${text}`;

function refusal(before: Situation, event: string, obstacle?: string, isFault?: boolean): Step {
  const { state } = before;
  return { from: state, event, to: state, legal: false, taken: [], after: before, obstacle, isFault };
}

/** Takes one input of a test. */
export function stepOn(model: Model, before: Situation, label: string, listener?: GuardListener): Step {
  const { event, data } = inputOf(model, label);
  return stepOf(model, before, event, data, listener);
}

export function walk(model: Model, labels: readonly string[]): Step[] {
  let last = startOf(model);
  return labels.map((label) => (last = stepOn(model, last.after, label)));
}

export function mayEnd(model: Model, { state, values }: Situation): boolean {
  const { final, finalIf } = stateAt(model, state);
  return final && (!finalIf || check(finalIf.condition, bind(model.variables, values)) === true);
}

/** The events that may come next. One with fields is listed whatever its guards say, as they depend on its values. */
export const allowedIn = (model: Model, situation: Situation): string[] =>
  [...exitsOf(model, situation.state).keys()].filter(
    (event) => !model.guarded || model.fields.has(event) || stepOf(model, situation, event).legal,
  );

export const emittedBy = ({ taken }: Pick<Step, 'taken'>): string[] =>
  taken.flatMap(({ emits = [] }) => emits);

export const variablesIn = ({ variables }: Model, { values }: Situation): JsonObject =>
  Object.fromEntries(variables.map(({ name }, index) => [name, values[index] ?? null]));

/** Stands for all steps that take the same transitions, or that the same state refuses for the same event. */
export function slotOfStep({ from, event, taken, legal, obstacle }: Step): string {
  return legal
    ? taken.map(slotOf).join('\n')
    : slotOf({ from, event, rank: obstacle === undefined ? 0 : -1 });
}
