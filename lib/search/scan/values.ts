// What the values of effects mean, and how they are said.
import { isJsonObject, type Json } from '../../base/input/json';
import { clip } from '../../base/text/clip';
import type { Effect } from '../../kernel/subject/evidence';
import { fieldsOf, numberIn } from '../inputs/fields';
import type { Step } from '../inputs/script';
import type { Expectation } from './check';

const ON = /^(on|true|1|open|opened|start|run|running|unlock|unlocked|enabled?|high|boost|heat|up)$/;
const OFF = /^(off|false|0|close|closed|stop|stopped|lock|locked|disabled?|low|idle|down)$/;
const LONGEST_VALUE = 60;

/** Whether it switches its target on or off, if it does either. */
export function switchOf({ value }: Effect): 'on' | 'off' | undefined {
  for (const field of fieldsOf(value)) {
    const words = String(field.value)
      .toLowerCase()
      .split(/%20|[^a-z\d.]+/);
    // In a longer text, a number is as likely a channel.
    const telling = words.length === 1 ? words : words.filter((word) => numberIn(word) === undefined);
    const isSetting =
      field.path.length === 0 || !/address|unit|fc|quantity|id$|qos/i.test(String(field.path.at(-1)));
    const word =
      isSetting && words.length <= 8
        ? telling.findLast((each) => ON.test(each) || OFF.test(each))
        : undefined;
    if (word !== undefined) return ON.test(word) ? 'on' : 'off';
  }
  return undefined;
}

/** The same for two effects that do the same, whenever they come. `40` and `"40"` count as one. */
export function meaningOf({ target, value }: Effect, ...hidden: number[]): string {
  const text = JSON.stringify(value)
    .replace(/\d{4}-\d\d-\d\d[T ]?|\d\d?:\d\d(:\d\d)?(\.\d+)?|\b\d{10}(\d{3})?\b/g, '@')
    .replace(/\\?"(-?[\d.]+)\\?"/g, '$1')
    .replace(/-?\d+(\.\d+)?/g, (number) => (hidden.includes(Number(number)) ? '#' : number));
  return `${target} ${text}`;
}

/** Those of `some` that `others` have fewer of. */
export function beyond(
  some: Effect[],
  others: Effect[],
  meaning: (effect: Effect) => string = meaningOf,
): Effect[] {
  const left = others.map((effect) => meaning(effect));
  return some.filter((effect) => {
    const at = left.indexOf(meaning(effect));
    return at === -1 || !left.splice(at, 1);
  });
}

export function shown(value: Json | undefined): string {
  if (isJsonObject(value) && typeof value.$number === 'string') return value.$number;
  // The address of a request is as a rule the same each time.
  if (isJsonObject(value) && Object.keys(value).join() === 'url,payload') return shown(value.payload);
  return value === undefined ? 'undefined' : clip(JSON.stringify(value), LONGEST_VALUE);
}

/** Such as `hall/temp sends 21`. */
export function describeStep({ kind, data }: Step): string {
  if (!kind) return 'a line of the scenario';
  if (kind.input.slots?.length === 0) return `${kind.label} is pressed`;
  const path = kind.isEvent ? ['payload'] : (kind.input.key ?? []);
  const value = path.reduce<Json | undefined>(
    (held, name) => (isJsonObject(held) && name in held ? held[name] : held),
    data,
  );
  return `${kind.label} ${kind.isEvent ? 'sends' : kind.input.kind === 'reply' ? 'answers' : 'is'} ${shown(value)}`;
}

export const never = ({ channel, data, time, isLost }: Effect, since = time): Expectation =>
  isLost ? { type: 'comes', channel } : { type: 'never', channel, data, since };

export const comes = ({ channel, data }: Effect): Expectation => ({ type: 'comes', channel, data });
