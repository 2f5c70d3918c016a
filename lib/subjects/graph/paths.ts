import type { Model, Transition } from './model';

/** A model, or the situations of one. */
export interface Network<Arc extends Transition> {
  states: { final: boolean }[];
  exits: Map<string, Arc[]>[];
}

/** By state, nearest first: the transition that a shortest path takes there. Null where the path is empty. */
export type PathTree<Arc = Transition> = Map<number, Arc | null>;

/** Holds the states that can be reached, each with the last transition on the way to it. */
export function pathsFromStart<Arc extends Transition>(
  { exits }: Network<Arc>,
  usable: (arc: Arc) => boolean = () => true,
): PathTree<Arc> {
  const tree: PathTree<Arc> = new Map([[0, null]]);
  for (const state of tree.keys()) {
    for (const choices of exits[state]?.values() ?? [])
      for (const arc of choices) if (!tree.has(arc.to) && usable(arc)) tree.set(arc.to, arc);
  }
  return tree;
}

/** Holds the states that lead to a final one, each with the first transition on the way. */
export function pathsToFinal<Arc extends Transition>({ states, exits }: Network<Arc>): PathTree<Arc> {
  const entries = states.map((): Arc[] => []);
  for (const row of exits)
    for (const choices of row.values()) for (const arc of choices) entries[arc.to]?.push(arc);
  const tree: PathTree<Arc> = new Map();
  states.forEach(({ final }, state) => final && tree.set(state, null));
  for (const state of tree.keys()) {
    for (const arc of entries[state] ?? []) if (!tree.has(arc.from)) tree.set(arc.from, arc);
  }
  return tree;
}

export function arcsTo<Arc extends Transition>(fromStart: PathTree<Arc>, state: number): Arc[] {
  const arcs: Arc[] = [];
  for (let arc = fromStart.get(state); arc; arc = fromStart.get(arc.from)) arcs.push(arc);
  return arcs.reverse();
}

export function arcsOnFrom<Arc extends Transition>(toFinal: PathTree<Arc>, state: number): Arc[] {
  const arcs: Arc[] = [];
  for (let arc = toFinal.get(state); arc; arc = toFinal.get(arc.to)) arcs.push(arc);
  return arcs;
}

export const eventsOf = (arcs: Transition[]): string[] => arcs.map(({ event }) => event);
export const eventsTo = (fromStart: PathTree, state: number): string[] => eventsOf(arcsTo(fromStart, state));
export const eventsOnFrom = (toFinal: PathTree, state: number): string[] =>
  eventsOf(arcsOnFrom(toFinal, state));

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
