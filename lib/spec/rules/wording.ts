// A violation of a rule, told in the words of that rule and not of its expansion.
import type { Json } from '../../base/input/json';
import { clip } from '../../base/text/clip';
import { eitherOf } from '../../base/text/words';
import { formatDuration } from '../../base/time/duration';
import { valueAt, type Path } from '../compile/shapes';
import type { Violation } from '../contract';
import { CANNOT_JUDGE } from '../engine/explain';
import { headingOf } from '../../base/events/heading';
import { excerpt } from '../report';
import { DEVICE } from '../templates/selector';
import { equal } from '../values/bindings';
import type { RuleOutline } from './outline';
import { settingsOf, type EventSettings, type RuleSettings } from './settings';

const NAME_LENGTH = 160;
const DEVICE_LENGTH = 400;

interface Words {
  cause: string;
  expected: string[];
}

/** How the reason of each violation of a rule begins. */
export const openingOf = (title: string): string => `the rule "${title}" is broken: `;

export function inRuleWords(rule: RuleOutline, violation: Violation): Violation {
  const { kind, event = null, reason, variables } = violation;
  const settings = settingsOf(rule);
  const deviceIn = (seen: Json): Json | undefined =>
    firstAt(seen, settings.events.find((events) => events.fits(seen))?.devicePaths ?? []);
  const device = kind === 'deadline' ? variables[DEVICE] : shortened(deviceIn(event));
  const isUnjudged = reason.startsWith(CANNOT_JUDGE);
  const words = isUnjudged
    ? undefined
    : kind === 'deadline'
      ? missWords(rule, settings, violation, device)
      : refusalWords(rule, settings, event, device);
  const isOwn = ({ event: seen }: Violation['history'][number]): boolean => {
    const other = shortened(deviceIn(seen));
    if (device !== undefined) return other === undefined || equal(other, device);
    return rule.type !== 'range' || headingOf(seen).topic === headingOf(event).topic;
  };
  const first = settings.events[0] as EventSettings;
  const topic = violation.topic ?? (kind === 'deadline' ? topicOf(first, device) : undefined);
  const { line, column } = (rule.expressions.at(-2) as RuleOutline['expressions'][number]).at;
  return {
    ...violation,
    reason: isUnjudged
      ? `the rule "${rule.title}" ${reason}`
      : openingOf(rule.title) + (words?.cause ?? reason),
    expected: words?.expected ?? violation.expected,
    rule: { line, column, text: '', ...violation.rule, name: rule.title },
    history: violation.history.filter(isOwn),
    ...(device !== undefined && { device }),
    ...(topic !== undefined && !/[+#]/.test(topic) && { topic }),
  };
}

function missWords(
  { type, expressions }: RuleOutline,
  { events }: RuleSettings,
  { rule: place }: Violation,
  device: Json | undefined,
): Words | undefined {
  const within = expressions.find(
    ({ kind, at }) => kind === 'within' && at.line === place?.line && at.column === place.column,
  );
  if (within?.kind !== 'within') return undefined;
  const time = formatDuration(within.milliseconds);
  const [first = '', second = ''] = events.map((each) => nameOf(each, device));
  const which = deviceWords(events, device);
  return type === 'heartbeat'
    ? { cause: `${first} was silent for more than ${time}${which}`, expected: [first] }
    : { cause: `${second} did not follow ${first} within ${time}${which}`, expected: [second] };
}

function refusalWords(
  { type }: RuleOutline,
  { events, range, rate }: RuleSettings,
  event: Json,
  device: Json | undefined,
): Words | undefined {
  const { name, topic } = headingOf(event);
  const own = events.find((each) => each.fits(event));
  if (!own) return undefined;
  const which = deviceWords(events, device);
  const subject = clip((range ? (topic ?? name) : undefined) ?? nameOf(own, device), NAME_LENGTH);
  if (range) {
    const { cause, expected } = rangeWords(range, event, subject);
    return { cause: cause + which, expected };
  }
  if (device === undefined && own.devicePaths.length > 0) {
    const field = fieldOf(own.devicePaths);
    return { cause: `${subject} came with no ${field}, which names its device`, expected: [] };
  }
  if (rate) {
    const often = rate.max === 1 ? 'once' : `${rate.max} times`;
    return {
      cause: `${subject} came more than ${often} in ${formatDuration(rate.within)}${which}`,
      expected: [],
    };
  }
  if (type !== 'order' || !events[1]?.fits(event)) return undefined;
  const [before = '', never = '', until] = events.map((each) => nameOf(each, device));
  const cause = until
    ? `${never} came with no ${before} since the last ${until}`
    : `${never} came before ${before}`;
  return { cause: cause + which, expected: [before] };
}

function rangeWords(
  { min, max, paths }: NonNullable<RuleSettings['range']>,
  event: Json,
  subject: string,
): Words {
  const bounds =
    min === undefined ? `at most ${max}` : max === undefined ? `at least ${min}` : `from ${min} to ${max}`;
  const [field, value] = [fieldOf(paths), firstAt(event, paths)];
  const expected = [`a number ${min !== undefined && max !== undefined ? '' : 'of '}${bounds}`];
  if (value === undefined) return { cause: `${subject} has no ${field}, which must be ${bounds}`, expected };
  const isNumber = typeof value === 'number' || (typeof value === 'string' && /^\s*-?[\d.]+\s*$/.test(value));
  const owner = field === 'payload' ? subject : `${field} of ${subject}`;
  return { cause: `${owner} is ${excerpt(value)}, but must be ${isNumber ? bounds : expected[0]}`, expected };
}

/** The events of one setting, with the device in their topic if it has a place there. */
function nameOf(events: EventSettings, device: Json | undefined): string {
  const topic = topicOf(events, device);
  const names = eitherOf(events.names);
  const source = names && topic ? `${names} on ${topic}` : names || topic || 'an event';
  const conditions = events.conditions.map(([path, values]) => {
    const field = fieldOf([path]);
    return `${field === 'payload' ? '' : `${field} `}${eitherOf(values.slice(0, 3).map(excerpt))}`;
  });
  return clip(conditions.length > 0 ? `${source} with ${conditions.join(' and ')}` : source, NAME_LENGTH);
}

function topicOf(
  { topic, devicePaths: [path] }: EventSettings,
  device: Json | undefined,
): string | undefined {
  if (typeof device !== 'string' || !path || !isInTopic(path)) return topic;
  const last = path.at(-1);
  return typeof last === 'object' ? topic?.split('/').with(last.level, device).join('/') : device;
}

const isInTopic = (path: Path): boolean => fieldOf([path]) === 'topic';

/** Nothing if the topics show the device already. */
function deviceWords(events: EventSettings[], device: Json | undefined): string {
  const isShown = events.some(({ devicePaths: [path] }) => path && isInTopic(path));
  return device === undefined || isShown ? '' : `, for the device ${excerpt(device)}`;
}

/** A field as a user writes it, from its path in any shape of event. */
function fieldOf([path = []]: Path[]): string {
  const [head, ...rest] = path[0] === 'data' && path.length > 1 ? path.slice(1) : path;
  const steps = rest.map((step) =>
    typeof step === 'string' ? `.${step}` : typeof step === 'number' ? `[${step}]` : '',
  );
  return `${head === 'value' ? 'payload' : head === 'event' ? 'channel' : String(head)}${steps.join('')}`;
}

function firstAt(event: Json, paths: Path[]): Json | undefined {
  return paths.map((path) => valueAt(event, path)).find((value) => value !== undefined);
}

/** As the engine shortens the values of variables. */
function shortened(value: Json | undefined): Json | undefined {
  return value !== undefined && JSON.stringify(value).length > DEVICE_LENGTH ? excerpt(value) : value;
}
