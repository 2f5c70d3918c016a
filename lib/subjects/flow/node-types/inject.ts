import type { JsonObject } from '../../../base/input/json';
import type { HintContext } from '../analysis/inputs/context';
import { object, pathOf, withMember, type Value } from '../analysis/inputs/values';
import { phrase, type Excerpt } from '../analysis/mutations/excerpt';
import { numberIn, objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { eventForm } from '../settings/inputs';
import { SettingsMutator, type Choice } from '../settings/mutator';
import { noteSchedule, shiftedSchedules } from '../settings/schedules';
import { millisecondsIn, readValue, type StoredValue } from '../settings/typed-values';
import { asLabel, type NodeType } from './node-type';

/** In seconds. The node refuses more. */
const LONGEST_INTERVAL = 2147483;
const DEFAULT_ONCE_DELAY = 0.1;
const OLD_PROPERTIES: JsonObject[] = [{ p: 'payload' }, { p: 'topic', vt: 'str' }];

/** The payload and the topic are kept on the node, unless their entry in `props` has a value. */
function valueOf(node: FlowNode, property: JsonObject, index: number): StoredValue {
  if (property.p === 'payload' && !('v' in property)) {
    const type = textIn(node.payloadType).replace(/^(string|none|)$/, 'str');
    return { value: textIn(node.payload), type, valuePath: ['payload'], typePath: ['payloadType'] };
  }
  if (property.p === 'topic' && property.vt === 'str' && !('v' in property)) {
    return { value: textIn(node.topic), type: 'str', valuePath: ['topic'] };
  }
  const type = textIn(property.vt) || 'str';
  return {
    value: textIn(property.v),
    type,
    valuePath: ['props', index, 'v'],
    typePath: ['props', index, 'vt'],
  };
}

function timingLines(node: FlowNode, times: SettingsMutator): (Excerpt | false)[] {
  const crontab = textIn(node.crontab);
  const repeats = (numberIn(node.repeat) ?? 0) > 0;
  const schedule = times.choice('crontab', `on the schedule ${crontab}`, [
    ['', 'never'],
    ...shiftedSchedules(crontab).map((other): Choice => [other, `on the schedule ${other}`]),
  ]);
  const delay = times.time('onceDelay', { stored: node.onceDelay || DEFAULT_ONCE_DELAY });
  return [
    times.toggle('once', node.once, [true, 'inject at start'], [false, 'do not inject at start']),
    Boolean(node.once) && phrase('start after', delay, 'seconds'),
    repeats && phrase('repeat every', times.time('repeat', { longest: LONGEST_INTERVAL }), 'seconds'),
    !repeats && crontab !== '' && phrase('repeat', schedule),
  ];
}

const propertiesOf = ({ props }: FlowNode): JsonObject[] =>
  Array.isArray(props) ? objectsIn(props) : OLD_PROPERTIES;

export default {
  names: ['inject'],
  ties: { selfContained: true, startsItself: true },
  mutants(node, mutate) {
    const lines = propertiesOf(node).flatMap((property, index) => {
      const typed = valueOf(node, property, index);
      // An empty text and a timestamp are the editor's defaults, which flows seldom read.
      const isDefault = typed.type === 'date' || (typed.type === 'str' && typed.value === '');
      if (!property.p || isDefault) return [];
      const value =
        property.p === 'topic'
          ? mutate('Topic').typed(typed)
          : mutate('InjectValue').typed(typed, 'InjectValueType');
      return phrase(`msg.${textIn(property.p)} =`, value);
    });
    return [...lines, ...timingLines(node, mutate('InjectTime'))];
  },
  source: {
    ways(node, { findings }) {
      findings.period(millisecondsIn(node.repeat, 's'));
      noteSchedule(textIn(node.crontab), findings);
      const send = (_: Value, context: HintContext): void => {
        const injected = propertiesOf(node).reduce((msg, property, index) => {
          const { value, type } = valueOf(node, property, index);
          return withMember(msg, pathOf(textIn(property.p)), readValue(value, type, msg, context));
        }, object([]));
        context.send(0, injected);
      };
      return [{ form: eventForm(node, { usual: {}, slots: [] }), send }];
    },
    whenPressed: ['InjectValue', 'InjectValueType', 'Topic', 'JSONata'],
  },
  drawing: {
    fill: '#a6bbcf',
    icon: 'inject',
    hasInput: false,
    label: (node) => (node.payloadType === 'date' ? 'timestamp' : asLabel(node.payload)),
  },
} satisfies NodeType;
