// The Chinese Postman problem, for tests that each lead from the start to a final state.
import { InputError } from '../../../base/input/input-error';
import { LIMITS, transitionsOf, type Model } from '../model';
import { minCostFlow, type Arc } from './min-cost-flow';

export type Fewest = 'events' | 'tests';

interface CountedArc extends Arc {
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
  const restart: CountedArc = { from: finish, to: 0, cost: testCost, times: 1 };
  const arcs: CountedArc[] = [
    ...transitionsOf(model).map(({ from, to, event }) => ({ from, to, event, cost: eventCost, times: 1 })),
    ...model.states.flatMap(({ final }, from) =>
      final ? { from, to: finish, cost: 0, times: model.kind === 'esg' ? 1 : 0 } : [],
    ),
    restart,
  ];
  const surplus = new Array<number>(finish + 1).fill(0);
  for (const { from, to, times } of arcs) {
    (surplus[to] as number) += times;
    (surplus[from] as number) -= times;
  }
  const flow = minCostFlow(surplus, arcs, LIMITS.eventsInTests * eventCost + (arcs.length + 1) * testCost);
  if (!flow) checkEventCount(Infinity);
  flow?.forEach((extra, index) => ((arcs[index] as CountedArc).times += extra));
  checkEventCount(arcs.reduce((sum, { event, times }) => sum + (event === undefined ? 0 : times), 0));

  const tests: string[][] = [];
  for (const arc of eulerCircuit(arcs, finish)) {
    if (arc === restart) tests.push([]);
    else if (arc.event !== undefined) tests.at(-1)?.push(arc.event);
  }
  return tests;
}

export function checkEventCount(events: number): void {
  if (events > LIMITS.eventsInTests)
    throw new InputError(
      `the tests would have more events than the limit of ${LIMITS.eventsInTests}; split the model`,
    );
}

/** Hierholzer's algorithm, from the last node. Uses up the arcs' `times`. */
function eulerCircuit(arcs: CountedArc[], last: number): CountedArc[] {
  const open = Array.from({ length: last + 1 }, (): CountedArc[] => []);
  for (const arc of arcs.toReversed()) if (arc.times > 0) open[arc.from]?.push(arc);
  const [walk, circuit]: [CountedArc[], CountedArc[]] = [[], []];
  do {
    const choices = open[walk.at(-1)?.to ?? last] as CountedArc[];
    const arc = choices.at(-1);
    if (!arc) circuit.push(walk.pop() as CountedArc);
    else if (walk.push(arc) && --arc.times === 0) choices.pop();
  } while (walk.length > 0);
  return circuit.reverse();
}
