import type { Json } from '../../input/json';
import { compiledAt } from '../compile/program';
import { Fault } from './fault';
import {
  closure,
  EMPTY,
  filter,
  pair,
  scope,
  type Closure,
  type Filter,
  type Pair,
  type Scope,
  type State,
  type Term,
} from './state';
import type { Terms } from './terms';
import { lookUp, merge, without, type Bindings } from './values';

/** A state that waits for the step of one of its operands. */
interface Frame {
  state: Term | Pair | Filter | Closure | Scope;
  onRight: boolean;
  /** What the left operand of an intersection became. */
  left: State;
  /** What that operand, or a filter's selector, bound. */
  found: Bindings;
}

/**
 * The state after an event, or undefined if the event is refused. States nest as deep as there are live
 * instances, so the rules run on a stack of their own.
 */
export function step(terms: Terms, state: State, event: Json): State | undefined {
  return new Stepper(terms, event).run(state);
}

class Stepper {
  private readonly frames: Frame[] = [];
  /** The outcome of the step that ended last: what the state became, and what it bound. */
  private result: State | undefined;
  private found: Bindings = null;

  constructor(
    private readonly terms: Terms,
    private readonly event: Json,
  ) {}

  run(root: State): State | undefined {
    let next: State | undefined = root;
    for (;;) {
      while (next) next = this.enter(next);
      const frame = this.frames.pop();
      if (!frame) return this.result;
      next = this.result ? this.taken(frame, this.result) : this.refused(frame);
    }
  }

  // Each method below returns the state to step next, or nothing once it has set the outcome.

  private enter(state: State): State | undefined {
    switch (state.kind) {
      case 'empty':
        return this.end(undefined);
      case 'all':
        return this.end(state);
      case 'term':
        return this.enterTerm(state);
      case 'filter': {
        const found = this.match(state.selector);
        this.frames.push({ state, onRight: found === undefined, left: EMPTY, found: found ?? null });
        return found === undefined ? state.right : state.left;
      }
      case 'closure':
      case 'let':
        return this.wait(state, state.body);
      default:
        return this.wait(state, state.left);
    }
  }

  private enterTerm(term: Term): State | undefined {
    const { terms } = this;
    const { bindings } = term;
    const expression = terms.expressionOf(term);
    switch (expression.kind) {
      case 'empty':
      case 'all':
        return terms.state(expression, bindings);
      case 'use': {
        const found = this.match(term);
        if (found === undefined) terms.attempt.refusals?.push({ use: expression, bindings });
        return this.end(found === undefined ? undefined : EMPTY, found);
      }
      case 'reference':
      case 'if': {
        const resolved = terms.resolve(expression, bindings);
        if (Array.isArray(resolved)) return terms.state(...resolved);
        if (resolved instanceof Fault) terms.attempt.fault ??= resolved;
        return this.end(undefined);
      }
      case 'union':
        return this.wait(term, terms.state(expression.left, bindings));
      case 'times':
      case 'star':
      case 'plus':
        if (expression.kind === 'times' && expression.count === 0) return this.end(undefined);
        return this.wait(term, terms.state(expression.body, bindings));
      case 'optional':
        return terms.state(expression.body, bindings);
      case 'closure':
        return closure(terms.state(expression.body, bindings));
      case 'let':
        return scope(expression.name, terms.state(expression.body, without(bindings, expression.name)));
      default: {
        const left = terms.state(expression.left, bindings);
        const right = terms.state(expression.right, bindings);
        if (expression.kind !== 'filter') return pair(expression.kind, left, right);
        const selector = terms.term(expression.selector.id, bindings);
        // As written, `t(x) >> all` binds x once before it becomes `all`.
        if (left.kind === 'all' && right.kind === 'all') return this.end(left, this.match(selector));
        return filter(selector, left, right);
      }
    }
  }

  private refused(frame: Frame): State | undefined {
    const { state } = frame;
    if (state.kind === 'concatenation') return state.left.halts ? state.right : undefined;
    if (state.kind === 'shuffle' && !frame.onRight) return this.turnRight(frame, state);
    if (state.kind !== 'term') return undefined;
    const expression = this.terms.expressionOf(state);
    return expression.kind === 'union' ? this.terms.state(expression.right, state.bindings) : undefined;
  }

  private taken(frame: Frame, result: State): State | undefined {
    const { state, onRight } = frame;
    const { found } = this;
    this.terms.attempt.refusals?.splice(0);
    switch (state.kind) {
      case 'term':
        return this.end(pair('concatenation', result, this.laterRounds(state)), found);
      case 'concatenation':
      case 'shuffle':
        return this.end(
          onRight ? withOperands(state, state.left, result) : withOperands(state, result, state.right),
          found,
        );
      case 'intersection':
        if (onRight) return this.endMerged(withOperands(state, frame.left, result), frame.found);
        frame.left = result;
        frame.found = found;
        return this.turnRight(frame, state);
      case 'filter':
        if (onRight) return this.end(withOperands(state, state.left, result), found);
        return this.endMerged(withOperands(state, result, state.right), frame.found);
      case 'closure':
        return this.end(closure(result), found);
      case 'let': {
        const value = lookUp(found, state.name);
        if (value === undefined) return this.end(scope(state.name, result), found);
        return this.end(this.terms.substitute(result, state.name, value), without(found, state.name));
      }
    }
  }

  private laterRounds(term: Term): State {
    const expression = this.terms.expressionOf(term);
    if (expression.kind === 'star') return term;
    if (expression.kind === 'plus') return this.terms.state(expression.rest, term.bindings);
    const rounds = term.rounds + 1;
    return expression.kind === 'times' && rounds < expression.count ? { ...term, rounds } : EMPTY;
  }

  private match(use: Term): Bindings | undefined {
    return compiledAt(this.terms.program, use.id).match?.(this.event, use.bindings, this.terms.attempt);
  }

  private wait(state: Frame['state'], operand: State): State {
    this.frames.push({ state, onRight: false, left: EMPTY, found: null });
    return operand;
  }

  private turnRight(frame: Frame, state: Pair): State {
    frame.onRight = true;
    this.frames.push(frame);
    return state.right;
  }

  private end(result: State | undefined, found: Bindings = null): undefined {
    this.result = result;
    this.found = found;
    return undefined;
  }

  private endMerged(result: State, earlier: Bindings): undefined {
    const merged = merge(earlier, this.found);
    if (typeof merged !== 'string') return this.end(result, merged);
    this.terms.attempt.conflict = merged;
    return this.end(undefined);
  }
}

function withOperands(state: Pair | Filter, left: State, right: State): State {
  if (left === state.left && right === state.right) return state;
  return state.kind === 'filter' ? filter(state.selector, left, right) : pair(state.kind, left, right);
}
