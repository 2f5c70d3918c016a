// Stored by the monitor service, so a change here needs a new version and a way to read the old one.
import { InputError } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import type { Hole } from '../compile/recursion';
import type { Witness } from '../contract';
import { chain, closure, deadline, filter, node, operandsOf, quiet, round, scope } from '../state/build';
import { Instances, trailOf, type Instance, type Role } from '../state/instances';
import { ALL, EMPTY, type Pair, type State, type Term } from '../state/state';
import type { Terms } from '../state/terms';
import type { Bindings } from '../values/bindings';
import type { Piece } from './pieces';

export const VERSION = 1;
const PIECE_LENGTH = 200;

export interface Memory {
  state: State;
  time: number;
  events: number;
  recent: Witness[];
}

/** The position of an earlier part in the list. The list is flat, as states can be deeper than any stack. */
type Part = number;
/** The `index` of a witness. */
type Seen = number;
type SavedInstance = [role: Role, state: Part, selector: Part | null, trail: Seen[]];
type SavedChain = [kind: 'chain', body: Part, instances: SavedInstance[]];
type Saved =
  | [kind: 'empty' | 'all']
  | [kind: 'term', id: number, rounds: number, bindings: [string, Json][]]
  | [kind: Pair['kind'], left: Part, right: Part, hole: Hole | null, started: Part | null]
  | [kind: 'filter', left: Part, right: Part, hole: Hole | null, selector: Part]
  | [kind: 'closure', body: Part]
  | [kind: 'let', body: Part, name: string]
  | [kind: 'round', body: Part, repeat: Part, optional: boolean]
  | [kind: 'deadline', body: Part, origin: Part, at: number, startedBy: Seen | null]
  | [kind: 'quiet', origin: Part, until: number]
  | SavedChain;

export type Snapshot = {
  version: number;
  time: number;
  events: number;
  recent: Seen[];
  witnesses: [index: number, time: number, event: Json][];
  /** The last is the whole state. */
  parts: Saved[];
};

/** The state must not change until the last piece has been taken. */
export function* toPieces({ state: root, time, events, recent }: Memory): Generator<Piece> {
  const positions = new Map<State, Part>();
  const part = (state: State): Part => positions.get(state) as Part;
  const known = new Set<Seen>();
  const [parts, witnesses]: [Saved[], Snapshot['witnesses']] = [[], []];
  const seen = ({ index, time: at, event }: Witness): Seen => {
    if (known.size < known.add(index).size) witnesses.push([index, at, event]);
    return index;
  };
  const save = (state: State): Saved => {
    switch (state.kind) {
      case 'empty':
      case 'all':
        return [state.kind];
      case 'term':
        return ['term', state.id, state.rounds, listOf(state.bindings)];
      case 'filter':
        return ['filter', part(state.left), part(state.right), state.hole ?? null, part(state.selector)];
      case 'closure':
        return ['closure', part(state.body)];
      case 'let':
        return ['let', part(state.body), state.name];
      case 'round':
        return ['round', part(state.body), part(state.repeat), state.optional];
      case 'deadline': {
        const { origin, at, startedBy } = state.timer;
        return ['deadline', part(state.body), part(origin), at, startedBy ? seen(startedBy) : null];
      }
      case 'quiet':
        return ['quiet', part(state.origin), state.due];
      case 'chain':
        return ['chain', part(state.body), []];
      default:
        return [
          state.kind,
          part(state.left),
          part(state.right),
          state.hole ?? null,
          state.started ? part(state.started) : null,
        ];
    }
  };
  const saveInstance = (instance: Instance): SavedInstance => [
    instance.role,
    part(instance.state),
    instance.selector ? part(instance.selector) : null,
    trailOf(instance).map(seen),
  ];
  function* flush(): Generator<Piece> {
    if (parts.length > 0) yield [[0, 'parts'], parts.splice(0)];
    if (witnesses.length > 0) yield [[0, 'witnesses'], witnesses.splice(0)];
  }

  yield [[], [{ version: VERSION, time, events, parts: [], recent: recent.map(seen), witnesses: [] }]];
  const path = [visit(root)];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const next = top.operands.next();
    if (!next.done) {
      if (!positions.has(next.value)) path.push(visit(next.value));
      continue;
    }
    const { state, instances } = path.pop() as Visit;
    parts.push(save(state));
    positions.set(state, positions.size);
    if (parts.length >= PIECE_LENGTH) yield* flush();
    for (let from = 0; from < instances.length; from += PIECE_LENGTH) {
      const saved = instances.slice(from, from + PIECE_LENGTH).map(saveInstance);
      yield* flush();
      yield [[0, 'parts', part(state), 2], saved];
    }
  }
  yield* flush();
}

/** It pauses now and then, so that a host can do other work. */
export function* fromSnapshot(
  terms: Terms,
  json: Json,
  keep: (witness: Witness) => Witness,
): Generator<void, Memory> {
  const { version, time, events, recent, witnesses, parts } = json as Snapshot;
  if (version !== VERSION) {
    throw new InputError(
      `the monitor's state has the format ${version}, and this release reads ${VERSION}; upgrade Shakedown`,
    );
  }
  let steps = 0;
  const byIndex = new Map<Seen, Witness>();
  for (const [index, at, event] of witnesses) {
    byIndex.set(index, keep({ index, time: at, event }));
    if (++steps % PIECE_LENGTH === 0) yield;
  }
  const seen = (index: Seen): Witness => byIndex.get(index) as Witness;
  const states: State[] = [];
  const part = (position: Part): State => states[position] as State;
  const term = (position: Part): Term => states[position] as Term;
  const load = (saved: Exclude<Saved, SavedChain>): State => {
    switch (saved[0]) {
      case 'empty':
        return EMPTY;
      case 'all':
        return ALL;
      case 'term':
        return terms.term(
          saved[1],
          saved[3].reduceRight<Bindings>((rest, [name, value]) => ({ name, value, rest }), null),
          saved[2],
        );
      case 'filter':
        return filter(term(saved[4]), part(saved[1]), part(saved[2]), saved[3] ?? undefined);
      case 'closure':
        return closure(part(saved[1]));
      case 'let':
        return scope(saved[2], part(saved[1]));
      case 'round':
        return round(term(saved[2]), part(saved[1]), saved[3]);
      case 'deadline': {
        const startedBy = saved[4] === null ? undefined : seen(saved[4]);
        return deadline({ origin: term(saved[2]), at: saved[3], startedBy }, part(saved[1]));
      }
      case 'quiet':
        return quiet(term(saved[1]), saved[2]);
      default:
        return node(
          saved[0],
          part(saved[1]),
          part(saved[2]),
          saved[3] ?? undefined,
          saved[4] === null ? undefined : part(saved[4]),
        );
    }
  };
  function* loadChain([, body, saved]: SavedChain): Generator<void, State> {
    const instances = new Instances();
    for (const [role, state, selector, trail] of saved) {
      const [opening, ...latest] = trail.map(seen);
      const instance = instances.create(
        role,
        selector === null ? undefined : term(selector),
        opening,
        latest,
      );
      instances.update(terms, instance, part(state));
      if (++steps % PIECE_LENGTH === 0) yield;
    }
    return chain(instances, part(body), []);
  }
  for (const saved of parts) {
    states.push(saved[0] === 'chain' ? yield* loadChain(saved) : load(saved));
    if (++steps % PIECE_LENGTH === 0) yield;
  }
  return { state: part(states.length - 1), time, events, recent: recent.map(seen) };
}

/** A copy in which no deadline falls before `time`. */
export function postponed(snapshot: Snapshot, time: number): Snapshot {
  const later = (saved: Saved): Saved =>
    saved[0] === 'deadline' ? ['deadline', saved[1], saved[2], Math.max(saved[3], time), saved[4]] : saved;
  return { ...snapshot, parts: snapshot.parts.map(later) };
}

interface Visit {
  state: State;
  instances: Instance[];
  operands: Iterator<State>;
}

function visit(state: State): Visit {
  if (state.kind !== 'chain') return { state, instances: [], operands: partsOf(state).values() };
  const instances = state.instances.list();
  function* operands(body: State): Generator<State> {
    for (const { state: own, selector } of instances) yield* selector ? [own, selector] : [own];
    yield body;
  }
  return { state, instances, operands: operands(state.body) };
}

function partsOf(state: State): State[] {
  if (state.kind === 'quiet') return [state.origin];
  return state.kind === 'deadline' ? [state.timer.origin, state.body] : operandsOf(state);
}

function listOf(bindings: Bindings): [string, Json][] {
  return bindings ? [[bindings.name, bindings.value], ...listOf(bindings.rest)] : [];
}
