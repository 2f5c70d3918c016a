// A rule's settings, read back from its expansion. One that was edited by hand may lack some.
import type { Json } from '../../base/input/json';
import { memoizedWeakly } from '../../base/structures/memo';
import type { Path } from '../compile/shapes';
import { evaluate } from '../matching/evaluate';
import { typeKey, variablesIn, type Data, type Declaration, type Parent, type Pattern } from '../syntax/tree';
import { parseField, pathsOf } from '../templates/fields';
import { RuleError } from '../templates/rule';
import { DEVICE } from '../templates/selector';
import { orNoValue } from '../values/no-value';
import { literalsIn, type Mention, type RuleOutline } from './outline';

export interface RuleSettings {
  /** One for each of the rule's mentions. */
  events: EventSettings[];
  /** `paths` says where the value is in each shape of event. */
  range?: { min?: number; max?: number; paths: Path[] };
  rate?: { max: number; within: number };
}

export interface EventSettings extends Mention {
  /** Where the device is in each shape of event. Empty if the rule is not per device. */
  devicePaths: Path[];
  /** The fields that must have a value, apart from the name and the topic. */
  conditions: [path: Path, values: Json[]][];
}

export const settingsOf = memoizedWeakly((rule: RuleOutline): RuleSettings => {
  const { program, source } = rule.specification;
  const declared = (name: string, arity: number): Declaration | undefined =>
    program.types.get(typeKey(name, arity))?.declarations[0];
  const guarded = rule.expressions
    .flatMap((part) => (part.kind === 'use' ? (declared(part.name, part.args.length) ?? []) : []))
    .findLast(({ guard }) => guard && variablesIn(guard).some((name) => /^(value|times)$/.test(name)));
  const guard = guarded?.guard;
  const range = rule.type === 'range' && guard ? rangeIn(guard, pathsTo('value', guarded)) : undefined;
  const events = rule.mentions.map((mention, at): EventSettings => {
    const name = rule.eventTypes[at] as string;
    const line = declared(name, 0)?.alternatives.find((part) => part.kind === 'object' && isLine(part));
    const conditions = placesIn(line, [])
      .map(([path, part]): [Path, Json[]] => [path, literalsIn(part)])
      .filter(([path, values]) => values.length > 0 && !/^(channel|data,topic)$/.test(path.join()));
    const devicePaths =
      range && guarded
        ? pathsOfPer(source.text.split(/\r?\n/, guarded.at.line).at(-1) ?? '')
        : pathsTo(DEVICE, declared(name, 1));
    return { ...mention, conditions, devicePaths };
  });
  return { events, range, rate: rule.type === 'rate' && guard ? rateIn(guard) : undefined };
});

const isLine = ({ keys }: Pattern & { kind: 'object' }): boolean =>
  keys.includes('channel') || keys.includes('data');

/** Each part of a pattern that is no container, with its path. */
function placesIn(pattern: Pattern | Parent | undefined, path: Path): [Path, Pattern][] {
  if (!pattern || pattern.kind === 'parent') return [];
  if (pattern.kind === 'object')
    return pattern.parts.flatMap((part, at) => placesIn(part, [...path, pattern.keys[at] as string]));
  if (pattern.kind === 'list') return pattern.parts.flatMap((part, at) => placesIn(part, [...path, at]));
  if (pattern.kind !== 'topic') return [[path, pattern]];
  return pattern.parts.flatMap((part, level) =>
    part.kind === 'variable' ? [[[...path, { level }], part]] : [],
  );
}

function pathsTo(variable: string, declaration: Declaration | undefined): Path[] {
  return (declaration?.alternatives ?? [])
    .flatMap((part) => placesIn(part, []))
    .flatMap(([path, part]) => (part.kind === 'variable' && part.name === variable ? [path] : []));
}

/** A range needs no device to judge, so only a comment says where that is. */
function pathsOfPer(line: string): Path[] {
  const [, per] = /; \/\/ per (.+)$/.exec(line) ?? [];
  try {
    return per === undefined ? [] : pathsOf(parseField(per, []));
  } catch (error) {
    if (error instanceof RuleError) return [];
    throw error;
  }
}

function constantIn(data: Data): number | undefined {
  const value = orNoValue(() => evaluate(data, null));
  return typeof value === 'number' ? value : undefined;
}

const conjunctsOf = (data: Data): Data[] =>
  data.kind === 'binary' && data.operator === '&&' ? data.operands.flatMap(conjunctsOf) : [data];

function rangeIn(guard: Data, paths: Path[]): RuleSettings['range'] {
  const range: RuleSettings['range'] = { paths };
  for (const part of conjunctsOf(guard)) {
    // These only pick the events.
    if (part.kind === 'call') continue;
    if (part.kind !== 'binary' || (part.operator !== '>=' && part.operator !== '<=')) return undefined;
    const [value, bound] = [part.operands[0], constantIn(part.operands[1])];
    if (value.kind !== 'call' || value.name !== 'number' || bound === undefined) return undefined;
    range[part.operator === '>=' ? 'min' : 'max'] = bound;
  }
  return (range.min ?? range.max) === undefined ? undefined : range;
}

function rateIn(guard: Data): RuleSettings['rate'] {
  if (guard.kind !== 'binary' || guard.operator !== '||') return undefined;
  const [max, within] = guard.operands.map((part, at) =>
    part.kind === 'binary' && part.operator === ['<', '>='][at] ? constantIn(part.operands[1]) : undefined,
  );
  return max === undefined || within === undefined ? undefined : { max, within };
}
