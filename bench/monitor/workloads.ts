import type { JsonObject } from '../../lib/base/input/json';

/** Every event is legal. After the first `instances` events, that many instances stay alive. */
export interface Workload {
  name: string;
  text: string;
  events(instances: number): Generator<JsonObject, never>;
}

const LOCKS = `acquire(id) matches {event:'acquire', id:id};
  release(id) matches {event:'release', id:id};`;

function* releaseAtRandom(instances: number): Generator<JsonObject, never> {
  const live = Array.from({ length: instances }, (_, id) => id);
  for (const id of live) yield { event: 'acquire', id };
  for (let id = instances, seed = 1; ; id++) {
    seed = (seed * 48271) % 2147483647;
    yield { event: 'release', id: live[seed % instances] as number };
    live[seed % instances] = id;
    yield { event: 'acquire', id };
  }
}

export const ALTERNATION: Workload = {
  name: 'A',
  text: "on matches {event:'on'}; off matches {event:'off'}; Main = (on off)*;",
  *events() {
    for (;;) yield* [{ event: 'on' }, { event: 'off' }];
  },
};

export const RESOURCES: Workload = {
  name: 'B',
  text: `${LOCKS} Main = {let id; acquire(id) (release(id) | Main)}?;`,
  events: releaseAtRandom,
};

export const EXCLUSIVE_RESOURCES: Workload = {
  name: 'B2',
  text: `${LOCKS} about(id) matches acquire(id) | release(id);
    Main = {let id; acquire(id) ((Main | release(id)) /\\ (about(id) >> release(id) all))}?;`,
  events: releaseAtRandom,
};

export const QUEUE: Workload = {
  name: 'C',
  text: `put(m) matches {event:'put', id:m}; take(m) matches {event:'take', id:m}; anyTake matches take(_);
    Main = {let m; put(m) ((anyTake | Main) /\\ (anyTake >> take(m) all))}?;`,
  *events(instances) {
    for (let id = 0; ; id++) {
      if (id >= instances) yield { event: 'take', id: id - instances };
      yield { event: 'put', id };
    }
  },
};

/** Legal as long as all devices get their turn within a minute. */
export const HEARTBEATS: Workload = {
  name: 'heartbeat',
  text: `beat(d) matches {event:'beat', id:d};
    Main = {let d; beat(d) (beat(d) >> (beat(d) within 1min)* : Main)}?;`,
  *events(instances) {
    for (let turn = 0; ; turn++) yield { event: 'beat', id: turn % instances };
  },
};

/** The next events, as JSON text. */
export function nextLines(events: Generator<JsonObject, never>, count: number): string[] {
  return Array.from({ length: count }, () => JSON.stringify(events.next().value));
}
