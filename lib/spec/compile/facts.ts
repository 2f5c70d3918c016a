import { operandsOf, variablesIn, type Equation, type Expression } from '../syntax/tree';

/** What is known of an expression before any event. */
export interface Facts {
  /** The trace may end here, whatever the conditions say. */
  nullable: boolean;
  /** The trace may end here if the conditions fall the right way. */
  mayHalt: boolean;
  /** Some events may turn it into `all`. */
  mayBecomeAll: boolean;
  /** What follows it may be reached with no event, at once or after a quiet period. */
  skippable: boolean;
  /** A deadline or a quiet period may run from the moment that it becomes due. */
  timed: boolean;
  /** Its free variables, with those of the equations that it refers to, as scope is dynamic. */
  free: Names;
}

export type Names = readonly string[];
export const NO_NAMES: Names = [];

/** The equation that a reference stands for, if it is defined with that many parameters. */
export type Resolve = (expression: Expression) => Equation | undefined;

const NOTHING: Facts = {
  nullable: false,
  mayHalt: false,
  mayBecomeAll: false,
  skippable: false,
  timed: false,
  free: NO_NAMES,
};

export function unite(first: Names, second: Names): Names {
  if (first === second || second.length === 0) return first;
  if (first.length === 0) return second;
  const united = new Set([...first, ...second]);
  return united.size === first.length ? first : [...united];
}

export function except(names: Names, isLeftOut: (name: string) => boolean): Names {
  if (!names.some(isLeftOut)) return names;
  return names.every(isLeftOut) ? NO_NAMES : names.filter((name) => !isLeftOut(name));
}

/** The operands of an expression, or the body of the equation that it refers to. */
export function partsOf(expression: Expression, resolve: Resolve): Expression[] {
  const target = resolve(expression);
  return target ? [target.body] : operandsOf(expression);
}

/** The least solution of the rules. It comes soonest if parts stand before what contains them. */
export function inferFacts(expressions: Expression[], resolve: Resolve): (expression: Expression) => Facts {
  const facts = new Map<Expression, Facts>();
  const factsOf = (expression: Expression): Facts => facts.get(expression) ?? NOTHING;
  const dependants = new Map<Expression, Expression[]>(expressions.map((expression) => [expression, []]));
  for (const expression of expressions) {
    for (const part of partsOf(expression, resolve)) dependants.get(part)?.push(expression);
  }
  const work = new Set(expressions);
  for (const expression of work) {
    work.delete(expression);
    const derived = derive(expression, factsOf, resolve);
    if (weight(derived) === weight(factsOf(expression))) continue;
    facts.set(expression, derived);
    for (const dependant of dependants.get(expression) ?? []) work.add(dependant);
  }
  return factsOf;
}

/** Facts only ever grow, so equal weights mean equal facts. */
function weight({ free, ...flags }: Facts): number {
  return Object.values(flags).filter(Boolean).length + free.length;
}

function derive(expression: Expression, factsOf: (expression: Expression) => Facts, resolve: Resolve): Facts {
  const halting = { nullable: true, mayHalt: true, skippable: true };
  switch (expression.kind) {
    case 'empty':
    case 'all':
      return { ...NOTHING, ...halting, mayBecomeAll: expression.kind === 'all' };
    case 'use':
      return { ...NOTHING, free: ownVariables(expression) };
    case 'reference': {
      const target = resolve(expression);
      if (!target) return NOTHING;
      const body = factsOf(target.body);
      const inherited = except(body.free, (name) => target.parameters.includes(name));
      return { ...body, free: unite(inherited, ownVariables(expression)) };
    }
    case 'star':
    case 'optional':
    case 'closure':
      return { ...factsOf(expression.body), ...halting };
    case 'quiet':
      return { ...NOTHING, skippable: true, timed: true };
    case 'within':
      return { ...factsOf(expression.body), timed: true, mayBecomeAll: false };
    case 'plus':
      return factsOf(expression.body);
    case 'times':
      return { ...factsOf(expression.body), ...(expression.count === 0 && halting) };
    case 'let': {
      const body = factsOf(expression.body);
      return { ...body, free: except(body.free, (name) => name === expression.name) };
    }
    default: {
      const { kind } = expression;
      const [left, right] = [factsOf(expression.left), factsOf(expression.right)];
      const combine = (fact: Exclude<keyof Facts, 'free'>, either: boolean): boolean =>
        either ? left[fact] || right[fact] : left[fact] && right[fact];
      const own = ownVariables(expression.kind === 'filter' ? expression.selector : expression);
      return {
        nullable: combine('nullable', kind === 'union'),
        mayHalt: combine('mayHalt', kind === 'union' || kind === 'if'),
        mayBecomeAll: combine('mayBecomeAll', kind !== 'intersection' && kind !== 'filter'),
        skippable: combine('skippable', kind === 'union'),
        timed: left.timed || (right.timed && (kind !== 'concatenation' || left.mayHalt)),
        free: unite(unite(right.free, left.free), own),
      };
    }
  }
}

/** The variables in an expression's own arguments or condition. */
export function ownVariables(expression: Expression): Names {
  if (expression.kind === 'if') return [...new Set(variablesIn(expression.condition))];
  return 'args' in expression ? [...new Set(expression.args.flatMap(variablesIn))] : NO_NAMES;
}
