// Says a difference in words. The user's own text stands between backticks, which it never holds itself.
import type { TraceEvent } from '../../base/events/event';
import { fieldOf, isJsonObject, valueAt, type Json } from '../../base/input/json';
import { clip } from '../../base/text/clip';
import { printable } from '../../base/text/terminal';
import { formatDuration } from '../../base/time/duration';
import type { Change } from '../../kernel/comparison/changes';
import type { FieldDifference } from '../../kernel/comparison/field-rules';
import { fieldsOf, keyOfPath, unfolded } from '../inputs/fields';
import { SECOND, type Script, type Step } from '../inputs/script';
import type { Bound, Range } from './ranges';

const LONGEST_VALUE = 70;
const LONGEST_MESSAGE = 160;
/** Of a long text, this much is shown before the place where it differs. */
const LEAD = 20;
const MOST_STEPS = 4;
const MOST_OF_THE_SCENE = 3;
const MOST_FIELDS = 2;

export const asCode = (text: string, longest = LONGEST_VALUE): string =>
  `\`${clip(printable(text).replaceAll('`', "'"), longest) || ' '}\``;

/** Text that looks like another type, or has spaces at its ends, keeps its quotes. */
function show(value: Json | undefined): string {
  if (value === undefined) return 'nothing';
  const isWord =
    typeof value === 'string' && /^(?!true$|false$|null$|NaN$)[\p{L}/…](\P{Cc}*\S)?$/u.test(value);
  const tagged = fieldOf(value, '$number') ?? fieldOf(value, '$date');
  return asCode(isWord ? value : typeof tagged === 'string' ? tagged : JSON.stringify(value));
}

/** What is sent, without where it goes. */
export function showContent(data: Json): string {
  const [domain, service, payload] = ['domain', 'service', 'payload'].map((name) => fieldOf(data, name));
  if (typeof service === 'string') return asCode(`${String(domain)}.${service}`);
  return show(payload === undefined ? data : payload);
}

/** Where it goes, if the event says. */
export function showAddress(data: Json): string | undefined {
  const address = fieldOf(data, 'topic') ?? valueAt(data, ['target', 'entity_id']);
  const hasContent = fieldOf(data, 'payload') !== undefined || fieldOf(data, 'service') !== undefined;
  return address && hasContent ? asCode([address].flat().map(String).join(', ')) : undefined;
}

const showEvent = ({ data }: TraceEvent): string =>
  [showContent(data), showAddress(data)].filter(Boolean).join(' to ');

function labelOf({ kind, channel, data }: Step): string {
  const topic = channel === undefined ? fieldOf(data, 'topic') : undefined;
  const label = typeof topic === 'string' ? topic : (kind?.label ?? channel ?? '');
  return asCode(label.split(' › ').at(-1) as string);
}

/** The one value in it, or else all of it. */
function contentOf(data: Json | undefined): string {
  if (!isJsonObject(data)) return show(data);
  const rest = Object.entries(data).filter(([name]) => name !== 'topic' && name !== 'retain');
  const [only, other] = rest;
  return only && !other && /^(payload|state)$/.test(only[0]) ? show(only[1]) : show(Object.fromEntries(rest));
}

/** `verb` is for a line that sets a state. */
function sayStep(step: Step, verb = 'becomes'): string {
  const { kind, data, control } = step;
  if (fieldOf(control, 'restart')) return 'Node-RED restarts';
  if (!kind) return show(control ?? data);
  const label = labelOf(step);
  if (kind.input.kind === 'reply') {
    const [error, delay] = [fieldOf(data, 'error'), fieldOf(data, 'delay')];
    if (error !== undefined) return `${label} fails with ${show(error)}`;
    if (fieldOf(data, 'timeout')) return `${label} times out`;
    return `${label} answers ${contentOf(fieldOf(data, 'reply') ?? data)}${delay ? ` after ${String(delay)}` : ''}`;
  }
  if (kind.isStanding) {
    const value = valueAt(data, kind.input.key ?? []);
    return `${label} ${verb} ${fieldOf(value, 'state') === undefined ? show(value) : contentOf(value)}`;
  }
  if (JSON.stringify(data ?? {}) === '{}') return `${label} is triggered`;
  return `${label} gives ${contentOf(data)}${fieldOf(data, 'retain') ? ' (retained)' : ''}`;
}

function saySteps(steps: readonly Step[]): string {
  const runs: { words: string; gap: number; count: number }[] = [];
  for (const step of steps) {
    const [words, last] = [sayStep(step), runs.at(-1)];
    if (last?.words === words && step.gap <= SECOND) last.count += 1;
    else runs.push({ words, gap: step.gap, count: 1 });
  }
  const said = runs.map(({ words, gap, count }, at) => {
    const all = count > 1 ? `${words} (${count} times)` : words;
    if (at === 0) return gap > SECOND ? `${all} after ${formatDuration(gap)}` : all;
    return gap === SECOND ? `then ${all}` : gap === 0 ? `and ${all}` : `${formatDuration(gap)} later ${all}`;
  });
  const shown =
    said.length > MOST_STEPS ? [said[0], `${said.length - 3} more steps`, ...said.slice(-2)] : said;
  return shown.join(', ');
}

/** What goes in. */
export function sayCause({ settings, scene = [], steps }: Script): string {
  const unusual = scene.filter(({ kind, data }) => JSON.stringify(data) !== JSON.stringify(kind?.usual));
  const states = (scene.length <= MOST_OF_THE_SCENE ? scene : unusual)
    .slice(0, MOST_OF_THE_SCENE)
    .map((line) => sayStep(line, steps.some(({ kind }) => kind === line.kind) ? 'starts as' : 'is'));
  const start = settings?.start?.replace('T', ' ').replace(/:00$/, '');
  const clock = [start && `from ${start}`, settings?.timezone && `in ${settings.timezone}`]
    .filter(Boolean)
    .join(' ');
  return [
    clock,
    steps.length > 0 ? `when ${saySteps(steps)}` : 'with no input',
    states.length > 0 && `while ${states.join(' and ')}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Text that holds JSON is told by its first field that differs, and long text from just before where it does. */
function narrowed({ path, expected, actual }: FieldDifference): FieldDifference {
  if (typeof expected !== 'string' || typeof actual !== 'string') return { path, expected, actual };
  if (Math.max(expected.length, actual.length) < LONGEST_VALUE) return { path, expected, actual };
  if (unfolded(expected) !== expected && unfolded(actual) !== actual) {
    const before = new Map(fieldsOf(expected).map((field) => [keyOfPath(field.path), field.value]));
    const field = fieldsOf(actual).find(
      (each) => JSON.stringify(before.get(keyOfPath(each.path))) !== JSON.stringify(each.value),
    );
    if (field)
      return {
        path: [...path, ...field.path.map(String)],
        expected: before.get(keyOfPath(field.path)),
        actual: field.value,
      };
  }
  let same = 0;
  while (same < expected.length && expected[same] === actual[same]) same += 1;
  const cut = (text: string): string => (same > LEAD ? `…${text.slice(same - LEAD)}` : text);
  return { path, expected: cut(expected), actual: cut(actual) };
}

function sayField(field: FieldDifference): string {
  const { path, expected, actual } = narrowed(field);
  if (path.join() === 'topic' && expected && actual)
    return `sends to ${show(actual)}, and sent to ${show(expected)}`;
  const whole = asCode(path.join('.'));
  if (actual === undefined) return `sends no ${whole}, and sent ${show(expected)}`;
  if (expected === undefined) return `sends ${show(actual)} as ${whole}, and sent none`;
  const name = path.length === 0 || path.join() === 'payload' ? '' : ` as ${whole}`;
  return `sends ${show(actual)}${name}, and sent ${show(expected)}`;
}

/** What comes out, new beside old. `when` gives the words for a time, or none if it goes without saying. */
export function sayChange(change: Change, when: (time: number) => string): string {
  const { manner, version, mishap, fields = [] } = change;
  const [old, now] = [change.old, change.new] as [TraceEvent, TraceEvent];
  if (mishap?.kind === 'storm')
    return version === 'new'
      ? 'messages go round without end, and did not'
      : 'messages no longer go round without end';
  if (mishap) {
    const error = asCode(mishap.message.replace(/ \(line \d+, col \d+\)/, ''), LONGEST_MESSAGE);
    return version === 'new' ? `it fails with ${error}, and did not` : `it no longer fails with ${error}`;
  }
  if (manner === 'order') return `it sends ${showEvent(now)} in another order`;
  if (manner === 'time')
    return `it sends ${showEvent(now)}${when(now.time) || ' at once'}, and did${when(old.time) || ' at once'}`;
  if (manner === 'value')
    return `${when(now.time)} it ${fields.slice(0, MOST_FIELDS).map(sayField).join('; it ')}`.trim();
  return version === 'new'
    ? `${when(now.time)} it sends ${showEvent(now)}, and sent nothing`.trim()
    : `${when(old.time)} it sends nothing, and sent ${showEvent(old)}`.trim();
}

/** Counts from the script's last step, unless the time is before that. */
export function timeIn({ steps }: Script): (time: number) => string {
  const last = steps.reduce((sum, { gap }) => sum + gap, 0);
  return (time) =>
    time === last
      ? ''
      : time > last && steps.length > 0
        ? ` ${formatDuration(time - last)} later`
        : ` at ${formatDuration(time)}`;
}

export function sayRange({ step, path, from, to }: Range, { steps }: Script): string {
  const own = path
    .slice(step.kind?.input.key?.length ?? 0)
    .filter((name) => !/^(payload|state)$/.test(String(name)));
  const alike = steps.filter(({ kind }) => kind === step.kind);
  const which =
    alike.length < 2 || !alike.includes(step)
      ? ''
      : step === alike.at(-1)
        ? 'the last '
        : step === alike[0]
          ? 'the first '
          : 'an earlier ';
  const name = `${own.length > 0 ? `${asCode(own.join('.'))} of ` : ''}${which}${labelOf(step)}`;
  if (from && from.value === to?.value)
    return `when ${name} is exactly ${from.value}, and not just above or below`;
  const say = (bound: Bound | undefined, inside: string, outside: string): string[] =>
    bound ? [`${bound.isInside ? inside : outside} ${bound.value}`] : [];
  return `when ${name} is ${[...say(from, 'at least', 'above'), ...say(to, 'at most', 'below')].join(' and ')}`;
}
