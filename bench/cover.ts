// Covering tests against xstate/graph and a random walk, on the same machines; and the time for large graphs.
import { createMachine } from 'xstate';
import { createTestModel } from 'xstate/graph';
import { below } from '../lib/base/random/draws';
import { seededRandom, type Random } from '../lib/base/random/seeded';
import { testsFor } from '../lib/subjects/graph/cover';
import { arcCount, stateAt, transitionsFrom, transitionsOf, type Model } from '../lib/subjects/graph/model';
import { eventsOnFrom, pathsToFinal } from '../lib/subjects/graph/paths';
import { readModel } from '../lib/subjects/graph/read';
import { slotOfStep, walk } from '../lib/subjects/graph/walk';
import { specialsMachine } from './specials/machine';
import { benchmark, median, printTable, seconds, whole } from './support/measure';

const WALKS = 21;

const read = (written: object): Model => readModel({ name: 'model', text: JSON.stringify(written) }).model;
const eventsIn = (tests: string[][]): number => tests.reduce((sum, { length }) => sum + length, 0);

/** A ring, so that every state is useful, and other transitions at random. Any state may end a test. */
function randomMachine(size: number, degree: number): object {
  const random = seededRandom(1, `machine ${size}`);
  const targets = (state: number): number[] =>
    Array.from({ length: degree }, (_, event) => (event === 0 ? (state + 1) % size : below(random, size)));
  const states = Array.from({ length: size }, (_, state): [string, object] => [
    `s${state}`,
    { on: Object.fromEntries(targets(state).map((to, event) => [`e${event}`, `s${to}`])) },
  ]);
  return { initial: 's0', states: Object.fromEntries(states) };
}

/** A path through all nodes, and other arcs that `next` picks. */
function largeGraph(nodes: number, arcs: number, next: (from: number, random: Random) => number): object {
  const random = seededRandom(1, 'graph');
  const pairs = new Map<string, string[]>();
  const nameOf = (node: number): string => (node < 0 ? '[' : node >= nodes ? ']' : `n${node}`);
  const add = (from: number, to: number): unknown => pairs.set(`${from} ${to}`, [nameOf(from), nameOf(to)]);
  for (let node = -1; node < nodes; node++) add(node, node + 1);
  while (pairs.size < arcs) {
    const from = below(random, nodes);
    add(from, Math.min(nodes, Math.max(0, next(from, random))));
  }
  return { arcs: [...pairs.values()] };
}

/** The peer's tests, with each led on to a final state as ours are. */
function xstateTests(written: object, model: Model): string[][] {
  const toFinal = pathsToFinal(model);
  return createTestModel(createMachine(written))
    .getShortestPaths()
    .map(({ steps }) => steps.map(({ event }) => event.type).filter((type) => type !== 'xstate.init'))
    .map((events) => [...events, ...eventsOnFrom(toFinal, walk(model, events).at(-1)?.to ?? 0)]);
}

/** As GraphWalker's `random(edge_coverage(100))`: any transition at each step, until all have been taken. */
function randomWalk(model: Model, random: Random): number {
  const left = new Set(transitionsOf(model));
  let [state, events] = [0, 0];
  while (left.size > 0 || !stateAt(model, state).final) {
    const exits = transitionsFrom(model, state);
    const step = exits[below(random, exits.length)];
    state = step?.to ?? 0;
    if (!step) continue;
    left.delete(step);
    events += 1;
  }
  return events;
}

async function compare(name: string, written: object): Promise<(string | number)[]> {
  const model = read(written);
  const covered = (tests: string[][]): number =>
    new Set(
      tests.flatMap((events) =>
        walk(model, events)
          .filter(({ legal }) => legal)
          .map(slotOfStep),
      ),
    ).size;
  let [ours, theirs]: [string[][], string[][]] = [[], []];
  const ourTime = await seconds(() => (ours = testsFor(read(written)).map(({ events }) => events)));
  const theirTime = await seconds(() => (theirs = xstateTests(written, model)));
  if (covered(ours) !== arcCount(model)) throw new Error(`our tests miss a transition of ${name}`);
  const walked = median(
    Array.from({ length: WALKS }, (_, seed) => randomWalk(model, seededRandom(seed, 'walk'))),
  );
  const peer = `${whole(eventsIn(theirs))} (${Math.floor((100 * covered(theirs)) / arcCount(model))}%)`;
  return [
    name,
    whole(arcCount(model)),
    whole(eventsIn(ours)),
    peer,
    whole(walked),
    (theirTime / ourTime).toFixed(1),
  ];
}

benchmark(async () => {
  const rows = [await compare('specials', specialsMachine(true).model)];
  for (const [size, degree] of [
    [5, 2],
    [20, 3],
    [100, 4],
    [500, 4],
    [2000, 5],
  ] as const)
    rows.push(await compare(`${size} random states`, randomMachine(size, degree)));
  printTable([
    ['Events in all', 'Transitions', 'Ours', 'xstate/graph (covered)', 'Random walk', 'Its time / ours'],
    ...rows,
  ]);

  const shapes: Record<string, (nodes: number) => Parameters<typeof largeGraph>[2]> = {
    'arcs to anywhere': (nodes) => (_, random) => below(random, nodes),
    'arcs to a neighbour': () => (from, random) => from - 10 + below(random, 21),
    'arcs forward only': (nodes) => (from, random) => from + 1 + below(random, nodes - from),
  };
  const times: (string | number)[][] = [];
  for (const [name, next] of Object.entries(shapes)) {
    for (const arcs of [10_000, 100_000]) {
      const written = largeGraph(arcs / 4, arcs, next(arcs / 4));
      let events = 0;
      const time = await seconds(
        () => (events = eventsIn(testsFor(read(written)).map((test) => test.events))),
      );
      times.push([name, whole(arcs), whole(events), time.toFixed(2)]);
    }
  }
  printTable([['Graph', 'Arcs', 'Events', 'Seconds to read and cover'], ...times]);
});
