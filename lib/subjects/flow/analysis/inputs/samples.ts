// Plausible values for the fields that a flow leaves free. No two are equal, so a value in a run tells where it came from.
import { DEFAULT_SETTINGS } from '../../../../base/events/event';
import type { Json } from '../../../../base/input/json';

const START = DEFAULT_SETTINGS.start;
const SECOND = 1000;

/** By words of a field's name: the first value, and the step to the next. */
const NUMBERS: [RegExp, number, number][] = [
  [/temp(?!l)|celsius|setpoint|dew/, 21.5, 0.1],
  [/humid|moist|\brh\b|\bhum\b/, 45, 0.5],
  [/batter|percent|\bsoc\b|level|position|progress/, 80, -1],
  [/pressure|baro/, 1013, 1],
  [/volt/, 230, 1],
  [/\bcurrent$|\bamp/, 4.2, 0.1],
  [/power|watt/, 350, 1],
  [/energy|kwh|total/, 1250, 1],
  [/lux|illumin|bright/, 120, 1],
  [/co2|ppm/, 620, 1],
  [/rssi|signal/, -60, -1],
  [/\blat(itude)?\b/, 48.2, 0.01],
  [/\b(lon|lng|longitude)\b/, 16.4, 0.01],
  [/price|cost/, 0.25, 0.01],
  [/timestamp|\b(ts|epoch|millis)\b/, START, SECOND],
  [/\bport\b/, 8080, 1],
  [/\b(id|count|index|number|hours?|minutes?|seconds?|days?)\b/, 3, 1],
];
const ANY_NUMBER = [12, 1] as const;

const TEXTS: [RegExp, (count: number) => string][] = [
  [/\b(date|time|datetime|at|updated|changed|created|next)\b/, (count) => sampleDate(count)],
  [/\b(url|uri|link|endpoint)\b/, (count) => `http://example.com/${count}`],
  [/\b(ip|host|hostname|address)\b/, (count) => `192.0.2.${count % 255}`],
  [/mail/, (count) => `user${count}@example.com`],
  [/\b(colou?r|hex)\b/, (count) => `#${(0xff8800 + count).toString(16)}`],
  [/\bentity id\b/, (count) => `light.example_${count}`],
];
const IS_TEXT =
  /\b(name|text|message|title|label|description|summary|topic|user(name)?|content|type|mode|status|command|action|key|token|password|unit|room|location|path|file(name)?)$/;

export const sampleDate = (count = 0): string => new Date(START + count * SECOND).toISOString();

const wordsIn = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .toLowerCase()
    .trim();

export class Samples {
  private readonly counts = new Map<unknown, number>();
  private readonly used: Set<Json>;

  /** `taken`: the values that mean something to the flow. */
  constructor(taken: Iterable<Json> = []) {
    this.used = new Set(taken);
  }

  /** Undefined if the name does not tell the type. */
  byName(name: string): Json | undefined {
    const words = wordsIn(name);
    if (IS_TEXT.test(words)) return this.text(name);
    if (NUMBERS.some(([pattern]) => pattern.test(words))) return this.number(name);
    return TEXTS.some(([pattern]) => pattern.test(words)) ? this.text(name) : undefined;
  }

  number(name: string): number {
    const words = wordsIn(name);
    const row = NUMBERS.find(([pattern]) => pattern.test(words));
    const [first, step] = row ? [row[1], row[2]] : ANY_NUMBER;
    return this.unused(row, (count) => Number((first + (count - 1) * step).toPrecision(15)));
  }

  text(name: string): string {
    const words = wordsIn(name);
    const [, make] = TEXTS.find(([pattern]) => pattern.test(words)) ?? [];
    const word = /[a-z]+$/.exec(words)?.[0].replace(/^payload$/, 'text') ?? 'text';
    return this.unused(make ?? word, make ?? ((count): string => `${word}${count}`));
  }

  private unused<Sample extends Json>(series: unknown, make: (count: number) => Sample): Sample {
    let count = this.counts.get(series) ?? 0;
    // A series may come round again.
    for (let tries = 0; tries < 1000 && this.used.has(make(++count)); tries += 1);
    this.counts.set(series, count);
    this.used.add(make(count));
    return make(count);
  }
}
