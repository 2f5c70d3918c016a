import { compileUse, type EventTypes, type UseMatcher } from '../matching/event-type';

import type { Report } from '../report';
import { typeKey, type Data, type Equation, type Expression, type Tree } from '../syntax/tree';
import { compileEventTypes } from './event-types';
import { inferFacts, partsOf, type Facts, type Resolve } from './facts';
import { findComputing, leadingTo } from './fronts';
import { findNumericVariables } from './numeric-variables';
import { depthFirst } from './graph';
import { movesOf, type Move } from './moves';
import { findHoles, findSpawners, type Hole } from './recursion';
import { commonShape, type Shape } from './shapes';

/** An expression with all that the engine needs to know of it. */
export interface Compiled extends Facts {
  expression: Expression;
  /** For a use. */
  match: UseMatcher | undefined;
  /** For a use: the variables that it may bind only to numbers. */
  numeric: string[] | undefined;
  /** Whether a data expression stands at its front. */
  computes: boolean;
  /** Whether it may be able to end although one of those has no value. */
  haltsUncomputed: boolean;
  /** For a use: what an event must hold to match it. */
  shapes: Shape[];
  commonShape: Shape | undefined;
  /** The operand through which new instances arrive, if the other one is an instance. */
  hole: Hole | undefined;
  /** Whether it makes an instance as soon as it becomes due. */
  spawns: boolean;
  moves: Move[] | undefined;
  /** The expression as a state with no variable bound, kept by the engine once it has been needed. */
  bare: object | undefined;
  /** For a reference. */
  target: Equation | undefined;
}

/** A checked specification. It never changes, and all its monitors share it. */
export interface Program {
  main: Expression;
  /** By the id of the expression. */
  compiled: Compiled[];
  /** The expressions that Main leads to. */
  reachable: Expression[];
  /** Whether a verdict can depend on time. */
  readsClock: boolean;
  /** Whether any of its expressions `computes`. */
  computes: boolean;
  types: EventTypes;
}

export function compiledAt(program: Program, id: number): Compiled {
  return program.compiled[id] as Compiled;
}

export function compileProgram(tree: Tree, report: Report): Program {
  const { types, shapes } = compileEventTypes(tree.declarations, report);
  const equations = new Map(tree.equations.toReversed().map((equation) => [equation.name, equation]));
  const main = findMain(tree, equations, report);
  const resolve: Resolve = (expression) => {
    if (expression.kind !== 'reference') return undefined;
    const equation = equations.get(expression.name);
    return equation?.parameters.length === expression.args.length ? equation : undefined;
  };
  const reachable = depthFirst([main], (expression) => partsOf(expression, resolve));
  checkDefinitions(tree, reachable, equations, report);
  const factsOf = inferFacts(reachable, resolve);
  checkRecursion(reachable, factsOf, resolve, report);
  const holes = findHoles(reachable, factsOf, resolve);
  const spawners = findSpawners(reachable, holes, resolve);
  const computing = findComputing(reachable, resolve);
  const alwaysHalting = [...computing].filter((expression) => factsOf(expression).nullable);
  const uncomputed = leadingTo(alwaysHalting, reachable, resolve);
  const numeric = findNumericVariables(tree, resolve, types);
  const compiled = tree.expressions.map((expression): Compiled => {
    const { nullable, mayHalt, mayBecomeAll, skippable, timed, free } = factsOf(expression);
    const isUse = expression.kind === 'use';
    const own = (isUse && shapes.get(typeKey(expression.name, expression.args.length))) || [];
    return {
      nullable,
      mayHalt,
      mayBecomeAll,
      skippable,
      timed,
      free,
      expression,
      match: isUse ? compileUse(expression, types, numeric.get(expression)) : undefined,
      numeric: isUse ? numeric.get(expression) : undefined,
      computes: computing.has(expression),
      haltsUncomputed: uncomputed.has(expression),
      shapes: own,
      commonShape: commonShape(own),
      hole: holes.get(expression),
      moves: movesOf(expression, factsOf, resolve),
      bare: undefined,
      spawns: spawners.has(expression),
      target: resolve(expression),
    };
  });
  const readsClock =
    reachable.some(({ kind }) => kind === 'within' || kind === 'quiet') ||
    tree.declarations.some(({ guard }) => guard && callsNow(guard));
  return { main, compiled, reachable, readsClock, computes: computing.size > 0, types };
}

function callsNow(data: Data): boolean {
  return (
    (data.kind === 'call' && data.name === 'now') || ('operands' in data && data.operands.some(callsNow))
  );
}

function findMain(tree: Tree, equations: Map<string, Equation>, report: Report): Expression {
  const main = equations.get('Main');
  if (!main) {
    const [first] = tree.equations;
    const example = `Main = ${first?.name ?? 'any*'};`;
    const reason = `there is no equation Main, where monitoring starts; add one, such as "${example}"`;
    throw report.error(reason, first?.at ?? { line: 1, column: 1 });
  }
  if (main.parameters.length > 0) {
    throw report.error('Main takes no parameters; rename this equation, and refer to it from Main', main.at);
  }
  return main.body;
}

function checkDefinitions(
  tree: Tree,
  reachable: Expression[],
  equations: Map<string, Equation>,
  report: Report,
): void {
  const used = new Set(['Main']);
  for (const expression of reachable) {
    if (expression.kind !== 'reference') continue;
    const { name, at } = expression;
    used.add(name);
    if (equations.has(name)) continue;
    const meant = [...tree.equations, ...tree.declarations].find(
      (other) => other.name.toLowerCase() === name.toLowerCase(),
    );
    throw report.error(`there is no equation ${name}${meant ? `; did you mean ${meant.name}?` : ''}`, at);
  }
  for (const equation of tree.equations) {
    const { name, at } = equation;
    const first = equations.get(name) ?? equation;
    if (!used.has(name)) report.warn(`Main never leads to ${name}, so it checks nothing`, at);
    else if (first !== equation)
      throw report.error(`${name} is already defined on line ${first.at.line}`, at);
  }
}

function checkRecursion(
  reachable: Expression[],
  factsOf: (expression: Expression) => Facts,
  resolve: Resolve,
  report: Report,
): void {
  const enteredAtOnce = (expression: Expression): Expression[] =>
    expression.kind === 'concatenation' && !factsOf(expression.left).skippable
      ? [expression.left]
      : partsOf(expression, resolve);
  depthFirst(reachable, enteredAtOnce, (cycle) => {
    const references = cycle.filter((expression) => expression.kind === 'reference');
    const [{ name, at }] = references as [(typeof references)[number]];
    const advice = 'put an event that is not optional before it';
    throw report.error(`${name} can come back to itself without taking an event; ${advice}`, at);
  });
}
