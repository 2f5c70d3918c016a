// Finds the invariants that speak of many objects, and can still be kept checked an object at a time.
import { TextError } from '../faults';
import { compileMetered } from '../ocl/compile';
import type { Scope } from '../ocl/scope';
import { Collection } from '../ocl/values';
import { isPlain } from '../state/navigation';
import type { Expression, Property } from '../syntax/tree';
import { bareName, operandsOf, ungrouped } from '../syntax/walk';
import type { Invariant, Piece } from './elements';

/** Nothing, if the invariant is best checked as it stands. `full` has the invariant's variables, and `empty` none. */
export function piecesOf(
  invariant: Invariant,
  names: string[],
  full: () => Scope,
  empty: () => Scope,
): Piece[] | undefined {
  if (invariant.clause?.isExistential || invariant.owner.node.isData || names.length > 2) return undefined;
  const { owner } = invariant;
  const { references } = empty().model;

  /** Nothing, if the expressions need more than the one object. */
  const ofOneObject = (
    kind: 'each' | 'unique',
    name: string | undefined,
    nodes: Expression[],
  ): Piece | undefined => {
    const scope = empty();
    scope.declare(name, owner);
    try {
      const parts = nodes.map((node) => compileMetered(node, scope).evaluate);
      const [only] = parts;
      if (only && parts.length === 1) return { kind, evaluate: only };
      return {
        kind,
        evaluate: (frame) =>
          new Collection(
            'Sequence',
            parts.map((part) => part(frame)),
          ),
      };
    } catch (error) {
      if (error instanceof TextError) return undefined;
      throw error;
    }
  };
  const pairwise = (body: Expression, one: string, other: string): Piece | undefined => {
    const keys = distinctKeys(body, one, other);
    return keys && ofOneObject('unique', one, keys);
  };

  const overExtent = ({ name, variables = [] }: Property, body: Expression): Piece | undefined => {
    const [one, other, third] = variables.map((variable) => variable.name.text);
    if (name.text === 'isUnique') return ofOneObject('unique', one, [body]);
    if (name.text !== 'forAll' || third) return undefined;
    if (one && other) return pairwise(body, one, other);
    return ofOneObject('each', one, [body]) ?? (one ? pairwise(body, one, names[0] as string) : undefined);
  };

  const overLinks = (
    { name, variables = [] }: Property,
    source: Property,
    body: Expression,
  ): Piece | undefined => {
    const role = references.get(source);
    const isOwn = !source.source || [names[0], 'self'].includes(bareName(source.source));
    if (name.text !== 'forAll' || variables.length > 1 || role?.kind !== 'role' || !isOwn) return undefined;
    const { association, from, to } = role;
    if (!from || !to || to.most <= 1 || !isPlain(association)) return undefined;
    const scope = full();
    scope.declare(variables[0]?.name.text, to.type);
    return { kind: 'linked', from, to, evaluate: compileMetered(body, scope).evaluate };
  };

  const pieceOf = (node: Expression): Piece => {
    const [source, body] =
      node.kind === 'property' && node.arrow ? [node.source && ungrouped(node.source), node.args?.[0]] : [];
    if (source?.kind === 'property' && body) {
      const isExtent = source.name.text === 'allInstances' && bareName(source.source) === owner.name;
      const piece = isExtent ? overExtent(node as Property, body) : overLinks(node as Property, source, body);
      if (piece) return piece;
    }
    const scope = full();
    const { evaluate } = compileMetered(node, scope);
    return { kind: scope.find(names[0] as string)?.isUsed ? 'each' : 'once', evaluate };
  };

  const [one, other] = names as [string, string?];
  const pieces = other
    ? [pairwise(invariant.expression, one, other) ?? []].flat()
    : operandsOf(invariant.expression, 'and').map(pieceOf);
  const isPlainAlready =
    pieces.every(({ kind }) => kind === 'each') && !/allInstances/.test(textOf(invariant, empty()));
  return pieces.length === 0 || isPlainAlready ? undefined : pieces;
}

const textOf = ({ expression }: Invariant, { model }: Scope): string =>
  model.source.text.slice(expression.start, expression.end);

/** `a.id`, from `a <> b implies a.id <> b.id` or `a.id = b.id implies a = b`; and likewise for keys of several parts. */
function distinctKeys(body: Expression, one: string, other: string): Expression[] | undefined {
  const rule = ungrouped(body);
  if (rule.kind !== 'binary' || rule.operator.text !== 'implies') return undefined;
  /** The side of `one`, if the two sides are the same path from each. */
  const mirrored = (node: Expression, operator: string): Expression | undefined => {
    if (node.kind !== 'binary' || node.operator.text !== operator) return undefined;
    const [left, right] = [pathOf(node.left), pathOf(node.right)];
    if (!left || !right || left.slice(1).join() !== right.slice(1).join()) return undefined;
    return left[0] === one && right[0] === other
      ? node.left
      : left[0] === other && right[0] === one
        ? node.right
        : undefined;
  };
  const keysIn = (
    identity: Expression,
    keys: Expression,
    operator: string,
    joiner: string,
  ): Expression[] | undefined => {
    const found = operandsOf(keys, joiner).map((node) => mirrored(node, operator));
    const isRule = bareName(mirrored(ungrouped(identity), operator)) === one;
    return isRule && found.every((key) => key !== undefined) ? found : undefined;
  };
  return keysIn(rule.left, rule.right, '<>', 'or') ?? keysIn(rule.right, rule.left, '=', 'and');
}

function pathOf(node: Expression): string[] | undefined {
  if (node.kind !== 'property' || node.args?.length || node.type || node.brackets.length > 0)
    return undefined;
  const before = node.source ? pathOf(node.source) : [];
  return before && [...before, `${node.arrow ? '->' : ''}${node.name.text}`];
}
