// Stored by the monitor service, so a change here needs a new version and a way to read the old one.
import { InputError } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import { depthFirst } from '../compile/graph';
import type { Hole } from '../compile/recursion';
import type { Witness } from '../contract';
import { chain, closure, deadline, filter, node, operandsOf, quiet, round, scope } from '../state/build';
import { Instances, trailOf, type Role } from '../state/instances';
import { ALL, EMPTY, type Pair, type State, type Term } from '../state/state';
import type { Terms } from '../state/terms';
import type { Bindings } from '../values/bindings';

const VERSION = 1;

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
  | [kind: 'chain', body: Part, instances: SavedInstance[]];

type Snapshot = {
  version: number;
  time: number;
  events: number;
  recent: Seen[];
  witnesses: [index: number, time: number, event: Json][];
  /** The last is the whole state. */
  parts: Saved[];
};

export function toSnapshot({ state: root, time, events, recent }: Memory): Json {
  const states = depthFirst([root], partsOf);
  const positions = new Map(states.map((state, position) => [state, position]));
  const part = (state: State): Part => positions.get(state) as Part;
  const witnesses = new Map<number, Snapshot['witnesses'][number]>();
  const seen = (witness: Witness): Seen => {
    witnesses.set(witness.index, [witness.index, witness.time, witness.event]);
    return witness.index;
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
      case 'chain': {
        const instances = state.instances
          .list()
          .map((instance): SavedInstance => [
            instance.role,
            part(instance.state),
            instance.selector ? part(instance.selector) : null,
            trailOf(instance).map(seen),
          ]);
        return ['chain', part(state.body), instances];
      }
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
  const snapshot = { version: VERSION, time, events, parts: states.map(save), recent: recent.map(seen) };
  return { ...snapshot, witnesses: [...witnesses.values()] } satisfies Snapshot;
}

export function fromSnapshot(terms: Terms, json: Json): Memory {
  const { version, time, events, recent, witnesses, parts } = json as Snapshot;
  if (version !== VERSION) {
    throw new InputError(
      `the monitor's state has the format ${version}, and this release reads ${VERSION}; upgrade Shakedown`,
    );
  }
  const byIndex = new Map(witnesses.map(([index, at, event]) => [index, { index, time: at, event }]));
  const seen = (index: Seen): Witness => byIndex.get(index) as Witness;
  const states: State[] = [];
  const part = (position: Part): State => states[position] as State;
  const term = (position: Part): Term => states[position] as Term;
  const load = (saved: Saved): State => {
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
      case 'chain': {
        const instances = new Instances();
        for (const [role, state, selector, trail] of saved[2]) {
          const [opening, ...latest] = trail.map(seen);
          const instance = instances.create(
            role,
            selector === null ? undefined : term(selector),
            opening,
            latest,
          );
          instances.update(terms, instance, part(state));
        }
        return chain(instances, part(saved[1]), []);
      }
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
  for (const saved of parts) states.push(load(saved));
  return { state: part(states.length - 1), time, events, recent: recent.map(seen) };
}

function partsOf(state: State): State[] {
  if (state.kind === 'quiet') return [state.origin];
  if (state.kind === 'deadline') return [state.timer.origin, state.body];
  if (state.kind !== 'chain') return operandsOf(state);
  const ofInstances = state.instances
    .list()
    .flatMap(({ state: own, selector }) => (selector ? [own, selector] : [own]));
  return [...ofInstances, state.body];
}

function listOf(bindings: Bindings): [string, Json][] {
  return bindings ? [[bindings.name, bindings.value], ...listOf(bindings.rest)] : [];
}
