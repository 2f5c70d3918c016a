// Reads a condition as alternatives, each a list of comparisons of a property with a constant.
import type { Json } from '../../../base/input/json';
import { MIRRORED, OPPOSITE, type Comparison } from '../../../kernel/subject/hints';
import type { Expression } from '../syntax/expression-tree';

type Operator = Comparison['operator'];
/** A path starts as it is written, with any stream's name. What cannot be read is left out, so `[[]]` says nothing. */
export type Branches = Comparison[][];
export type Constants = (node: Expression) => Json | undefined;

const MAX_BRANCHES = 64;
const METHODS = new Map<string, Operator>([
  ['contains', 'contains'],
  ['startsWith', 'starts'],
  ['endsWith', 'ends'],
  ['equals', '='],
]);
/** Of one event, these are that event's value. */
const LIKE_THEIR_ARGUMENT = /^(avg|min|max|median|sum|first|last|prev|prior)$/i;

export function allOf(parts: Branches[]): Branches {
  return parts.reduce(
    (all, part) => all.flatMap((terms) => part.map((more) => [...terms, ...more])).slice(0, MAX_BRANCHES),
    [[]],
  );
}

/** The names and indexes of a property, seen through parentheses and casts. */
export function pathOf(node: Expression): string[] | undefined {
  if (node.kind === 'parentheses') return pathOf(node.inner);
  if (node.kind === 'cast') return pathOf(node.operand);
  if (node.kind !== 'chain' || node.root) return undefined;
  const path = node.links.map((link) => {
    if (link.kind === 'property') return link.name.text;
    return link.kind === 'index' && link.index.kind === 'literal' ? String(link.index.value) : undefined;
  });
  return path.every((step) => step !== undefined) ? path : undefined;
}

function measuredBy(node: Expression): string[] | undefined {
  const [call, more] = node.kind === 'chain' && !node.root ? node.links : [];
  if (call?.kind !== 'call' || more) return pathOf(node);
  return LIKE_THEIR_ARGUMENT.test(call.name.text) ? call.args.map(pathOf).find((path) => path) : undefined;
}

export function branchesOf(node: Expression, constantOf: Constants, holds = true): Branches {
  const join = (conjunction: boolean, parts: Branches[]): Branches =>
    conjunction ? allOf(parts) : parts.flat().slice(0, MAX_BRANCHES);
  const term = (subject: Expression, given: Operator, value: Json | undefined, wanted = holds): Branches => {
    const path = constantOf(subject) === undefined ? measuredBy(subject) : undefined;
    const operator = wanted ? given : OPPOSITE[given];
    return [path && operator && value !== undefined ? [{ path, operator, value }] : []];
  };

  switch (node.kind) {
    case 'parentheses':
      return branchesOf(node.inner, constantOf, holds);
    case 'not':
      return branchesOf(node.operand, constantOf, !holds);
    case 'binary': {
      const { left, right } = node;
      if (node.operator === 'and' || node.operator === 'or') {
        const sides = [left, right].map((side) => branchesOf(side, constantOf, holds));
        return join((node.operator === 'and') === holds, sides);
      }
      const operator = (
        node.operator === 'is' ? '=' : node.operator === 'is not' ? '!=' : node.operator
      ) as Operator;
      if (!OPPOSITE[operator]) return [[]];
      return constantOf(left) === undefined
        ? term(left, operator, constantOf(right))
        : term(right, MIRRORED[operator] ?? operator, constantOf(left));
    }
    case 'range': {
      const inside = holds !== node.negated;
      return join(inside, [
        term(node.operand, node.lowClosed ? '>=' : '>', constantOf(node.low), inside),
        term(node.operand, node.highClosed ? '<=' : '<', constantOf(node.high), inside),
      ]);
    }
    case 'in':
    case 'quantified': {
      if (!Array.isArray(node.among)) return [[]];
      const [operator, every] =
        node.kind === 'in'
          ? ([node.negated ? '!=' : '=', node.negated] as const)
          : [node.operator, node.quantifier === 'all'];
      return join(
        every === holds,
        node.among.map((item) => term(node.operand, operator, constantOf(item))),
      );
    }
    case 'like': {
      const pattern = constantOf(node.pattern);
      if (typeof pattern !== 'string') return [[]];
      const [first, last] = [pattern.startsWith('%'), pattern.endsWith('%')];
      const operator = first ? (last ? 'contains' : 'ends') : last ? 'starts' : '=';
      // An underscore matches itself.
      return term(node.operand, operator, pattern.replaceAll('%', ''), holds !== node.negated);
    }
    case 'chain': {
      const call = node.links.at(-1);
      if (call?.kind !== 'call') return term(node, '=', holds, true);
      const [operator, argument] = [METHODS.get(call.name.text), call.args[0]];
      if (!operator || !argument || node.links.length < 2) return [[]];
      return term({ ...node, links: node.links.slice(0, -1) }, operator, constantOf(argument));
    }
    default:
      return [[]];
  }
}
