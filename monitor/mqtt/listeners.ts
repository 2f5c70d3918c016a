// Which messages of a broker each specification gets, and as what events.
import { isUtf8 } from 'node:buffer';
import { toTagged } from '../../lib/base/events/tagged';
import { InputError } from '../../lib/base/input/input-error';
import type { Json } from '../../lib/base/input/json';
import { topicMatches } from '../../lib/base/mqtt/topic';
import type { Specification } from '../../lib/spec';
import { countsLate } from '../../lib/spec/rules/old-messages';
import { outlineOf, type Mention } from '../../lib/spec/rules/outline';
import { parseEvent } from '../batch';
import { LIMITS } from '../limits';

export interface Listener {
  name: string;
  filters: string[];
  /** Nothing for a message that is not for this specification. */
  eventOf(topic: string, payloads: Json[]): Json | undefined;
  wantsRetained(event: Json): boolean;
}

/** `topics` replaces those that the specification names. */
export function listenerFor(
  name: string,
  specification: Specification,
  topics: string[] | undefined,
  warn: (warning: string) => void,
): Listener {
  const outline = outlineOf(specification);
  const rules = Array.isArray(outline) ? outline : [];
  const isUnnamed = ({ names }: Mention): boolean => names.length === 0;
  for (const { title, mentions } of rules) {
    const [named] = mentions.flatMap(({ names }) => names);
    if (named !== undefined)
      warn(`the rule "${title}" waits for the name "${named}", which no MQTT message has; give it a topic`);
  }
  const mentions = (
    Array.isArray(outline) ? rules.flatMap((rule) => rule.mentions) : outline.mentions
  ).filter(isUnnamed);
  const filters = topics ?? mentions.map(({ topic = '#' }) => topic);
  // A bare message reads best, but some patterns and fields are only in a test's lines.
  const needsLines = specification.tree.declarations.some(({ alternatives }) =>
    alternatives.every((part) => part.kind === 'object' && part.keys.includes('data')),
  );
  return {
    name,
    filters,
    wantsRetained: (event) => rules.some((rule) => countsLate(rule, event, 'retained')),
    eventOf(topic, payloads) {
      if (!filters.some((filter) => topicMatches(filter, topic))) return undefined;
      const events = payloads.map((payload): Json =>
        needsLines ? { data: { topic, payload } } : { topic, payload },
      );
      return events.find((event) => mentions.some((mention) => mention.fits(event))) ?? events[0];
    },
  };
}

/** What a payload may mean, the likeliest first: the bytes `1` are a number, unless a rule waits for the text. */
export function readingsOf(bytes: Buffer): Json[] {
  if (bytes.length > LIMITS.bodyBytes) return [`(${bytes.length} bytes)`];
  if (!isUtf8(bytes)) return [toTagged(bytes)];
  const text = bytes.toString();
  // Most text is told from JSON without the cost of an error.
  if (!/^\s*([-\d"[{]|true|false|null)/.test(text)) return [text];
  try {
    return [parseEvent(text), text];
  } catch (error) {
    if (error instanceof InputError) return [text];
    throw error;
  }
}

/** Filters that match all that these do, and no topic twice: a broker may send a message once for each. */
export function withoutOverlaps(filters: string[]): string[] {
  const apart: string[] = [];
  const open = [...new Set(filters)];
  for (let filter = open.pop(); filter !== undefined; filter = open.pop()) {
    const merges = apart.map((other) => merged(filter, other));
    const at = merges.findIndex((merge) => merge !== undefined);
    if (at === -1) apart.push(filter);
    else open.push(merges[at] as string);
    if (at !== -1) apart.splice(at, 1);
  }
  return apart.sort();
}

/** A filter that covers both, if some topic matches both. */
function merged(oneFilter: string, otherFilter: string): string | undefined {
  if (oneFilter.startsWith('$') !== otherFilter.startsWith('$')) return undefined;
  const [one, other] = [oneFilter.split('/'), otherFilter.split('/')];
  const levels: string[] = [];
  for (let at = 0; at < Math.max(one.length, other.length); at += 1) {
    const [first, second] = [one[at], other[at]];
    if (first === '#' || second === '#') return [...levels, '#'].join('/');
    if (first === undefined || second === undefined) return undefined;
    if (first !== second && first !== '+' && second !== '+') return undefined;
    levels.push(first === second ? first : '+');
  }
  return levels.join('/');
}
