// What a specification is about, read from its tree: the rules that it was expanded from, and the events that it names.
import type { Json } from '../../base/input/json';
import { memoizedWeakly } from '../../base/structures/memo';
import { depthFirst } from '../compile/graph';
import { compiledAt } from '../compile/program';
import { compilePattern, type Cell } from '../matching/pattern';
import type { Specification } from '../specification';
import { Attempt } from '../state/attempt';
import { Terms } from '../state/terms';
import { operandsOf, typeKey, variablesIn, type Expression, type Parent, type Pattern } from '../syntax/tree';
import type { Rule } from '../templates/rule';

/** The events that one setting of a rule names, or one pattern of a written specification. */
export interface Mention {
  names: string[];
  /** An MQTT filter. */
  topic?: string;
  values: Json[];
  fits(event: Json): boolean;
}

export interface RuleOutline {
  title: string;
  type: Rule['type'];
  /** Of a response: `after`, `expect`. Of an order: `before`, `never`, `until`. */
  mentions: Mention[];
  /** The name of each mention's event type. */
  eventTypes: string[];
  /** Whether the rule looks at an event at all. */
  concerns(event: Json): boolean;
  /** Those of this rule, in an order that does not depend on the other rules. Its body and its reference are last. */
  expressions: Expression[];
  /** This rule alone. */
  specification: Specification;
}

export interface WrittenOutline {
  mentions: Mention[];
  /** The channels that it may mean: those in its patterns, and any text that it gives as an argument. */
  channels: Set<string>;
  /** Whether all its patterns are those of scenario and trace lines, so that it is not about probes. */
  isAboutLines: boolean;
  readsControls: boolean;
  /** Whether it says that some event must not come. */
  forbids: boolean;
}

const LINE_KEYS = new Set(['time', 'channel', 'data', 'control', 'removed']);
/** Which events a rule is about depends on no clock, and is no work worth counting. */
const SHARED_ATTEMPT = new Attempt(0);

export const outlineOf = memoizedWeakly(
  (specification: Specification): RuleOutline[] | WrittenOutline =>
    rulesOf(specification) ?? writtenOutline(specification),
);

const rulesOrNone = memoizedWeakly((specification: Specification) => rulesIn(specification) ?? []);

/** Nothing for a written specification. */
export function rulesOf(specification: Specification): RuleOutline[] | undefined {
  const rules = rulesOrNone(specification);
  return rules.length > 0 ? rules : undefined;
}

/** Only the text travels to workers and monitors, and users may save it. So rules are known by how they expand. */
function rulesIn(specification: Specification): RuleOutline[] | undefined {
  const lines = specification.source.text.split(/\r?\n/);
  const rules: RuleOutline[] = [];
  const open = [specification.program.main];
  for (let part = open.pop(); part; part = open.pop()) {
    if (part.kind === 'intersection') {
      open.push(part.right, part.left);
      continue;
    }
    const rule = ruleAt(part, specification, lines);
    if (!rule) return undefined;
    rules.push(rule);
  }
  return rules;
}

function ruleAt(reference: Expression, whole: Specification, lines: string[]): RuleOutline | undefined {
  const { program } = whole;
  const { target } = compiledAt(program, reference.id);
  const title = target && /; \/\/ (.*)$/.exec(lines[target.at.line - 1] ?? '')?.[1];
  if (title === undefined || target?.body.kind !== 'filter') return undefined;
  if (!lines.some((line) => line.startsWith(`// ${title.slice(0, 100)}`))) return undefined;
  const { selector, left, right } = target.body;
  if (right.kind !== 'all' || selector.args.length > 0) return undefined;
  const alternativesOf = (name: string): (Pattern | Parent)[] =>
    program.types.get(typeKey(name, 0))?.declarations[0]?.alternatives ?? [];
  const parents = alternativesOf(selector.name).flatMap((part) => (part.kind === 'parent' ? part.name : []));
  const eventTypes = parents.length > 0 ? parents : [selector.name];
  const mentions = eventTypes.map((name): Mention => {
    const line = alternativesOf(name).find((part) => part.kind === 'object' && isLinePattern(part));
    const type = program.types.get(typeKey(name, 0));
    return {
      ...namedIn(line?.kind === 'object' ? line : undefined),
      fits: (event) => type?.match(event, [], new Attempt(0), () => true) ?? false,
    };
  });
  const isExpansion = (name: string): boolean =>
    alternativesOf(name).some((part) => part.kind === 'object' && isLinePattern(part));
  if (!eventTypes.every(isExpansion)) return undefined;
  const expressions = depthFirst([reference], (part) => {
    const body = compiledAt(program, part.id).target?.body;
    return body ? [body] : operandsOf(part);
  });
  const isTimed = expressions.some(({ kind }) => kind === 'within');
  const single = isTimed ? 'heartbeat' : left.kind === 'star' ? 'range' : 'rate';
  const initial = new Terms(program, new Attempt(0)).state(reference, null);
  const type = mentions.length === 1 ? single : isTimed ? 'response' : 'order';
  const { match } = compiledAt(program, selector.id);
  const concerns = (event: Json): boolean => match?.(event, null, SHARED_ATTEMPT) !== undefined;
  return { title, type, mentions, eventTypes, concerns, expressions, specification: { ...whole, initial } };
}

function writtenOutline({ tree, program }: Specification): WrittenOutline {
  const patterns = tree.declarations
    .filter(({ name }) => name !== 'any' && name !== 'none')
    .flatMap(({ alternatives }) =>
      alternatives.flatMap((part) => (part.kind === 'parent' ? [] : choicesIn(part))),
    );
  const mentions = patterns.map((pattern): Mention => {
    const names = [...new Set(variablesIn(pattern))];
    const match = compilePattern(pattern, names);
    const cells = (): Cell[] => names.map(() => ({ value: undefined }));
    return { ...namedIn(pattern), fits: (event) => match(event, cells(), new Attempt(0), () => true) };
  });
  const passed = [
    ...tree.expressions.flatMap((part) => ('args' in part ? part.args : [])),
    ...tree.declarations.flatMap(({ alternatives }) =>
      alternatives.flatMap((part) => (part.kind === 'parent' ? part.parts : [])),
    ),
  ].flatMap((part) => (part.kind === 'literal' ? [part.value] : []));
  const channels = patterns.flatMap((pattern) => literalsIn(fieldOf(pattern, 'channel')));
  return {
    mentions,
    channels: new Set([...channels, ...passed].filter((value) => typeof value === 'string')),
    isAboutLines: patterns.length > 0 && patterns.every(isLinePattern),
    readsControls: patterns.some((pattern) => fieldOf(pattern, 'control')),
    forbids:
      tree.declarations.some(({ negated, name }) => negated && name !== 'none') ||
      program.reachable.some((part) => part.kind === 'filter' && isNothing(part.left)),
  };
}

const isNothing = (part: Expression): boolean =>
  part.kind === 'empty' ||
  (part.kind === 'use' && part.name === 'none') ||
  ('body' in part && isNothing(part.body));

const isLinePattern = (pattern: Pattern): boolean =>
  pattern.kind === 'object' &&
  pattern.keys.every((key) => LINE_KEYS.has(key)) &&
  pattern.keys.some((key) => key !== 'time');

const choicesIn = (pattern: Pattern): Pattern[] =>
  pattern.kind === 'choice' ? pattern.parts.flatMap(choicesIn) : [pattern];

export const literalsIn = (pattern: Pattern | undefined): Json[] =>
  (pattern ? choicesIn(pattern) : []).flatMap((part) => (part.kind === 'literal' ? [part.value] : []));

const fieldOf = (pattern: Pattern | undefined, key: string): Pattern | undefined =>
  pattern?.kind === 'object' ? pattern.parts[pattern.keys.indexOf(key)] : undefined;

function namedIn(pattern: Pattern | undefined): Omit<Mention, 'fits'> {
  const data = fieldOf(pattern, 'data');
  const topic = fieldOf(data ?? pattern, 'topic');
  const levels = (parts: Pattern[]): string[] => parts.map((part) => String(literalsIn(part)[0] ?? '+'));
  return {
    names: literalsIn(fieldOf(pattern, 'channel') ?? fieldOf(pattern, 'event')).map(String),
    topic:
      topic?.kind === 'topic'
        ? [...levels(topic.parts), ...(topic.open ? ['#'] : [])].join('/')
        : literalsIn(topic).map(String)[0],
    values: literalsIn(fieldOf(data, 'payload') ?? fieldOf(pattern, 'value')),
  };
}
