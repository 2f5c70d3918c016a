// Between messages and a model's events, steps and tests.
import { InputError } from '../../../lib/base/input/input-error';
import { copyJson, type Json, type JsonObject } from '../../../lib/base/input/json';
import { coverOf } from '../../../lib/subjects/graph/cover';
import { inputOf, withValue } from '../../../lib/subjects/graph/inputs';
import { arcCount, stateAt, type Model } from '../../../lib/subjects/graph/model';
import { describeRefusal } from '../../../lib/subjects/graph/refusal';
import { allowedIn, emittedBy, mayEnd, variablesIn, walk, type Step } from '../../../lib/subjects/graph/walk';
import type { Message } from '../shared/define-node';
import { MOST_ARCS_FOR_TESTS, MOST_TRIES_FOR_TESTS } from './settings';

/** The properties of a message that the model reads for this event, as JSON that the message no longer shares. */
export function fieldsIn(model: Model, event: string, msg: Message): JsonObject {
  return (model.fields.get(event.normalize()) ?? []).reduce((data, { path }) => {
    const found = path.reduce<unknown>(
      (part, key) => (part as Record<string, unknown> | null | undefined)?.[key],
      msg,
    );
    const value = Buffer.isBuffer(found) ? found.toString() : found;
    return value === undefined ? data : withValue(data, path, JSON.parse(JSON.stringify(value)) as Json);
  }, {});
}

/** What `msg.model` says of a step. */
export function reportOf(model: Model, step: Step, coverage: number): object {
  const { name: state, output } = stateAt(model, step.to);
  return {
    event: step.event,
    from: stateAt(model, step.from).name,
    state,
    output,
    final: mayEnd(model, step.after),
    allowed: allowedIn(model, step.after),
    coverage,
    ...(model.variables.length > 0 && { variables: copyJson(variablesIn(model, step.after)) }),
    ...emittedIn(step),
    ...(!step.legal && { reason: describeRefusal(model, step) }),
  };
}

const emittedIn = (step: Step): { emitted?: string[] } =>
  emittedBy(step).length > 0 ? { emitted: emittedBy(step) } : {};

/** A reset stands before each test, and after the last. */
export function testMessages(
  model: Model,
  negative: boolean,
  warn: (warning: string) => void,
): (Message & { event?: string })[] {
  if (arcCount(model) > MOST_ARCS_FOR_TESTS)
    throw new InputError(
      `the node sends tests for up to ${MOST_ARCS_FOR_TESTS} arcs; use "shakedown cover" for this model`,
    );
  const { tests, untaken } = coverOf(model, { negative, mostTries: MOST_TRIES_FOR_TESTS });
  if (untaken.length > 0) warn(untaken.join('\n'));
  const messages = tests.flatMap(({ name, events }) => [
    { reset: true },
    ...walk(model, events).map((step, index) => ({
      ...structuredClone(inputOf(model, events[index] as string).data),
      event: step.event,
      test: {
        name,
        step: index + 1,
        legal: step.legal,
        output: step.legal ? stateAt(model, step.to).output : undefined,
        ...emittedIn(step),
      },
    })),
  ]);
  return [...messages, { reset: true }];
}
