import type { JsonObject } from '../../../../base/input/json';
import type { FlowNode } from '../../model/flow-node';
import { objectsIn, textIn } from '../../model/flow-map';
import { numberIn } from '../numbers';
import { phrase, type Passage } from '../passage';
import { Settings, type Family, type Option } from './choices';
import { typedValue, type TypedValue } from './values';

/** In seconds. The node refuses more. */
const LONGEST_INTERVAL = 2147483;
const DEFAULT_ONCE_DELAY = 0.1;
const OLD_PROPERTIES: JsonObject[] = [{ p: 'payload' }, { p: 'topic', vt: 'str' }];

/** The payload and the topic are kept on the node, unless their entry in `props` has a value. */
function valueOf(node: FlowNode, property: JsonObject, index: number): TypedValue {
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

/** The same schedule a minute or an hour off, if it names one. */
function shifted(crontab: string): Option[] {
  const fields = crontab.trim().split(/\s+/);
  const minute = fields.length > 5 ? 1 : 0;
  return [minute, minute + 1].flatMap((index): Option[] => {
    const field = fields[index] ?? '';
    if (!/^\d+$/.test(field)) return [];
    const other = fields.with(index, String((Number(field) + 1) % (index === minute ? 60 : 24))).join(' ');
    return [[other, `on the schedule ${other}`]];
  });
}

function timingLines(node: FlowNode): Passage[] {
  const times = new Settings(node, 'InjectTime');
  const lines = [
    times.toggle('once', Boolean(node.once), [true, 'inject at start'], [false, 'do not inject at start']),
  ];
  if (node.once) {
    const withDefault = new Settings(
      { ...node, onceDelay: node.onceDelay || DEFAULT_ONCE_DELAY },
      'InjectTime',
    );
    lines.push(phrase('start after', withDefault.time('onceDelay'), 'seconds'));
  }
  const crontab = textIn(node.crontab);
  if ((numberIn(node.repeat) ?? 0) > 0) {
    lines.push(phrase('repeat every', times.time('repeat', LONGEST_INTERVAL), 'seconds'));
  } else if (crontab) {
    lines.push(
      phrase(
        'repeat',
        times.choice('crontab', `on the schedule ${crontab}`, [['', 'never'], ...shifted(crontab)]),
      ),
    );
  }
  return lines;
}

export const injectLines: Family = (node, map) => {
  const properties = Array.isArray(node.props) ? objectsIn(node.props) : OLD_PROPERTIES;
  const lines = properties.flatMap((property, index) => {
    const typed = valueOf(node, property, index);
    // An empty text and a timestamp are the editor's defaults, which flows seldom read.
    const isDefault = typed.type === 'date' || (typed.type === 'str' && typed.value === '');
    if (!property.p || isDefault) return [];
    const options =
      property.p === 'topic' ? { operator: 'Topic' } : { operator: 'InjectValue', retype: 'InjectValueType' };
    return [phrase(`msg.${textIn(property.p)} =`, typedValue(node, map, typed, options))];
  });
  return [...lines, ...timingLines(node)];
};
