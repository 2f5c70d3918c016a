// The situations from which the model's own test cases start.
import type { Model } from '../model/elements';
import { ownOperations } from '../model/elements';
import type { BusinessEvent, Field } from './requirements';
import { anyValue, isOpen, storedIn } from './shapes';
import { isModelFault, Stage } from './stage';
import type { TestModel } from './test-model';
import { datumOf, refTo, type Writer } from './wording';

export interface Scene {
  stage: Stage;
  /** Those that the stage has been through. */
  events: BusinessEvent[];
  /** What happens next, if the test is of an event and not of the state. */
  next?: BusinessEvent;
  /** The script plays the part of the operation's body, which is how a postcondition can be made to fail. */
  isPlayed?: boolean;
}

const BLANK = { after: [], links: [], refuses: [], expect: [] };

/** The shortest first. What no event creates or calls gets an event that is made up from the model. */
export function scenesOf(
  { stories }: TestModel,
  model: Model,
  writer: Writer,
  warn: (text: string) => void,
): Scene[] {
  const stages = new Map<string, Stage | undefined>();
  const stageFor = (events: BusinessEvent[]): Stage | undefined => {
    const fixture = events.map((event) => writer.command(event));
    const key = fixture.join('\n');
    if (stages.has(key)) return stages.get(key);
    stages.set(key, undefined);
    try {
      stages.set(key, new Stage(model, fixture));
    } catch (error) {
      if (!isModelFault(error)) throw error;
      warn(
        `the model does not take "${events.at(-1)?.name}", so it gives no cases from there on: ${error.message}`,
      );
    }
    return stages.get(key);
  };

  const states: Scene[] = [];
  const actions: Scene[] = [];
  for (const { before, event } of stories.toSorted((one, other) => one.before.length - other.before.length)) {
    const stage = stageFor(before);
    const after = stage && stageFor([...before, event]);
    if (stage) actions.push({ stage, events: before, next: event });
    if (after) states.push({ stage: after, events: [...before, event] });
    const fresh = after?.broken.filter((name) => !stage?.broken.includes(name)) ?? [];
    if (fresh.length > 0) warn(`after "${event.name}", the state breaks ${fresh.join(', ')}`);
  }

  const classes = [...model.classes.values()].filter(isOpen);
  const richest = states.at(-1) ?? { stage: stageFor([]) as Stage, events: [] };
  const fieldsFor = (
    named: { name: string; type: Parameters<typeof anyValue>[0] }[],
    { world }: Stage,
  ): Field[] => named.map(({ name, type }) => ({ name, examples: [datumOf(anyValue(type, world), type)] }));
  const unmade = classes.filter(
    (type) =>
      !type.node.isAbstract &&
      !type.association &&
      !states.some(({ stage }) => stage.objects.some((object) => object.type === type)),
  );
  if (unmade.length > 0) {
    warn(`no event creates a ${unmade.map(({ name }) => name).join(' or a ')}, so their values are made up`);
    const made = unmade.map((type): BusinessEvent => {
      const fields = fieldsFor(
        storedIn(type).filter(({ initial }) => !initial),
        richest.stage,
      );
      return {
        ...BLANK,
        name: `make a ${type.name}`,
        creates: type.name,
        object: `some${type.name}`,
        fields,
      };
    });
    const stage = stageFor([...richest.events, ...made]);
    if (stage) states.push({ stage, events: [...richest.events, ...made] });
  }

  const called = new Set(actions.map(({ next }) => next && writer.operationOf(next)));
  for (const operation of classes
    .flatMap(ownOperations)
    .filter((each) => each.visibility === 'public' && !called.has(each))) {
    const fitting = states.flatMap(({ stage, events }) => {
      const object = stage.objects.find(
        ({ type }) => isOpen(type) && type.operations.get(operation.name) === operation,
      );
      if (!object) return [];
      const fields = fieldsFor(operation.parameters, stage);
      const next = {
        ...BLANK,
        name: `call ${operation.name}`,
        className: object.type.name,
        object: refTo(object),
        call: operation.name,
        fields,
      };
      return fields.some(({ examples }) => examples[0] === null) && stage !== states.at(-1)?.stage
        ? []
        : { stage, events, next };
    });
    actions.push(...fitting);
  }
  const played = actions
    .filter(({ next }) => next && writer.operationOf(next)?.post.length)
    .map((scene) => ({ ...scene, isPlayed: true }));
  return [...states, ...actions, ...played];
}
