import type { Json } from '../../input/json';
import { except } from '../compile/facts';
import { compiledAt, type Program } from '../compile/program';
import type { Expression, Reference } from '../syntax/tree';
import { Attempt } from './attempt';
import { evaluate, holds } from './evaluate';
import { orFault, type Fault } from './fault';
import { ALL, closure, EMPTY, filter, pair, scope, type State, type Term } from './state';
import { lookUp, without, type Bindings } from './values';

/** Turns a program's expressions into states, on behalf of one event. */
export class Terms {
  constructor(
    readonly program: Program,
    readonly attempt = new Attempt(),
  ) {}

  expressionOf(term: Term): Expression {
    return compiledAt(this.program, term.id).expression;
  }

  state(expression: Expression, bindings: Bindings): State {
    if (expression.kind === 'empty') return EMPTY;
    return expression.kind === 'all' ? ALL : this.term(expression.id, bindings);
  }

  term(id: number, bindings: Bindings, rounds = 0): Term {
    const { expression, free, nullable, mayHalt } = compiledAt(this.program, id);
    const halts = nullable || (mayHalt && this.halts(expression, bindings));
    const unbound = bindings ? except(free, (name) => lookUp(bindings, name) !== undefined) : free;
    return { kind: 'term', halts, unbound, id, bindings, rounds, isStar: expression.kind === 'star' };
  }

  /** What a reference or an `if` stands for. Undefined for a reference with the wrong number of arguments. */
  resolve(
    expression: Reference | (Expression & { kind: 'if' }),
    bindings: Bindings,
  ): Resolved | Fault | undefined {
    return orFault(() => {
      if (expression.kind === 'reference') return this.unfold(expression, bindings);
      return [holds(expression.condition, bindings) ? expression.left : expression.right, bindings];
    });
  }

  /** Gives a variable its value wherever it is unbound, with no recursion on the size of the state. */
  substitute(root: State, name: string, value: Json): State {
    const replaced = new Map<State, State>();
    const after = (state: State): State => replaced.get(state) ?? state;
    const affected = root.unbound.includes(name) ? [root] : [];
    for (const state of affected) {
      for (const part of partsOf(state)) if (part.unbound.includes(name)) affected.push(part);
    }
    for (const state of affected.reverse()) {
      const isTerm = state.kind === 'term';
      const result = isTerm
        ? this.term(state.id, { name, value, rest: state.bindings }, state.rounds)
        : rebuild(state, after);
      replaced.set(state, result);
    }
    return after(root);
  }

  private unfold(reference: Reference, outer: Bindings): Resolved | undefined {
    const { target } = compiledAt(this.program, reference.id);
    if (!target) return undefined;
    this.attempt.countUnfolding();
    const values = reference.args.map((argument) => evaluate(argument, outer));
    // Only what the body can read is passed on, so that a loop gathers no old values.
    let bindings: Bindings = null;
    for (const name of compiledAt(this.program, target.body.id).free) {
      const position = target.parameters.indexOf(name);
      const value = position === -1 ? lookUp(outer, name) : values[position];
      if (value !== undefined) bindings = { name, value, rest: bindings };
    }
    return [target.body, bindings];
  }

  /** A condition with no value does not let the trace end. */
  private halts(start: Expression, outer: Bindings): boolean {
    let [expression, bindings] = [start, outer];
    for (;;) {
      const { nullable, mayHalt } = compiledAt(this.program, expression.id);
      if (nullable || !mayHalt) return nullable;
      if (expression.kind === 'reference' || expression.kind === 'if') {
        const resolved = this.resolve(expression, bindings);
        if (!Array.isArray(resolved)) return false;
        [expression, bindings] = resolved;
      } else if ('left' in expression) {
        const leftHalts = this.halts(expression.left, bindings);
        if (leftHalts === (expression.kind === 'union')) return leftHalts;
        expression = expression.right;
      } else if ('body' in expression) {
        if (expression.kind === 'let') bindings = without(bindings, expression.name);
        expression = expression.body;
      }
    }
  }
}

type Resolved = [expression: Expression, bindings: Bindings];

function partsOf(state: State): State[] {
  if (state.kind === 'filter') return [state.selector, state.left, state.right];
  if ('left' in state) return [state.left, state.right];
  return 'body' in state ? [state.body] : [];
}

function rebuild(state: State, after: (part: State) => State): State {
  if (state.kind === 'filter')
    return filter(after(state.selector) as Term, after(state.left), after(state.right));
  if ('left' in state) return pair(state.kind, after(state.left), after(state.right));
  if (state.kind === 'let') return scope(state.name, after(state.body));
  return state.kind === 'closure' ? closure(after(state.body)) : state;
}
