// node-red-contrib-home-assistant-websocket, in each version that its nodes were saved in.
import type { HintContext } from '../../analysis/inputs/context';
import { readEntity } from '../../analysis/inputs/entity';
import * as values from '../../analysis/inputs/values';
import { object, type Value } from '../../analysis/inputs/values';
import { phrase, type Excerpt } from '../../analysis/mutations/excerpt';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { Mutate } from '../../settings/mutator';
import { millisecondsIn, noteTime } from '../../settings/typed-values';
import { isWired, type NodeType } from '../node-type';
import { ACTIONS } from './actions';
import {
  awaitedConditions,
  conditionLine,
  operatorOf,
  stateConditions,
  stateDoubts,
  testOf,
  triggerConditions,
  type Condition,
} from './conditions';
import { keyIn, OTHER_NAME, selectorLines, selectorsIn, selectorsOf } from './entities';
import { LOOKUPS } from './lookups';
import { OTHERS } from './others';
import { outputLines } from './outputs';
import { changesOf, dataOf, entitiesOf, withOutputs } from './reading';
import { eventWays, SIGNALS } from './signals';

/** A length of time, by the key of its amount. Its type and unit are in keys that begin like `prefix`. */
interface Duration {
  words: string;
  key: string;
  prefix: string;
  usualUnits: string;
}

const FOR: Duration = { words: 'for', key: 'for', prefix: 'for', usualUnits: 'minutes' };
const TIMEOUT: Duration = {
  words: 'give up after',
  key: 'timeout',
  prefix: 'timeout',
  usualUnits: 'seconds',
};

const unitsOf = (node: FlowNode, { prefix, usualUnits }: Duration): string =>
  textIn(node[`${prefix}Units`]) || usualUnits;
/** Zero switches it off. */
const isSet = (node: FlowNode, { key }: Duration): boolean => Number(textIn(node[key])) !== 0;

function durationLine(node: FlowNode, duration: Duration, mutate: Mutate): Excerpt {
  const { words, key, prefix } = duration;
  const times = mutate('HomeTime');
  const isNumber = (node[`${prefix}Type`] || 'num') === 'num';
  return phrase(
    words,
    isNumber ? times.time(key) : times.input(key, `${prefix}Type`),
    unitsOf(node, duration),
  );
}

/** Only an option that is on gets a mutant. Many of the others could change nothing. */
function optionLine(
  node: FlowNode,
  mutate: Mutate,
  words: string,
  ...keys: [string, ...string[]]
): Excerpt | false {
  const key = keyIn(node, ...keys);
  return node[key] === true && mutate('HomeOption').checkbox(key, words);
}

const atStartLine = (node: FlowNode, mutate: Mutate): Excerpt | false =>
  optionLine(node, mutate, 'send at the start', 'outputInitially', 'outputinitially');

interface StateNode {
  /** What the canvas writes before the entities, or in their place. */
  label: string;
  /** It sends when an entity changes. The others look when a message comes. */
  isTrigger?: true;
  conditions: (node: FlowNode) => Condition[];
  duration?: (node: FlowNode) => Duration | false;
  others?: (node: FlowNode, mutate: Mutate) => (Excerpt | false)[];
}

/** A node that looks at the states of entities. */
function stateNode(name: string, { label, isTrigger, conditions, duration, others }: StateNode): NodeType {
  const durationsOf = (node: FlowNode): Duration[] =>
    [duration?.(node) || []].flat().filter((each) => isSet(node, each));
  const send = (node: FlowNode, entity: Value, received: Value, context: HintContext): void => {
    const { findings } = context;
    for (const each of durationsOf(node)) noteTime(node[each.key], unitsOf(node, each), context);
    if (name === 'poll-state') findings.period(millisecondsIn(node.updateInterval, node.updateIntervalUnits));
    const data = dataOf(entity);
    const { entityState: payload = [], eventData = [], triggerId: topic = [] } = data;
    const msg =
      name === 'trigger-state'
        ? object(Object.entries({ payload, topic, data: eventData }))
        : withOutputs(node, data, received, context);
    const isOld = ({ property }: Condition): number => Number(property.startsWith('old_state'));
    let all = values.decided(true);
    for (const condition of conditions(node).toSorted((one, other) => isOld(one) - isOld(other))) {
      const test = testOf(condition, entity, received, context);
      if (!/^custom/.test(String(condition.path[0]))) all = values.bothOf(all, test);
    }
    node.wires?.forEach((_, port) =>
      findings.onBranch([...([all.yes, all.no][port] ?? []), []], () => (context.send(port, msg), [])),
    );
  };
  return {
    names: [name],
    describe: (node) =>
      label.endsWith(':')
        ? `${label} ${selectorsOf(node)
            .map(({ text }) => text)
            .join()}`
        : label,
    mutants: (node, mutate) => [
      ...selectorLines('look at', selectorsOf(node), mutate),
      ...conditions(node).map((condition) => conditionLine(condition, mutate)),
      ...durationsOf(node).map((each) => durationLine(node, each, mutate)),
      ...(others?.(node, mutate) ?? []),
      ...outputLines(node, mutate),
    ],
    doubts: (node) => conditions(node).flatMap((condition) => stateDoubts(node, condition)),
    source: {
      ways: (node, context) =>
        changesOf(isTrigger ? entitiesOf(node, [], context) : [], (entity, inner) =>
          send(node, entity, object([]), inner),
        ),
    },
    read(node, msg, context) {
      if (isTrigger) return;
      const payload = node.blockInputOverrides ? [] : values.memberOf(msg, 'payload');
      const asked = ['entityId', 'entity_id'].flatMap((key) => values.textsOf(values.memberOf(payload, key)));
      const entities = [...entitiesOf(node, msg, context), ...asked].map((id) => readEntity(id, context));
      send(node, values.either(...entities), msg, context);
    },
  };
}

function stateChangedOptions(node: FlowNode, mutate: Mutate): (Excerpt | false)[] {
  // While it waits "for" a time, the node reacts only to another state.
  const isImmediate = !isSet(node, FOR);
  const [condition] = stateConditions(node);
  const sendsAnyState = !condition || operatorOf(condition) === 'is_not' || isWired(node, 1);
  return [
    isImmediate &&
      optionLine(
        node,
        mutate,
        'ignore changes of attributes',
        'outputOnlyOnStateChange',
        'output_only_on_state_change',
      ),
    isImmediate && atStartLine(node, mutate),
    ...(node.version ? ['Unknown', 'Unavailable'] : []).flatMap((state) => [
      optionLine(node, mutate, `ignore a change from ${state.toLowerCase()}`, `ignorePrevState${state}`),
      sendsAnyState &&
        optionLine(node, mutate, `ignore a change to ${state.toLowerCase()}`, `ignoreCurrentState${state}`),
    ]),
  ];
}

function constraintTargets(node: FlowNode, mutate: Mutate): Excerpt[] {
  const selectors = objectsIn(node.constraints).flatMap(({ targetType, targetValue }, index) =>
    targetType === 'entity_id' ? selectorsIn(targetValue, ['constraints', index, 'targetValue']) : [],
  );
  return selectorLines('also look at', selectors, mutate);
}

const eventKey = (node: FlowNode): string => keyIn(node, 'eventType', 'event_type');

export default [
  ...ACTIONS,
  ...OTHERS,
  ...SIGNALS,
  ...LOOKUPS,
  stateNode('server-state-changed', {
    label: 'state_changed:',
    isTrigger: true,
    conditions: stateConditions,
    duration: () => FOR,
    others: stateChangedOptions,
  }),
  stateNode('api-current-state', {
    label: 'current_state:',
    conditions: stateConditions,
    // It has had "for" since version 3, and only with these operators.
    duration: (node) =>
      Number(node.version) >= 3 &&
      stateConditions(node).some((each) => /^is|include/.test(operatorOf(each))) &&
      FOR,
  }),
  stateNode('poll-state', {
    label: 'poll state:',
    isTrigger: true,
    conditions: stateConditions,
    duration: (node) => ({
      words: 'poll every',
      key: keyIn(node, 'updateInterval', 'updateinterval'),
      prefix: 'updateInterval',
      usualUnits: 'seconds',
    }),
    others: (node, mutate) => [
      atStartLine(node, mutate),
      optionLine(node, mutate, 'send at each change', 'outputOnChanged', 'outputonchanged'),
    ],
  }),
  stateNode('ha-wait-until', {
    label: 'wait until',
    conditions: awaitedConditions,
    duration: () => TIMEOUT,
    others: (node, mutate) => [
      selectorsOf(node)
        .map(({ kind }) => kind)
        .join() === 'entity' &&
        optionLine(node, mutate, 'check the current state first', 'checkCurrentState'),
    ],
  }),
  {
    ...stateNode('trigger-state', {
      label: 'trigger-state:',
      isTrigger: true,
      conditions: triggerConditions,
      others: (node, mutate) => [...constraintTargets(node, mutate), atStartLine(node, mutate)],
    }),
    // It may have an input, to be switched on and off.
    ties: { startsItself: true },
  },
  {
    names: ['server-events'],
    source: { ways: eventWays },
    describe: (node) => `events: ${textIn(node[eventKey(node)]) || 'all'}`,
    mutants(node, mutate) {
      const [events, key] = [mutate('HomeEvent'), eventKey(node)];
      return [
        textIn(node[key]) !== '' && phrase('listen for', events.choice(key, textIn(node[key]), [OTHER_NAME])),
        textIn(node.eventData) !== '' && phrase('with', events.value('eventData', 'json')),
        ...outputLines(node, mutate),
      ];
    },
  },
] satisfies NodeType[];
