import { NO_NAMES, type Names } from '../compile/facts';
import { compiledAt, type Compiled, type Program } from '../compile/program';
import type { Expression, Reference } from '../syntax/tree';
import type { Attempt } from './attempt';
import { closure, deadline, filter, pair, quiet, round, scope } from './build';
import { evaluate, holds } from '../matching/evaluate';
import { NoValue, orNoValue } from '../values/no-value';
import { partsOfValues } from './footprint';
import { ALL, EMPTY, INSTANCES, NEVER, TIMERS, type State, type Term } from './state';
import { lookUp, without, type Bindings } from '../values/bindings';

/** Turns a program's expressions into states, on behalf of one event. */
export class Terms {
  constructor(
    readonly program: Program,
    readonly attempt: Attempt,
  ) {}

  expressionOf(term: Term): Expression {
    return compiledAt(this.program, term.id).expression;
  }

  state(expression: Expression, bindings: Bindings): State {
    if (expression.kind === 'empty') return EMPTY;
    return expression.kind === 'all' ? ALL : this.term(expression.id, bindings);
  }

  term(id: number, bindings: Bindings, rounds = 0): Term {
    const compiled = compiledAt(this.program, id);
    // Values that an expression does not read are kept for explanations, but not on the way into another equation.
    const keepsValues = bindings && (compiled.free.length > 0 || !compiled.target);
    if (rounds > 0 || keepsValues) return this.newTerm(compiled, bindings, rounds);
    return (compiled.bare ??= this.newTerm(compiled, null, 0)) as Term;
  }

  private newTerm(compiled: Compiled, bindings: Bindings, rounds: number): Term {
    const { expression, free, nullable, mayHalt, timed, spawns } = compiled;
    return {
      kind: 'term',
      halts: nullable || (mayHalt && this.halts(expression, bindings)),
      unbound: unboundOf(free, bindings),
      raw: (timed ? TIMERS : 0) | (spawns ? INSTANCES : 0),
      due: NEVER,
      // A new instance counts at once, so that the event that brings one too many can still be refused.
      size: (spawns ? 3 : 1) + (this.attempt.weighs ? partsOfValues(bindings) : 0),
      id: expression.id,
      bindings,
      rounds,
      isStar: expression.kind === 'star',
    };
  }

  /** The expressions one after the other, and then `last`. */
  sequence(expressions: Expression[], bindings: Bindings, last: State): State {
    let rest = last;
    for (let position = expressions.length - 1; position >= 0; position--) {
      const first = this.state(expressions[position] as Expression, bindings);
      rest = rest === EMPTY ? first : pair('concatenation', first, rest);
    }
    return rest;
  }

  /** What a reference or an `if` stands for. Undefined for a reference with the wrong number of arguments. */
  resolve(
    expression: Reference | (Expression & { kind: 'if' }),
    bindings: Bindings,
  ): Resolved | NoValue | undefined {
    return orNoValue(() => {
      if (expression.kind === 'reference') return this.unfold(expression, bindings);
      return [holds(expression.condition, bindings) ? expression.left : expression.right, bindings];
    });
  }

  /** The same with its outermost operator made explicit, and that operator's timer started. A use has none. */
  expand(term: Term): State | undefined {
    const { bindings } = term;
    const { expression, hole } = compiledAt(this.program, term.id);
    switch (expression.kind) {
      case 'use':
        return undefined;
      case 'empty':
      case 'all':
        return this.state(expression, bindings);
      case 'reference':
      case 'if': {
        const resolved = this.resolve(expression, bindings);
        if (resolved instanceof NoValue) this.attempt.noValue ??= resolved;
        return Array.isArray(resolved) ? this.state(resolved[0], resolved[1]) : undefined;
      }
      case 'times':
      case 'star':
      case 'plus':
      case 'optional':
        if (expression.kind === 'times' && expression.count === 0) return EMPTY;
        return round(
          term,
          this.state(expression.body, bindings),
          expression.kind === 'star' || expression.kind === 'optional',
        );
      case 'closure':
        return closure(this.state(expression.body, bindings));
      case 'let':
        return scope(expression.name, this.state(expression.body, without(bindings, expression.name)));
      case 'quiet':
        return quiet(term, this.attempt.time + expression.milliseconds);
      case 'within': {
        const { time, witness } = this.attempt;
        const timer = { origin: term, at: time + expression.milliseconds, startedBy: witness };
        return deadline(timer, this.state(expression.body, bindings));
      }
      default: {
        const left = this.state(expression.left, bindings);
        const right = this.state(expression.right, bindings);
        if (expression.kind !== 'filter') return pair(expression.kind, left, right, hole);
        return filter(this.term(expression.selector.id, bindings), left, right, hole);
      }
    }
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

function unboundOf(free: Names, bindings: Bindings): Names {
  if (!bindings) return free;
  let unbound = NO_NAMES;
  for (const name of free) if (lookUp(bindings, name) === undefined) unbound = [...unbound, name];
  return unbound;
}
