import { CompileError } from '../errors';
import { compileKey } from '../expressions';
import type { Scope } from '../expressions/scope';
import type { Expression } from '../syntax/expression-tree';
import { printExpression } from '../syntax/print';
import type { Level } from './groups';
import { pathOf } from './shape';

const MAX_LEVELS = 256;

export interface Grouping {
  levels: Level[];
  /** Whether there is a `rollup` or a `cube`. */
  rolled: boolean;
  /** The place of an expression among those grouped by, or -1. */
  indexOf(expression: Expression): number;
}

export function compileGrouping(groupBy: Expression[], scope: Scope): Grouping {
  const identify = (expression: Expression): string =>
    (expression.kind === 'chain' && expression.links.every(({ kind }) => kind !== 'call') && !expression.root
      ? pathOf(expression, scope)
      : undefined) ?? printExpression(expression);
  const keys = new Map<string, Expression>();
  let sets: string[][] = [[]];
  let rolled = false;
  for (const expression of groupBy) {
    const [link, more] = expression.kind === 'chain' && !expression.root ? expression.links : [];
    const name = link?.kind === 'call' && !more ? link.name.text.toLowerCase() : '';
    const rolls = link?.kind === 'call' && (name === 'rollup' || name === 'cube');
    const members = rolls ? link.args : [expression];
    if (sets.length * (name === 'cube' ? 2 ** members.length : members.length) > MAX_LEVELS) {
      throw new CompileError(`group by may have at most ${MAX_LEVELS} levels`, expression);
    }
    for (const member of members) keys.set(identify(member), member);
    const ids = members.map(identify);
    const choices = rolls ? (name === 'cube' ? subsets(ids) : beginnings(ids)) : [ids];
    sets = sets.flatMap((set) => choices.map((choice) => [...set, ...choice]));
    rolled ||= rolls;
  }
  const ids = [...keys.keys()];
  const levels = sets.map((set): Level => {
    const uses = ids.map((id) => set.includes(id));
    const expressions = [...keys.values()].filter((_, index) => uses[index]);
    return { uses, key: expressions.length === 0 ? () => null : compileKey(expressions, scope) };
  });
  return { levels, rolled, indexOf: (expression) => ids.indexOf(identify(expression)) };
}

function beginnings(ids: string[]): string[][] {
  return [...ids.map((_, dropped) => ids.slice(0, ids.length - dropped)), []];
}

function subsets(ids: string[]): string[][] {
  return ids.reduce<string[][]>((sets, id) => sets.flatMap((set) => [[...set, id], set]), [[]]);
}
