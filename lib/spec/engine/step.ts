import type { Json } from '../../base/input/json';
import type { Move } from '../compile/moves';
import { compiledAt } from '../compile/program';
import { chain, closure, deadline, filter, pair, scope } from '../state/build';
import type { Instance } from '../state/instances';
import {
  EMPTY,
  type Constant,
  type Filter,
  type Pair,
  type Quiet,
  type State,
  type Term,
} from '../state/state';
import { substitute } from '../state/substitute';
import type { Terms } from '../state/terms';
import { lookUp, merge, without, type Bindings } from '../values/bindings';
import { Walk } from './walk';

/** A state that waits for the step of one of its operands. */
interface Frame {
  state: Exclude<State, Constant | Quiet>;
  onRight: boolean;
  /** What the left operand of an intersection became. */
  left: State;
  /** What that operand, or a filter's selector, bound. */
  found: Bindings;
  /** For a chain. */
  walk: Walk | undefined;
  below: Frame | undefined;
}

/**
 * The state after an event, or undefined if the event is refused. Instances that no chain can hold nest as deep
 * as they are many, so the rules run on a stack of their own.
 */
export function step(terms: Terms, state: State, event: Json): State | undefined {
  return new Stepper(terms, event).run(state);
}

class Stepper {
  private top: Frame | undefined = undefined;
  /** The outcome of the step that ended last: what the state became, and what it bound. */
  private result: State | undefined = undefined;
  private found: Bindings = null;
  private instance: Instance | undefined = undefined;

  constructor(
    private readonly terms: Terms,
    private readonly event: Json,
  ) {}

  run(root: State): State | undefined {
    let next: State | undefined = root;
    for (;;) {
      while (next) next = this.enter(next);
      const frame = this.top;
      if (!frame) return this.result;
      this.top = frame.below;
      if (frame.walk) this.instance = frame.walk.outer;
      next = this.result ? this.taken(frame, this.result) : this.refused(frame);
    }
  }

  // Each method below returns the state to step next, or nothing once it has set the outcome.

  private enter(state: State): State | undefined {
    switch (state.kind) {
      case 'term':
        return this.enterTerm(state);
      case 'empty':
        return this.end(undefined);
      case 'all':
        return this.end(state);
      case 'quiet':
        return this.refuse(state.origin);
      case 'chain': {
        const walk = new Walk(state, this.event, this.terms.attempt.refusals !== undefined, this.instance);
        return this.goInward(
          { state, onRight: false, left: EMPTY, found: null, walk, below: this.top },
          walk,
        );
      }
      case 'filter': {
        const found = this.match(state.selector);
        this.top = {
          state,
          onRight: found === undefined,
          left: EMPTY,
          found: found ?? null,
          walk: undefined,
          below: this.top,
        };
        return found === undefined ? state.right : state.left;
      }
      case 'closure':
      case 'let':
      case 'round':
      case 'deadline':
        return this.wait(state, state.body);
      default:
        return this.wait(state, state.left);
    }
  }

  private enterTerm(term: Term): State | undefined {
    const { terms } = this;
    const { bindings } = term;
    const { expression, moves } = compiledAt(terms.program, term.id);
    if (moves && !terms.attempt.refusals && this.move(moves, bindings)) return undefined;
    switch (expression.kind) {
      case 'use': {
        const found = this.match(term);
        if (found === undefined) return this.refuse(term);
        terms.attempt.named = true;
        return this.end(EMPTY, found);
      }
      // The commonest operators are stepped as they are written, with no state built for them.
      case 'union':
        return this.wait(term, terms.state(expression.left, bindings));
      case 'star':
        return this.wait(term, terms.state(expression.body, bindings));
      case 'optional':
        return terms.state(expression.body, bindings);
      default: {
        const expanded = terms.expand(term);
        if (expression.kind !== 'filter' || expanded?.kind !== 'all') return expanded ?? this.end(undefined);
        // As written, `t(x) >> all` binds x once before it becomes `all`.
        return this.end(expanded, this.match(terms.term(expression.selector.id, bindings)));
      }
    }
  }

  /** False if the move that matches does not serve, and the rules have to be followed one by one. */
  private move(moves: Move[], outside: Bindings): boolean {
    const { terms } = this;
    for (const { use, introduced, isolated, inner, outer } of moves) {
      let inside = isolated ? null : outside;
      for (const name of introduced) inside = without(inside, name);
      let found = compiledAt(terms.program, use.id).match?.(this.event, inside, terms.attempt);
      if (found === undefined) continue;
      for (const name of introduced) {
        const value = lookUp(found, name);
        if (value === undefined) return false;
        inside = { name, value, rest: inside };
        found = without(found, name);
      }
      terms.attempt.named = true;
      this.end(terms.sequence(inner, inside, terms.sequence(outer, outside, EMPTY)), found);
      return true;
    }
    this.end(undefined);
    return true;
  }

  private refused(frame: Frame): State | undefined {
    const { state, walk } = frame;
    if (walk) {
      if (walk.at) this.terms.attempt.refuser = walk.at;
      if (walk.at?.role === 'before') return this.goInward(frame, walk);
      const instance = walk.outward();
      return instance && this.visit(frame, instance);
    }
    if (state.kind === 'concatenation') return state.left.halts ? (state.started ?? state.right) : undefined;
    if (state.kind === 'shuffle' && !frame.onRight) return this.turnRight(frame, state);
    if (state.kind === 'union') return state.right;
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
        return this.end(pair('concatenation', result, state.isStar ? state : EMPTY), found);
      case 'round':
        return this.end(pair('concatenation', result, this.laterRounds(state.repeat)), found);
      case 'union':
        return this.end(result, found);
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
      case 'deadline':
        return this.end(deadline(state.timer, result), found);
      case 'chain':
        return this.takenInChain(frame, frame.walk as Walk, result);
      case 'let': {
        const value = lookUp(found, state.name);
        if (value === undefined) return this.end(scope(state.name, result), found);
        return this.end(substitute(this.terms, result, state.name, value), without(found, state.name));
      }
    }
  }

  private goInward(frame: Frame, walk: Walk): State {
    for (let instance = walk.inward(); instance; instance = walk.inward()) {
      if (!instance.selector || this.match(instance.selector) !== undefined)
        return this.visit(frame, instance);
    }
    this.top = frame;
    return walk.chain.body;
  }

  private visit(frame: Frame, instance: Instance): State {
    this.top = frame;
    this.instance = instance;
    return instance.state;
  }

  private takenInChain(frame: Frame, walk: Walk, result: State): State | undefined {
    const { at: instance, edits, chain: before } = walk;
    if (!instance) {
      const isSame = result === before.body && edits.length === 0;
      return this.end(isSame ? before : chain(before.instances, result, edits), this.found);
    }
    const goesOn = instance.role === 'both';
    if (!goesOn || result !== instance.state) walk.note({ instance, state: result });
    return goesOn ? this.goInward(frame, walk) : this.end(chain(before.instances, before.body, walk.edits));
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
    this.top = { state, onRight: false, left: EMPTY, found: null, walk: undefined, below: this.top };
    return operand;
  }

  private turnRight(frame: Frame, state: Pair): State {
    frame.onRight = true;
    this.top = frame;
    return state.right;
  }

  private refuse(term: Term): undefined {
    this.terms.attempt.refusals?.push({ term, instance: this.instance });
    return this.end(undefined);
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

/** A concatenation loses its `started` operand here, so those timers start again from this event. */
function withOperands(state: Pair | Filter, left: State, right: State): State {
  const isSame = left === state.left && right === state.right;
  if (state.kind === 'filter') return isSame ? state : filter(state.selector, left, right, state.hole);
  return isSame && !state.started ? state : pair(state.kind, left, right, state.hole);
}
