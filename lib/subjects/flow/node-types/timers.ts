// Contributed timers and schedules, each from the package node-red-contrib-<its name>.
import type { JsonObject } from '../../../base/input/json';
import { phrase, type Excerpt } from '../analysis/mutations/excerpt';
import { neighbours } from '../analysis/mutations/replacements';
import { numberIn, objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { Choice, Mutate } from '../settings/mutator';
import {
  clockTime,
  dayLines,
  MINUTES_IN_A_DAY,
  noteSchedule,
  noteTimeOfDay,
  offsetLine,
  shiftedSchedules,
  SHORT_DAYS,
  timeOfDayLines,
} from '../settings/schedules';
import { millisecondsIn, noteTime } from '../settings/typed-values';
import { isWired, sendOnEachOutput, type NodeType } from './node-type';

const unitOf = ({ units }: FlowNode): string => (textIn(units) || 'Second').toLowerCase();

const textLine = (node: FlowNode, mutate: Mutate, words: string, key: string): Excerpt | false =>
  textIn(node[key]) !== '' &&
  phrase(words, mutate(key.endsWith('topic') ? 'Topic' : 'TimerValue').value(key, 'str'));

const stopTimer: NodeType = {
  names: ['stoptimer', 'stoptimer3', 'stoptimer-varidelay'],
  describe: ({ duration, units }) => `${textIn(duration)} ${textIn(units)} Timer`,
  mutants: (node, mutate) => [
    Number(node.duration) > 0 && phrase('wait', mutate('TimerTime').time('duration'), `${unitOf(node)}s`),
    // The node sends true for "false" too.
    isWired(node, 1) &&
      !/^(true|false|)$/.test(textIn(node.payloadval)) &&
      phrase('then send', mutate('TimerValue').input('payloadval', 'payloadtype'), 'on output 2'),
  ],
  read(node, msg, context) {
    noteTime(node.duration, unitOf(node), context);
    context.findings.constants.add('stop');
    sendOnEachOutput(node, msg, context);
  },
  wait: (node) => millisecondsIn(node.duration, unitOf(node)),
};

/** Bigtimer keeps a time as minutes since midnight, or as one of these codes from 5000 on. */
const SUN_EVENTS = [
  'dawn',
  'dusk',
  'solar noon',
  'sunrise',
  'sunset',
  'night',
  'night end',
  'moonrise',
  'moonset',
];
const NEAR_CODES: Record<number, number> = { 5000: 5003, 5003: 5000, 5001: 5004, 5004: 5001 };
const EDITOR_STEP = 15;

function bigTimerTime(code: number): string {
  if (code <= MINUTES_IN_A_DAY) return clockTime(code);
  return SUN_EVENTS[code - 5000] ?? `${code - 10_000} minutes after the start`;
}

function bigTimerPeriod(node: FlowNode, mutate: Mutate, suffix: '' | '2'): (Excerpt | false)[] {
  // An unused period starts when it ends.
  if (textIn(node[`starttime${suffix}`]) === textIn(node[`endtime${suffix}`]) && suffix) return [];
  const times = mutate('TimerTime');
  return ['start', 'end'].flatMap((edge) => {
    const key = `${edge}time${suffix}`;
    const code = numberIn(node[key]);
    if (code === undefined) return [];
    const isFixed = code <= MINUTES_IN_A_DAY;
    const others = isFixed
      ? [EDITOR_STEP, MINUTES_IN_A_DAY - EDITOR_STEP].map((step) => (code + step) % MINUTES_IN_A_DAY)
      : (NEAR_CODES[code] ?? []);
    const choices = [others].flat().map((other): Choice => [String(other), bigTimerTime(other)]);
    const what = `${edge} ${suffix}`.trim();
    return [
      phrase(`${what} at`, times.choice(key, bigTimerTime(code), choices)),
      offsetLine(node, times, `${edge}off${suffix}`, `"${what}"`, isFixed),
    ];
  });
}

const bigTimer: NodeType = {
  names: ['bigtimer'],
  readAtStart(node, { findings }) {
    findings.period(60_000);
    for (const key of ['starttime', 'endtime', 'starttime2', 'endtime2'])
      noteTimeOfDay(bigTimerTime(numberIn(node[key]) ?? 0), findings);
  },
  source: { isScheduler: true },
  ties: { startsItself: true },
  mutants: (node, mutate) =>
    node.suspend
      ? []
      : [
          ...bigTimerPeriod(node, mutate, ''),
          ...bigTimerPeriod(node, mutate, '2'),
          ...dayLines(node, mutate('TimerDay'), SHORT_DAYS),
          isWired(node) && textLine(node, mutate, 'when on, send', 'outpayload1'),
          isWired(node) && textLine(node, mutate, 'when off, send', 'outpayload2'),
          isWired(node) && textLine(node, mutate, 'msg.topic =', 'outtopic'),
        ],
};

const schedex: NodeType = {
  names: ['schedex'],
  readAtStart: ({ ontime, offtime }, { findings }) =>
    [ontime, offtime].forEach((time) => noteTimeOfDay(time, findings)),
  source: { isScheduler: true },
  describe: ({ ontime, offtime }) => `${textIn(ontime)} - ${textIn(offtime)}`,
  ties: { startsItself: true },
  mutants(node, mutate, isFed) {
    // A message can resume it.
    if (node.suspended && !isFed) return [];
    const states = ['on', 'off'].filter((state) => isFed || node[`${state}time`]);
    return [
      ...states.flatMap((state) => [
        ...timeOfDayLines(node, mutate('TimerTime'), state, [`${state}time`, `${state}offset`]),
        textLine(node, mutate, `when ${state}, send`, `${state}payload`),
        textLine(node, mutate, `when ${state}, msg.topic =`, `${state}topic`),
      ]),
      ...dayLines(node, mutate('TimerDay'), SHORT_DAYS),
    ];
  },
};

const timeRangeSwitch: NodeType = {
  names: ['time-range-switch'],
  readAtStart: ({ startTime, endTime }, { findings }) =>
    [startTime, endTime].forEach((time) => noteTimeOfDay(time, findings)),
  describe: ({ startTime, endTime }) => `${textIn(startTime)} - ${textIn(endTime)}`,
  mutants: (node, mutate) =>
    ['start', 'end'].flatMap((edge) =>
      timeOfDayLines(node, mutate('TimerTime'), edge, [`${edge}Time`, `${edge}Offset`]),
    ),
};

function cronPlusTiming(option: JsonObject, index: number, mutate: Mutate): Excerpt | false {
  const times = mutate('TimerTime');
  const kind = textIn(option.expressionType) || 'cron';
  if (kind === 'dates') return false;
  if (kind !== 'cron') {
    const offset = numberIn(option.offset) ?? 0;
    const others = neighbours(offset).map(String);
    return phrase(
      `move schedule ${index + 1} by`,
      times.choice(['options', index, 'offset'], String(offset), others),
      'minutes',
    );
  }
  const expression = textIn(option.expression);
  const slower = expression.replace(/(?<=[*\d]\/)\d+/, (step) => String(2 * Number(step)));
  const others = [...shiftedSchedules(expression), slower];
  return phrase('on the schedule', times.choice(['options', index, 'expression'], expression, others));
}

const cronPlus: NodeType = {
  names: ['cronplus'],
  readAtStart: ({ options }, { findings }) =>
    objectsIn(options).forEach(({ expression }) => noteSchedule(textIn(expression), findings)),
  source: { isScheduler: true },
  describe: () => 'cron-plus',
  ties: { startsItself: true },
  mutants: (node, mutate) =>
    objectsIn(node.options).flatMap((option, index) => [
      cronPlusTiming(option, index, mutate),
      textIn(option.payload) !== '' &&
        !/^(default|date|)$/.test(textIn(option.payloadType)) &&
        phrase('send', mutate('TimerValue').input('payload', 'payloadType', option, ['options', index])),
    ]),
};

export default [stopTimer, bigTimer, schedex, timeRangeSwitch, cronPlus];
