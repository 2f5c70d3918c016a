import type { TimeUnit } from '../options';

const UNIT_WORDS: [TimeUnit, RegExp][] = [
  ['ns', /^(ns|nanos|nanoseconds?)$/],
  ['us', /^(us|µs|μs|usecs?|micros|microseconds?)$/],
  ['ms', /^(ms|msecs?|millis|milliseconds?)$/],
  ['s', /^(s|secs?|seconds?)$/],
  ['min', /^(mins?|minutes?)$/],
  ['h', /^(h|hrs?|hours?)$/],
  ['d', /^(d|days?)$/],
];
const TIME_WORD =
  /^(time|timestamp|datetime|date|ts|tst|t|epoch|unix|unixtime|elapsed|created|zeit|uhrzeit|zeitstempel|datum|fecha|hora|heure|ora|tijd)$/;
const FILLER = /^(at|in|utc|gmt|local|iso|stamp|of|since|start|event|sample|relative|rel|and)$/;

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])(?=[A-Z])/g, '$1 ')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter((word) => word !== '');
}

/** The unit in a name such as `elapsed_s` or `Time (ms)`. */
export function unitInName(name: string): TimeUnit | undefined {
  const words = wordsOf(name);
  return UNIT_WORDS.find(([, spellings]) => words.some((word) => spellings.test(word)))?.[0];
}

/** How surely a name means the time of its row: 4 for `timestamp`, 1 for `response_time`, 0 for `light`. */
export function timeNameRank(name: string): number {
  const words = wordsOf(name);
  const rest = words.filter((word) => !TIME_WORD.test(word) && !FILLER.test(word) && !unitInName(word));
  const timeWords = words.filter((word) => TIME_WORD.test(word));
  // A lone T is as often a temperature.
  if (timeWords.join() === 't') return rest.length === 0 ? 2 : 0;
  if (timeWords.length > 0) return rest.length === 0 ? 4 : 1;
  return /^(ms|millis|micros|secs?|(milli)?seconds|minutes|hours)$/.test(words.join()) ? 3 : 0;
}
