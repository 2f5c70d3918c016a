// The situations from which the model's own test cases start.
import { type Model, ownOperations, isOpen, storedIn } from '../../model/elements';
import type { BusinessEvent, Field } from '../requirements';
import { anyValue } from './commands';
import { isModelError, PreparedState } from './prepared-state';
import type { TestModel } from '../test-model';
import { datumOf, refTo, type Writer } from '../wording';

export interface Situation {
  prepared: PreparedState;
  /** Those that the state has been through. */
  events: BusinessEvent[];
  /** What happens next, if the test is of an event and not of the state. */
  next?: BusinessEvent;
  /** The script plays the part of the operation's body, which is how a postcondition can be made to fail. */
  isPlayed?: boolean;
}

const BLANK = { after: [], links: [], refuses: [], expect: [] };

/** The shortest first. What no event creates or calls gets an event that is made up from the model. */
export function situationsOf(
  { paths }: TestModel,
  model: Model,
  writer: Writer,
  warn: (text: string) => void,
): Situation[] {
  const preparedStates = new Map<string, PreparedState | undefined>();
  const prepare = (events: BusinessEvent[]): PreparedState | undefined => {
    const fixture = events.map((event) => writer.command(event));
    const key = fixture.join('\n');
    if (preparedStates.has(key)) return preparedStates.get(key);
    preparedStates.set(key, undefined);
    try {
      preparedStates.set(key, new PreparedState(model, fixture));
    } catch (error) {
      if (!isModelError(error)) throw error;
      warn(
        `the model does not take "${events.at(-1)?.name}", so it gives no cases from there on: ${error.message}`,
      );
    }
    return preparedStates.get(key);
  };

  const states: Situation[] = [];
  const actions: Situation[] = [];
  for (const { before, event } of paths.toSorted((one, other) => one.before.length - other.before.length)) {
    const prepared = prepare(before);
    const after = prepared && prepare([...before, event]);
    if (prepared) actions.push({ prepared, events: before, next: event });
    if (after) states.push({ prepared: after, events: [...before, event] });
    const fresh = after?.broken.filter((name) => !prepared?.broken.includes(name)) ?? [];
    if (fresh.length > 0) warn(`after "${event.name}", the state breaks ${fresh.join(', ')}`);
  }

  const classes = [...model.classes.values()].filter(isOpen);
  const richest = states.at(-1) ?? { prepared: prepare([]) as PreparedState, events: [] };
  const fieldsFor = (
    named: { name: string; type: Parameters<typeof anyValue>[0] }[],
    { system }: PreparedState,
  ): Field[] => named.map(({ name, type }) => ({ name, examples: [datumOf(anyValue(type, system), type)] }));
  const unmade = classes.filter(
    (type) =>
      !type.node.isAbstract &&
      !type.association &&
      !states.some(({ prepared }) => prepared.objects.some((object) => object.type === type)),
  );
  if (unmade.length > 0) {
    warn(`no event creates a ${unmade.map(({ name }) => name).join(' or a ')}, so their values are made up`);
    const made = unmade.map((type): BusinessEvent => {
      const fields = fieldsFor(
        storedIn(type).filter(({ initial }) => !initial),
        richest.prepared,
      );
      return {
        ...BLANK,
        name: `make a ${type.name}`,
        creates: type.name,
        object: `some${type.name}`,
        fields,
      };
    });
    const prepared = prepare([...richest.events, ...made]);
    if (prepared) states.push({ prepared, events: [...richest.events, ...made] });
  }

  const called = new Set(actions.map(({ next }) => next && writer.operationOf(next)));
  for (const operation of classes
    .flatMap(ownOperations)
    .filter((each) => each.visibility === 'public' && !called.has(each))) {
    const fitting = states.flatMap(({ prepared, events }) => {
      const object = prepared.objects.find(
        ({ type }) => isOpen(type) && type.operations.get(operation.name) === operation,
      );
      if (!object) return [];
      const fields = fieldsFor(operation.parameters, prepared);
      const next = {
        ...BLANK,
        name: `call ${operation.name}`,
        className: object.type.name,
        object: refTo(object),
        call: operation.name,
        fields,
      };
      return fields.some(({ examples }) => examples[0] === null) && prepared !== states.at(-1)?.prepared
        ? []
        : { prepared, events, next };
    });
    actions.push(...fitting);
  }
  const played = actions
    .filter(({ next }) => next && writer.operationOf(next)?.post.length)
    .map((situation) => ({ ...situation, isPlayed: true }));
  return [...states, ...actions, ...played];
}
