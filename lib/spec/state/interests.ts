import type { Json } from '../../base/input/json';
import { approximate } from '../../base/input/long-integer';
import { compiledAt } from '../compile/program';
import { ANY_SHAPE, type Shape } from '../compile/shapes';
import type { Argument, Use } from '../syntax/tree';
import { extendKey, type Key } from './event-index';
import { limitIn } from '../values/no-value';
import type { Instance } from './instances';
import type { State, Term } from './state';
import type { Terms } from './terms';
import { lookUp, type Bindings } from '../values/bindings';

/** Events of one shape, with certain values at the keys whose bits are set in `known`. */
export interface Interest {
  shape: Shape;
  known: number;
  key: Key;
}

const EVERYTHING: Interest[] = [{ shape: ANY_SHAPE, known: 0, key: undefined }];
/** No event has a property inside a level of itself. It keeps an instance that waits for nothing on file. */
const NOTHING: Interest[] = [
  { shape: { constants: [{ path: [{ level: 0 }, 0], value: 0 }], keys: [] }, known: 0, key: undefined },
];
const MAX_PARTS_SEARCHED = 1000;

/** The events that an instance must see. Any other passes it by, as it would under the rules of the language. */
export function interestsOf(terms: Terms, { role, selector, state }: Instance): Interest[] {
  const first = selector ?? state;
  const isUse = (part: State): part is Term =>
    part.kind === 'term' && terms.expressionOf(part).kind === 'use';
  if (role !== 'both' && isUse(first)) return orNothing(interestsOfUse(terms, first));
  const interests: Interest[] = [];
  const open: State[] = [];
  try {
    for (let searched = 0, part: State | undefined = first; part; part = open.pop()) {
      if (role !== 'both' && isUse(part)) interests.push(...interestsOfUse(terms, part));
      else if (++searched > MAX_PARTS_SEARCHED) return EVERYTHING;
      else if (!(role === 'both' ? openPassing : openRefusing)(terms, part, open, interests))
        return EVERYTHING;
    }
  } catch (thrown) {
    // The event that meets the same limit will say so.
    limitIn(thrown);
    return EVERYTHING;
  }
  return orNothing(interests);
}

function orNothing(interests: Interest[]): Interest[] {
  return interests.length > 0 ? interests : NOTHING;
}

/** Finds the only events that a state might take. False if there is no telling. */
function openRefusing(terms: Terms, state: State, open: State[]): boolean {
  if (state.kind === 'all' || state.kind === 'chain') return false;
  if (state.kind === 'term') {
    const expanded = terms.expand(state);
    if (!expanded) return false;
    open.push(expanded);
  } else if (state.kind === 'filter') open.push(state.selector, state.right);
  else if ('body' in state) open.push(state.body);
  else if ('left' in state) {
    open.push(state.left);
    if (state.kind !== 'concatenation' || state.left.halts) open.push(state.started ?? state.right);
  }
  return true;
}

/** Finds the only events that a state might not take unchanged. False if there is no telling. */
function openPassing(terms: Terms, state: State, open: State[], interests: Interest[]): boolean {
  switch (state.kind) {
    case 'all':
      return true;
    case 'term': {
      const expanded = terms.expand(state);
      // Expanded, `t(x) >> all` is `all`, but as written it binds x.
      if (!expanded || (expanded.kind === 'all' && state.unbound.length > 0)) return false;
      open.push(expanded);
      return true;
    }
    case 'filter':
      interests.push(...interestsOfUse(terms, state.selector));
      open.push(state.right);
      return true;
    case 'intersection':
      open.push(state.left, state.right);
      return true;
    case 'closure':
    case 'let':
    case 'deadline':
      open.push(state.body);
      return true;
    default:
      return false;
  }
}

function interestsOfUse(terms: Terms, { id, bindings }: Term): Interest[] {
  const { expression, shapes, commonShape } = compiledAt(terms.program, id);
  const { args } = expression as Use;
  const common = commonShape && interestIn(commonShape, args, bindings);
  if (common && common.known === (1 << common.shape.keys.length) - 1) return [common];
  if (shapes.length === 1) return [interestIn(shapes[0] as Shape, args, bindings)];
  const interests: Interest[] = [];
  for (const shape of shapes) interests.push(interestIn(shape, args, bindings));
  return interests;
}

function interestIn(shape: Shape, args: Argument[], bindings: Bindings): Interest {
  const interest: Interest = { shape, known: 0, key: undefined };
  let bit = 1;
  for (const { parameter } of shape.keys) {
    const value = approximate(knownValue(args[parameter] as Argument, bindings));
    // An object matches as a pattern, and not by equality.
    if (value !== undefined && (typeof value !== 'object' || value === null)) {
      interest.known |= bit;
      interest.key = extendKey(interest.key, value);
    }
    bit <<= 1;
  }
  return interest;
}

function knownValue(argument: Argument, bindings: Bindings): Json | undefined {
  if (argument.kind === 'variable') return lookUp(bindings, argument.name);
  return argument.kind === 'literal' ? argument.value : undefined;
}
