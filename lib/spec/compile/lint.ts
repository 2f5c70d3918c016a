import { plural } from '../../base/text/words';
import type { Report } from '../report';
import type { Position } from '../../base/text/position';
import {
  typeKey,
  variablesIn,
  type Data,
  type Declaration,
  type Expression,
  type Tree,
} from '../syntax/tree';
import { ownVariables, partsOf } from './facts';
import { depthFirst } from './graph';
import { compiledAt, type Program } from './program';

/** Warns of what is legal but hardly meant, and of what the RML reference judges otherwise. */
export function lint(tree: Tree, program: Program, report: Report): void {
  lintTypeNames(tree, program, report);
  lintUnusedTypes(tree, program, report);
  for (const declaration of tree.declarations) lintGuard(declaration, report);
  for (const expression of program.reachable) {
    lintAll(expression, program, report);
    if (expression.kind === 'reference' && !compiledAt(program, expression.id).target) {
      const given = plural(expression.args.length, 'argument');
      report.warn(`${expression.name} is not defined with ${given}, so this accepts nothing`, expression.at);
    }
  }
  for (const name of compiledAt(program, program.main.id).free) lintFreeVariable(name, program, report);
}

function lintTypeNames({ declarations }: Tree, program: Program, report: Report): void {
  const declared = new Set(declarations.map(({ name, parameters }) => typeKey(name, parameters.length)));
  const arities = new Map(declarations.map(({ name, parameters }) => [name, parameters.length]));
  const check = (name: string, arity: number, at: Position): void => {
    if (declared.has(typeKey(name, arity))) return;
    const other = arities.get(name);
    const problem =
      other === undefined
        ? 'is not declared'
        : `is given ${plural(arity, 'argument')} but declared with ${plural(other, 'parameter')}`;
    const advice = other === 0 && arity === 1 ? `; if a group follows it, write (${name}) (…)` : '';
    report.warn(`the event type ${name} ${problem}, so it never matches${advice}`, at);
  };
  for (const part of declarations.flatMap(({ alternatives }) => alternatives)) {
    if (part.kind === 'parent') check(part.name, part.parts.length, part.at);
  }
  for (const use of program.reachable) if (use.kind === 'use') check(use.name, use.args.length, use.at);
}

function lintUnusedTypes({ declarations }: Tree, program: Program, report: Report): void {
  // By name alone, since a wrong number of arguments has a warning of its own.
  const parents = new Map<string, string[]>(declarations.map(({ name }) => [name, []]));
  for (const { name, alternatives } of declarations) {
    for (const part of alternatives) if (part.kind === 'parent') parents.get(name)?.push(part.name);
  }
  const uses = program.reachable.flatMap((use) => (use.kind === 'use' ? [use.name] : []));
  const used = new Set(depthFirst(['any', 'none', ...uses], (name) => parents.get(name) ?? []));
  for (const { name, at } of declarations) {
    if (!used.has(name)) report.warn(`the event type ${name} is declared, but Main never leads to it`, at);
    used.add(name);
  }
}

function lintGuard({ guard, parameters, alternatives, negated }: Declaration, report: Report): void {
  if (!guard) return;
  const inEquations = (data: Data): string[] => {
    if (data.kind !== 'binary') return [];
    return data.operator === '==' ? variablesIn(data) : data.operands.flatMap(inEquations);
  };
  const bound = new Set([...parameters, ...(negated ? [] : alternatives.flatMap(variablesIn))]);
  const read = variablesIn(guard);
  const defined = new Set(inEquations(guard));
  for (const name of new Set(read)) {
    // A variable that an equation defines and nothing else reads is a slip as well.
    if (bound.has(name) || (defined.has(name) && read.indexOf(name) !== read.lastIndexOf(name))) continue;
    const cause = negated ? 'the guard of a negated type sees only its parameters' : `nothing binds ${name}`;
    report.warn(`${cause}, so the condition on ${name} always holds`, guard.at);
  }
}

function lintAll(expression: Expression, program: Program, report: Report): void {
  const mayBecomeAll = (part: Expression): boolean => compiledAt(program, part.id).mayBecomeAll;
  const hides = (first: Expression, then: Expression): boolean =>
    mayBecomeAll(first) && !compiledAt(program, then.id).nullable;
  if (expression.kind === 'within' && mayBecomeAll(expression.body)) {
    const text = 'this can become "all", which then ends at the deadline too';
    report.warn(`${text}; to allow anything later, write "all" after the duration`, expression.at);
  } else if (
    expression.kind === 'shuffle' &&
    (mayBecomeAll(expression.left) || mayBecomeAll(expression.right))
  ) {
    const text = 'an operand of this shuffle can become "all", which goes on taking events';
    report.warn(`${text}; the RML reference drops it`, expression.at);
  } else if (
    (expression.kind === 'concatenation' && hides(expression.left, expression.right)) ||
    (expression.kind === 'times' && expression.count > 1 && hides(expression.body, expression.body))
  ) {
    const text = 'this can become "all", and then what follows stays pending for ever';
    report.warn(`${text}; the RML reference accepts the trace`, expression.at);
  }
}

function lintFreeVariable(name: string, program: Program, report: Report): void {
  const partsWhereFree = (expression: Expression): Expression[] => {
    const { target } = compiledAt(program, expression.id);
    if (target?.parameters.includes(name)) return [];
    return partsOf(expression, () => target).filter(({ id }) => compiledAt(program, id).free.includes(name));
  };
  const user = depthFirst([program.main], partsWhereFree).find((part) => ownVariables(part).includes(name));
  const effect =
    user?.kind === 'use' ? 'matches any value each time; write _ if that is meant' : 'has no value';
  report.warn(`no "let" introduces ${name}, so it ${effect}`, (user ?? program.main).at);
}
