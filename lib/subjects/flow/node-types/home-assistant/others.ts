// The nodes for times, zones, lists of entities, and sensors of the flow's own.
import { phrase } from '../../analysis/mutations/excerpt';
import { objectsIn, textIn } from '../../model/flow-map';
import { dayLines } from '../../settings/schedules';
import { readValue } from '../../settings/typed-values';
import type { NodeType } from '../node-type';
import { conditionLine, ruleConditions } from './conditions';
import { selectorLines, selectorsIn, selectorsOf } from './entities';
import { readEntityList } from './lookups';
import { outputLines } from './outputs';
import { functionsFor, withOutputs } from './reading';
import { readTime, zoneWays } from './signals';

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

export const OTHERS: NodeType[] = [
  {
    names: ['ha-time'],
    source: { ways: () => [] },
    readAtStart: readTime,
    describe: ({ entityId, property }) =>
      entityId ? `${textIn(entityId)}.${textIn(property) || 'state'}` : 'time',
    mutants(node, mutate) {
      const times = mutate('HomeTime');
      const offset =
        node.offsetType === 'jsonata' ? times.value('offset', 'jsonata') : times.number('offset');
      return [
        ...selectorLines('take the time from', selectorsOf(node), mutate),
        textIn(node.offset) !== '' && phrase('move it by', offset, textIn(node.offsetUnits)),
        ...(node.repeatDaily ? dayLines(node, times, DAYS) : []),
        ...outputLines(node, mutate),
      ];
    },
  },
  {
    names: ['ha-zone'],
    source: { ways: zoneWays },
    describe: () => 'zone',
    mutants(node, mutate) {
      const event = textIn(node.event);
      const others = ['enter', 'leave'].filter((other) => other !== event);
      return [
        ...selectorLines('look at', selectorsOf(node), mutate),
        ...selectorLines('in', selectorsIn(node.zones, ['zones']), mutate),
        phrase('send on', mutate('HomeEvent').choice('event', event.replace('_', ' or '), others)),
      ];
    },
  },
  {
    names: ['ha-get-entities'],
    read: readEntityList,
    describe: () => 'get entities',
    mutants: (node, mutate) => ruleConditions(node).map((rule) => conditionLine(rule, mutate, 'where')),
  },
  {
    names: ['ha-sensor', 'ha-binary-sensor'],
    read(node, msg, context) {
      const functions = functionsFor({}, context);
      readValue(node.state, node.stateType, msg, context, functions);
      for (const { value, valueType } of objectsIn(node.attributes))
        readValue(value, valueType, msg, context, functions);
      context.send(0, withOutputs(node, {}, msg, context));
    },
    describe: ({ type }) => (type === 'ha-sensor' ? 'sensor' : 'binary sensor'),
    mutants: (node, mutate) => [
      textIn(node.state) !== '' && phrase('set the state to', mutate('HomeData').input('state', 'stateType')),
    ],
  },
];
