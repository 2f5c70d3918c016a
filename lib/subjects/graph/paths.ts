import { exitsOf, type Model, type Transition } from './model';

/** By state, nearest first: the transition that a shortest path takes there. Null where the path is empty. */
export type PathTree = Map<number, Transition | null>;

/** Holds the states that can be reached, each with the last transition on the way to it. */
export function pathsFromStart(model: Model, usable: (step: Transition) => boolean = () => true): PathTree {
  const tree: PathTree = new Map([[0, null]]);
  for (const state of tree.keys()) {
    for (const step of exitsOf(model, state).values())
      if (!tree.has(step.to) && usable(step)) tree.set(step.to, step);
  }
  return tree;
}

/** Holds the states that lead to a final one, each with the first transition on the way. */
export function pathsToFinal({ states, exits }: Model): PathTree {
  const entries = states.map((): Transition[] => []);
  for (const row of exits) for (const step of row.values()) entries[step.to]?.push(step);
  const tree: PathTree = new Map();
  states.forEach(({ final }, state) => final && tree.set(state, null));
  for (const state of tree.keys()) {
    for (const step of entries[state] ?? []) if (!tree.has(step.from)) tree.set(step.from, step);
  }
  return tree;
}

export function eventsTo(fromStart: PathTree, state: number): string[] {
  const events: string[] = [];
  for (let step = fromStart.get(state); step; step = fromStart.get(step.from)) events.push(step.event);
  return events.reverse();
}

export function eventsOnFrom(toFinal: PathTree, state: number): string[] {
  const events: string[] = [];
  for (let step = toFinal.get(state); step; step = toFinal.get(step.to)) events.push(step.event);
  return events;
}

/** The paper's usefulness: each state lies on a path from the start to a final state. */
export function uselessStates(model: Model): { states: number[]; reason: string } | undefined {
  const missingIn = (tree: PathTree): number[] =>
    [...model.states.keys()].filter((state) => !tree.has(state));
  const unreached = missingIn(pathsFromStart(model));
  const [start, finish] = model.kind === 'esg' ? ['"["', '"]"'] : ['the initial state', 'a final state'];
  if (unreached.length > 0) return { states: unreached, reason: `cannot be reached from ${start}` };
  const trapped = missingIn(pathsToFinal(model));
  // The start is trapped whenever all else is, and is not where to look.
  const blamed = trapped.length > 1 ? trapped.filter((state) => state !== 0) : trapped;
  return blamed.length > 0 ? { states: blamed, reason: `cannot reach ${finish}` } : undefined;
}
