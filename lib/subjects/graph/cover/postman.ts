// The Chinese Postman problem, for tests that each lead from the start to a final state.
import { InputError } from '../../../base/input/input-error';
import { LIMITS, transitionsOf, type Model } from '../model';
import { minCostFlow, type Arc } from './min-cost-flow';

export type Fewest = 'events' | 'tests';

interface Road extends Arc {
  /** How often it must be taken. */
  times: number;
  event?: string;
}

/** Tests that take every arc. They have the fewest of one thing, and then the fewest of the other. */
export function postmanTours(model: Model, fewest: Fewest = 'events'): string[][] {
  const finish = model.states.length;
  // A cycle of changes to the flow has at most one arc for each node, so this outweighs any number of the lesser costs.
  const major = finish + 2;
  const [eventCost, testCost] = fewest === 'events' ? [major, 1] : [1, major];
  const restart: Road = { from: finish, to: 0, cost: testCost, times: 1 };
  const roads: Road[] = [
    ...transitionsOf(model).map(({ from, to, event }) => ({ from, to, event, cost: eventCost, times: 1 })),
    ...model.states.flatMap(({ final }, from) =>
      final ? { from, to: finish, cost: 0, times: model.kind === 'esg' ? 1 : 0 } : [],
    ),
    restart,
  ];
  const surplus = new Array<number>(finish + 1).fill(0);
  for (const { from, to, times } of roads) {
    (surplus[to] as number) += times;
    (surplus[from] as number) -= times;
  }
  const flow = minCostFlow(surplus, roads, LIMITS.eventsInTests * eventCost + (roads.length + 1) * testCost);
  if (!flow) checkEventCount(Infinity);
  flow?.forEach((extra, index) => ((roads[index] as Road).times += extra));
  checkEventCount(roads.reduce((sum, { event, times }) => sum + (event === undefined ? 0 : times), 0));

  const tests: string[][] = [];
  for (const road of eulerCircuit(roads, finish)) {
    if (road === restart) tests.push([]);
    else if (road.event !== undefined) tests.at(-1)?.push(road.event);
  }
  return tests;
}

export function checkEventCount(events: number): void {
  if (events > LIMITS.eventsInTests)
    throw new InputError(
      `the tests would have more events than the limit of ${LIMITS.eventsInTests}; split the model`,
    );
}

/** Hierholzer's algorithm, from the last node. Uses up the roads' `times`. */
function eulerCircuit(roads: Road[], last: number): Road[] {
  const open = Array.from({ length: last + 1 }, (): Road[] => []);
  for (const road of roads.toReversed()) if (road.times > 0) open[road.from]?.push(road);
  const [walk, circuit]: [Road[], Road[]] = [[], []];
  do {
    const choices = open[walk.at(-1)?.to ?? last] as Road[];
    const road = choices.at(-1);
    if (!road) circuit.push(walk.pop() as Road);
    else if (walk.push(road) && --road.times === 0) choices.pop();
  } while (walk.length > 0);
  return circuit.reverse();
}
