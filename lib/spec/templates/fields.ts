// Where a field that a user names stands in each shape of event, and the pattern that looks there.
import { addTo } from '../../base/structures/groups';
import type { JsonPath } from '../../base/input/json';
import { RULE_LIMITS, RuleError } from './rule';
import { key } from './text';

/** A pattern that one field must fit. */
export interface Demand {
  field: JsonPath;
  pattern: string;
  /** Where the rule says so. */
  at: JsonPath;
}

const SYNONYMS = new Map([
  ['value', 'payload'],
  ['event', 'channel'],
]);

/** Each gives a field's path in one shape of event, or nothing if that shape has no such field. */
const SHAPES: ((head: string, rest: JsonPath) => JsonPath | undefined)[] = [
  // What a probe posts: {event, value, topic}.
  (head, rest) =>
    head === 'data'
      ? undefined
      : [head === 'channel' ? 'event' : head === 'payload' ? 'value' : head, ...rest],
  // A line of a scenario or a trace: {time, channel, data}.
  (head, rest) => (head === 'channel' || head === 'data' ? [head, ...rest] : ['data', head, ...rest]),
  // A bare message: {topic, payload}.
  (head, rest) => (head === 'channel' || head === 'data' ? undefined : [head, ...rest]),
];

/** Reads a path as Node-RED's editor has it: `payload.sensors[0]["air temp"]`. */
export function parseField(text: string, at: JsonPath): JsonPath {
  const step = /(?:^|\.)([^.[\]]+)|\[(\d+)\]|\["([^"]*)"\]|\['([^']*)'\]/gy;
  const written = text.trim().replace(/^msg\./, '');
  const steps = [...written.matchAll(step)];
  const [head, ...rest] = steps.map(([, name, index, double, single]) =>
    index === undefined ? (name ?? double ?? single ?? '') : Number(index),
  );
  if (typeof head !== 'string' || steps.map(([whole]) => whole).join('') !== written)
    throw new RuleError(`${JSON.stringify(text)} is not a field; write it like payload.sensors[0].id`, at);
  const { fieldDepth, listIndex } = RULE_LIMITS;
  if (rest.length >= fieldDepth || rest.some((part) => typeof part === 'number' && part > listIndex))
    throw new RuleError(`a field has at most ${fieldDepth} parts, and indexes up to ${listIndex}`, at);
  return [SYNONYMS.get(head) ?? head, ...rest];
}

/** Where a field stands in each shape of event that has it. */
export function pathsOf([head, ...rest]: JsonPath): JsonPath[] {
  return SHAPES.map((pathIn) => pathIn(String(head), rest)).filter((path) => path !== undefined);
}

/** One alternative for each shape of event that can meet all the demands. */
export function patternFor(demands: Demand[]): string {
  const alternatives = SHAPES.flatMap((pathIn) => {
    const placed = demands.map(({ field: [head, ...rest], ...demand }) => ({
      ...demand,
      field: pathIn(String(head), rest),
    }));
    return placed.every((demand): demand is Demand => demand.field !== undefined) ? [nest(placed)] : [];
  });
  return [...new Set(alternatives)].join(' | ');
}

function nest(demands: Demand[]): string {
  const [first, second] = demands;
  if (!first) return '_';
  if (!second && first.field.length === 0) return first.pattern;
  const kind = typeof first.field[0];
  const clash = demands.slice(1).find(({ field }) => field.length === 0 || typeof field[0] !== kind);
  if (clash)
    throw new RuleError('this asks for a field that the rule also uses whole, or in another way', clash.at);
  const children = new Map<string | number, Demand[]>();
  for (const { field, ...demand } of demands) {
    const [head = '', ...rest] = field;
    addTo(children, head, { ...demand, field: rest });
  }
  if (kind === 'string')
    return `{${[...children].map(([name, inner]) => `${key(String(name))}:${nest(inner)}`).join(', ')}}`;
  const length = Math.max(...[...children.keys()].map(Number)) + 1;
  return `[${Array.from({ length }, (_, index) => nest(children.get(index) ?? [])).join(', ')}, ...]`;
}
