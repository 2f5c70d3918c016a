import type { Expression, Use } from '../syntax/tree';
import type { Facts, Names, Resolve } from './facts';

/**
 * One way in which an expression can take its first event, worked out ahead. It spares the commonest steps, such
 * as that of `{let id; open(id) Rest}*`, all the states in between.
 */
export interface Move {
  use: Use;
  /** The variables of the `let`s around the use. The move serves only if the use binds them all. */
  introduced: Names;
  /** Whether the use is in an equation that reads no variable from outside. */
  isolated: boolean;
  /** What follows inside those `let`s and that equation, and then what follows outside them. */
  inner: Expression[];
  outer: Expression[];
}

const MAX_MOVES = 16;
const MAX_DEPTH = 12;

/** All of an expression's moves, in the order in which they get the event; undefined if it has other ways too. */
export function movesOf(
  root: Expression,
  factsOf: (expression: Expression) => Facts,
  resolve: Resolve,
): Move[] | undefined {
  const isEnclosed = (move: Move): boolean => move.isolated || move.introduced.length > 0;
  const followedBy = (moves: Move[] | undefined, rest: Expression): Move[] | undefined =>
    moves?.map((move) =>
      isEnclosed(move)
        ? { ...move, outer: [...move.outer, rest] }
        : { ...move, inner: [...move.inner, rest] },
    );
  const either = (first: Move[] | undefined, second: () => Move[] | undefined): Move[] | undefined => {
    const others = first && second();
    return others && first.length + others.length <= MAX_MOVES ? [...first, ...others] : undefined;
  };
  /** A move has one boundary, so nothing may follow between two. */
  const enclosed = (moves: Move[] | undefined, change: (move: Move) => Partial<Move>): Move[] | undefined =>
    moves?.every(({ outer }) => outer.length === 0)
      ? moves.map((move) => ({ ...move, ...change(move) }))
      : undefined;

  const find = (expression: Expression, depth: number): Move[] | undefined => {
    const inside = (part: Expression): Move[] | undefined =>
      depth < MAX_DEPTH ? find(part, depth + 1) : undefined;
    switch (expression.kind) {
      case 'empty':
        return [];
      case 'use':
        return [{ use: expression, introduced: [], isolated: false, inner: [], outer: [] }];
      case 'optional':
        return inside(expression.body);
      case 'star':
        return followedBy(inside(expression.body), expression);
      case 'plus':
        return followedBy(inside(expression.body), expression.rest);
      case 'union':
        return either(inside(expression.left), () => inside(expression.right));
      case 'concatenation': {
        const { nullable, mayHalt } = factsOf(expression.left);
        const first = followedBy(inside(expression.left), expression.right);
        if (!mayHalt) return first;
        return nullable ? either(first, () => inside(expression.right)) : undefined;
      }
      case 'let': {
        const { name, body } = expression;
        if (!factsOf(body).free.includes(name)) return inside(body);
        const moves = inside(body);
        if (moves?.some(({ introduced, isolated }) => isolated || introduced.includes(name)))
          return undefined;
        return enclosed(moves, ({ introduced }) => ({ introduced: [...introduced, name] }));
      }
      case 'reference': {
        const target = resolve(expression);
        if (!target || target.parameters.length > 0 || factsOf(expression).free.length > 0) return undefined;
        return inside(target.body)?.map((move) =>
          // Nothing in the equation reads a variable from outside, so what follows there needs none either.
          move.outer.length === 0 ? { ...move, isolated: true } : move,
        );
      }
      default:
        return undefined;
    }
  };
  return factsOf(root).timed ? undefined : find(root, 0);
}
