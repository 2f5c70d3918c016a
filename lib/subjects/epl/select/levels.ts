import { CompileError } from '../errors';
import { compileKey } from '../expressions';
import type { Scope } from '../expressions/scope';
import type { Call, Expression } from '../syntax/expression-tree';
import { printExpression } from '../syntax/print';
import { childrenOf, onlyLink, unwrapped } from '../syntax/walk';
import type { Level } from './groups';
import { pathOf } from './shape';

const MAX_LEVELS = 256;

export interface Grouping {
  levels: Level[];
  /** The expressions that are grouped by, each once. */
  keys: Expression[];
  /** Whether there is a `rollup` or a `cube`. */
  rolled: boolean;
  /** The place of an expression among those grouped by, or -1. */
  indexOf(expression: Expression): number;
  /** If the expression is a property, the places of the keys that read it. */
  keysReading(expression: Expression): number[];
}

export function compileGrouping(groupBy: Expression[], scope: Scope): Grouping {
  const identify = (expression: Expression): string =>
    (expression.kind === 'chain' && expression.links.every(({ kind }) => kind !== 'call') && !expression.root
      ? pathOf(expression, scope)
      : undefined) ?? printExpression(expression);
  const keys = new Map<string, Expression>();
  const idsOf = (member: Expression): string[] =>
    (member.kind === 'tuple' ? member.items : [unwrapped(member)]).map((key) => {
      keys.set(identify(key), key);
      return identify(key);
    });
  const choices = groupBy.map((expression) => setsOf(expression, idsOf));
  const rolled = groupBy.some((expression) => rollerOf(expression));
  let sets: string[][] = [[]];
  for (const [index, own] of choices.entries()) {
    checkCount(sets.length * own.length, groupBy[index] as Expression);
    sets = sets.flatMap((set) => own.map((choice) => [...set, ...choice]));
  }
  sets = [...new Map(sets.map((set) => [textOfSet(set), set])).values()];
  if (rolled && keys.size === 0)
    throw new CompileError('() cannot be the only grouping', groupBy[0] as Expression);
  const ids = [...keys.keys()];
  const levels = sets.map((set): Level => {
    const uses = ids.map((id) => set.includes(id));
    const expressions = [...keys.values()].filter((_, index) => uses[index]);
    return { uses, key: expressions.length === 0 ? () => null : compileKey(expressions, scope) };
  });
  const pathsIn = (expression: Expression): string[] => [
    ...(expression.kind === 'chain' && pathOf(expression, scope) ? [identify(expression)] : []),
    ...childrenOf(expression).flatMap(pathsIn),
  ];
  const paths = [...keys.values()].map(pathsIn);
  return {
    levels,
    keys: [...keys.values()],
    rolled,
    indexOf: (expression) => ids.indexOf(identify(expression)),
    keysReading(expression) {
      const id = expression.kind === 'chain' && identify(expression);
      return paths.flatMap((own, index) => (id && own.includes(id) ? index : []));
    },
  };
}

const textOfSet = (ids: string[]): string => JSON.stringify([...new Set(ids)].sort());

export function rollerOf(expression: Expression): Call | undefined {
  const link = onlyLink(expression);
  return link?.kind === 'call' && /^(rollup|cube|grouping sets)$/i.test(link.name.text) ? link : undefined;
}

function checkCount(count: number, at: Expression): void {
  if (count > MAX_LEVELS) throw new CompileError(`group by may have at most ${MAX_LEVELS} levels`, at);
}

/** The ways of grouping that one item of `group by` stands for. */
function setsOf(expression: Expression, idsOf: (member: Expression) => string[]): string[][] {
  const call = rollerOf(expression);
  if (!call) return [idsOf(expression)];
  const name = call.name.text.toLowerCase();
  checkCount(name === 'cube' ? 2 ** call.args.length : call.args.length, expression);
  const members = call.args.flatMap((member) => setsOf(member, idsOf));
  if (new Set(members.map(textOfSet)).size < members.length)
    throw new CompileError(`${name} has the same grouping twice`, expression);
  if (name === 'grouping sets') return members;
  return (name === 'cube' ? subsets(members) : beginnings(members)).map((chosen) => chosen.flat());
}

function beginnings<Item>(ids: Item[]): Item[][] {
  return [...ids.map((_, dropped) => ids.slice(0, ids.length - dropped)), []];
}

function subsets<Item>(ids: Item[]): Item[][] {
  return ids.reduce<Item[][]>((sets, id) => sets.flatMap((set) => [[...set, id], set]), [[]]);
}
