import { condition, quoted } from '../analysis/conditions/log';
import { CERTAINTY } from '../analysis/inputs/shape';
import { constant, pathOf, withMember } from '../analysis/inputs/values';
import { phrase, replaceable, type Excerpt } from '../analysis/mutations/excerpt';
import { looselyEqual } from '../analysis/operators';
import { valueAt } from '../analysis/terms/properties';
import { primitive } from '../analysis/terms/term';
import { set } from '../model/edits';
import { numberIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { ClueMaker } from '../settings/clues';
import { SettingsMutator, type Choice, type Mutate } from '../settings/mutator';
import { millisecondsIn, noteTime, readValue } from '../settings/typed-values';
import { lacks, oneTopic, watchModes, type Mode } from '../settings/watch';
import { TRANSFORMER, type NodeType } from './node-type';

const DEFAULT_DURATION = 250;
const NOTHING: [string, string] = ['nul', 'nothing'];
const ORIGINAL: [string, string] = ['pay', 'the original message'];
const LATEST: [string, string] = ['payl', 'the latest message'];

function payload(node: FlowNode, mutate: Mutate, key: 'op1' | 'op2'): Excerpt {
  const typeKey = `${key}type`;
  const value = textIn(node[key] || (key === 'op1' ? '1' : '0'));
  const stored = textIn(node[typeKey]) || 'str';
  const settings = mutate('TriggerValue');
  if (stored === 'nul') return settings.choice(typeKey, NOTHING[1], [ORIGINAL]);
  if (stored === 'payl') return settings.choice(typeKey, LATEST[1], [NOTHING, ORIGINAL]);
  if (stored === 'pay')
    return settings.choice(typeKey, ORIGINAL[1], key === 'op1' ? [NOTHING] : [NOTHING, LATEST]);
  // Old nodes have the type `val`, and go by the value.
  const guessed = /^(true|false)$/.test(value) ? 'bool' : value === 'null' ? 'null' : 'str';
  const typed = { value, type: stored === 'val' ? guessed : stored, valuePath: [key], typePath: [typeKey] };
  return replaceable(settings.typed(typed, 'TriggerValueType'), [
    { operator: 'TriggerValue', replacement: NOTHING[1], edits: [set(node, [typeKey], NOTHING[0])] },
  ]);
}

/** A negative duration repeats the first message, and zero waits for a reset. */
function waitLine(node: FlowNode, times: SettingsMutator, duration: number): Excerpt {
  const units = textIn(node.units) || 'ms';
  if (textIn(node.duration).startsWith('$')) return phrase('wait', textIn(node.duration), units);
  if (duration === 0) return phrase('wait', times.choice('duration', 'to be reset', [['1', `1 ${units}`]]));
  const others = [duration * 2, duration / 2].map((other): Choice => [
    String(other),
    String(Math.abs(other)),
  ]);
  return phrase(
    duration < 0 ? 'resend every' : 'wait',
    times.choice('duration', String(Math.abs(duration)), others),
    units,
  );
}

/** The topics whose timers run. */
const timersOf = (node: object): string[] => Object.keys((node as { topics: object }).topics);

const extending: Mode = {
  // A message of the same instant may still be in the node's queue.
  isUnused: (_, { node, time, history }) => history.lastTime !== time && timersOf(node).length === 0,
  distance: (node, { time, history: { lastTime = -Infinity } }) => {
    const wait = millisecondsIn(node.duration, node.units || 'ms');
    return Math.max(0, time - lastTime - wait) + 1;
  },
};

const resetting: Mode = {
  isUnused: (node, { msg }) => !looselyEqual(String(primitive(msg.payload)), node.reset),
};

const RESET_MISSES = {
  text: 'has a timer for each topic, and its reset never carries the topic of the timer that runs',
  cure: 'Give the start and the reset the same topic, or choose a property that they share.',
};

const resetClues: ClueMaker = ({ id, reset = '', bytopic, topic }) => {
  const keys = pathOf(textIn(topic) || 'topic');
  const byPayload = {
    ...condition(id, 'reset', `the reset by ${quoted(textIn(reset))}`, ['payload']),
    isAsText: true as const,
  };
  const stops = {
    ...condition(id, 'stops', 'a reset with the topic of a running timer', keys),
    ifNever: RESET_MISSES,
  };
  return {
    received({ log, msg, node }) {
      const isPayload = reset !== '' && looselyEqual(String(primitive(msg.payload)), reset);
      if (reset !== '') log.compared(byPayload, isPayload, '=', msg.payload, reset);
      const running = bytopic === 'topic' && (isPayload || 'reset' in msg) ? timersOf(node) : [];
      const own = String(primitive(valueAt(msg, keys)) || '_none');
      if (running.length > 0) log.compared(stops, running.includes(own), '=', own, running[0]);
    },
  };
};

export default {
  names: ['trigger'],
  describe: () => 'trigger',
  ...TRANSFORMER,
  mutants(node, mutate) {
    const stored = parseFloat(textIn(node.duration));
    const duration = Number.isNaN(stored) ? DEFAULT_DURATION : stored;
    const waits = duration > 0 || (duration === 0 && Boolean(node.overrideDelay));
    const isExtended = node.extend === true || node.extend === 'true';
    const modes = mutate('TriggerMode');
    const reset: Choice = [node.reset ?? '', `reset on payload ${textIn(node.reset)}`];
    return [
      phrase('first send', payload(node, mutate, 'op1')),
      waitLine(node, mutate('TriggerTime'), duration),
      waits &&
        mutate('TriggerExtend').toggle(
          'extend',
          isExtended,
          [true, 'extend the wait on a new message'],
          [false, 'do not extend the wait'],
        ),
      waits && phrase('then send', payload(node, mutate, 'op2')),
      Boolean(node.overrideDelay) &&
        modes.toggle('overrideDelay', true, [true, 'obey msg.delay'], [false, 'ignore msg.delay']),
      Boolean(node.reset) && modes.toggle('reset', true, reset, ['', 'reset on no payload']),
      mutate('PerTopic').toggle(
        'bytopic',
        (node.bytopic || 'all') !== 'all',
        ['topic', `a timer for each msg.${textIn(node.topic) || 'topic'}`],
        ['all', 'one timer for all messages'],
      ),
    ];
  },
  watch: watchModes({
    extend: extending,
    bytopic: oneTopic('topic'),
    overrideDelay: lacks('delay'),
    reset: resetting,
  }),
  clues: resetClues,
  read(node, msg, context) {
    const { findings } = context;
    noteTime(node.duration ?? DEFAULT_DURATION, node.units || 'ms', context);
    if (node.reset)
      findings.compare('=', findings.member(msg, 'payload'), constant(numberIn(node.reset) ?? node.reset));
    if (node.overrideDelay) findings.expect(findings.member(msg, 'delay'), 1000);
    const topic = pathOf(textIn(node.topic) || 'topic');
    if (node.bytopic === 'topic')
      findings.expect(findings.member(msg, ...topic), 'example', CERTAINTY.guessed);
    for (const key of ['op1', 'op2']) {
      const port = key === 'op2' && Number(node.outputs) === 2 ? 1 : 0;
      const type = textIn(node[`${key}type`]);
      if (type.startsWith('pay')) context.send(port, msg);
      else if (type !== 'nul')
        context.send(port, withMember(msg, ['payload'], readValue(node[key], type, msg, context)));
    }
  },
  wait: (node) => millisecondsIn(node.duration, node.units),
  drawing: { fill: '#e6e0f8', icon: 'trigger' },
} satisfies NodeType;
