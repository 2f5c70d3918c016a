import type { FlowNode } from '../../model/flow-node';
import { set } from '../../model/edits';
import { textIn, type FlowMap } from '../../model/flow-map';
import { offer, phrase, type Passage } from '../passage';
import { Settings, type Family, type Option } from './choices';
import { typedValue } from './values';

const DEFAULT_DURATION = 250;
const NOTHING: Option = ['nul', 'nothing'];
const ORIGINAL: Option = ['pay', 'the original message'];
const LATEST: Option = ['payl', 'the latest message'];

function payload(node: FlowNode, map: FlowMap, key: 'op1' | 'op2'): Passage {
  const typeKey = `${key}type`;
  const value = textIn(node[key] || (key === 'op1' ? '1' : '0'));
  const stored = textIn(node[typeKey]) || 'str';
  const settings = new Settings(node, 'TriggerValue');
  if (stored === 'nul') return settings.choice(typeKey, NOTHING[1], [ORIGINAL]);
  if (stored === 'payl') return settings.choice(typeKey, LATEST[1], [NOTHING, ORIGINAL]);
  if (stored === 'pay')
    return settings.choice(typeKey, ORIGINAL[1], key === 'op1' ? [NOTHING] : [NOTHING, LATEST]);
  // Old nodes have the type `val`, and go by the value.
  const guessed = /^(true|false)$/.test(value) ? 'bool' : value === 'null' ? 'null' : 'str';
  const typed = { value, type: stored === 'val' ? guessed : stored, valuePath: [key], typePath: [typeKey] };
  return offer(typedValue(node, map, typed, { operator: 'TriggerValue', retype: 'TriggerValueType' }), [
    { operator: 'TriggerValue', replacement: NOTHING[1], edits: [set(node, [typeKey], NOTHING[0])] },
  ]);
}

/** A negative duration repeats the first message, and zero waits for a reset. */
function waitLine(node: FlowNode, duration: number): Passage {
  const times = new Settings(node, 'TriggerTime');
  const units = textIn(node.units) || 'ms';
  if (textIn(node.duration).startsWith('$')) return phrase('wait', textIn(node.duration), units);
  if (duration === 0) return phrase('wait', times.choice('duration', 'to be reset', [['1', `1 ${units}`]]));
  const others = [duration * 2, duration / 2].map((other): Option => [
    String(other),
    String(Math.abs(other)),
  ]);
  return phrase(
    duration < 0 ? 'resend every' : 'wait',
    times.choice('duration', String(Math.abs(duration)), others),
    units,
  );
}

export const triggerLines: Family = (node, map) => {
  const stored = parseFloat(textIn(node.duration));
  const duration = Number.isNaN(stored) ? DEFAULT_DURATION : stored;
  const modes = new Settings(node, 'TriggerMode');
  const lines = [phrase('first send', payload(node, map, 'op1')), waitLine(node, duration)];
  if (duration > 0 || (duration === 0 && node.overrideDelay)) {
    lines.push(
      new Settings(node, 'TriggerExtend').toggle(
        'extend',
        node.extend === true || node.extend === 'true',
        [true, 'extend the wait on a new message'],
        [false, 'do not extend the wait'],
      ),
      phrase('then send', payload(node, map, 'op2')),
    );
  }
  if (node.overrideDelay) {
    lines.push(modes.toggle('overrideDelay', true, [true, 'obey msg.delay'], [false, 'ignore msg.delay']));
  }
  if (node.reset) {
    lines.push(
      modes.toggle(
        'reset',
        true,
        [node.reset, `reset on payload ${textIn(node.reset)}`],
        ['', 'reset on no payload'],
      ),
    );
  }
  const perTopic = new Settings(node, 'PerTopic').toggle(
    'bytopic',
    (node.bytopic || 'all') !== 'all',
    ['topic', `a timer for each msg.${textIn(node.topic) || 'topic'}`],
    ['all', 'one timer for all messages'],
  );
  return [...lines, perTopic];
};
