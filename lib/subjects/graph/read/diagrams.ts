// GraphWalker's models, from JSON or GraphML, as one Moore machine: an edge is an event, and a vertex is a state whose
// name is its output.
import { InputError, placed } from '../../../base/input/input-error';
import { disambiguator } from '../../../base/structures/digests';
import { groupBy } from '../../../base/structures/groups';
import { plural } from '../../../base/text/words';
import type { Code } from '../expressions/parse';
import { listNames, MOST_WARNINGS } from '../model';
import { cleanName, type Draft, type DraftState, type DraftTransition, type Locate } from './draft';

export interface DiagramElement {
  id: string;
  name?: string;
  blocked: boolean;
  actions: string[];
  locate: Locate;
}

export interface Vertex extends DiagramElement {
  sharedState?: string;
  final: boolean;
}

export interface Edge extends DiagramElement {
  source?: string;
  target?: string;
  guard?: string;
}

/** What GraphWalker calls a model. */
export interface Diagram {
  name: string;
  /** The id of a vertex or an edge. */
  start?: string;
  actions: string[];
  vertices: Vertex[];
  edges: Edge[];
  locate: Locate;
}

type EdgeTransition = DraftTransition & { id: string };

const labelOf = ({ name, id, locate }: DiagramElement): string => cleanName(name?.trim() || id, locate);

export function draftOfDiagrams(diagrams: Diagram[], warn: (warning: string) => void): Draft {
  const starting = startingDiagram(diagrams);
  const shared = new Map<string, DraftState>();
  const states = new Set<DraftState>();
  const transitions: EdgeTransition[] = [];
  const [setup, entry]: [Code[], Code[]] = [[], []];
  const unique = disambiguator((name, count) => (count === 0 ? name : `${name}${count + 1}`));
  let initial: DraftState | undefined;
  let beforeStart: DraftState | undefined;

  // A vertex that only points to a shared state often has no name, so the named ones go first.
  const vertices = diagrams.flatMap((each) => each.vertices).filter(({ blocked }) => !blocked);
  const keyOf = ({ sharedState }: Vertex): string | undefined => sharedState?.trim().normalize() || undefined;
  const namesakes = groupBy(vertices, keyOf);
  function stateOf(vertex: Vertex): DraftState {
    const key = keyOf(vertex);
    const named = key === undefined ? vertex : namesakes.get(key)?.find(({ name }) => name?.trim());
    const name = labelOf(named ?? { ...vertex, name: key });
    const state = (key ? shared.get(key) : undefined) ?? {
      name,
      showsName: true,
      final: false,
      locate: vertex.locate,
    };
    if (key) shared.set(key, state);
    state.final ||= vertex.final;
    states.add(state);
    return state;
  }

  for (const diagram of diagrams) {
    // Each model has variables of its own.
    const scope = diagrams.length > 1 ? `${unique(diagram.name)}.` : '';
    const codeOf = ({ actions, locate }: Pick<DiagramElement, 'actions' | 'locate'>): Code[] =>
      actions.map((text) => ({ text, scope, locate }));
    const isStart = ({ id }: DiagramElement): boolean => diagram === starting && id === diagram.start;
    const byId = new Map<string | undefined, { state: DraftState; entry: Code[] } | 'blocked'>();
    setup.push(...codeOf(diagram));
    for (const vertex of diagram.vertices) {
      if (byId.has(vertex.id))
        throw new InputError(`two vertices have the id "${vertex.id}"`, vertex.locate());
      const end = vertex.blocked ? 'blocked' : { state: stateOf(vertex), entry: codeOf(vertex) };
      byId.set(vertex.id, end);
      if (!isStart(vertex) || end === 'blocked') continue;
      initial = end.state;
      entry.push(...end.entry);
    }
    for (const edge of diagram.edges) {
      const { id, locate } = edge;
      const [from, to] = [byId.get(edge.source), byId.get(edge.target)];
      if (edge.blocked || from === 'blocked' || to === 'blocked') continue;
      const event = labelOf(edge);
      if (!to) throw new InputError(`the edge "${event}" leads to no vertex`, locate());
      const guard = edge.guard?.trim() ? { text: edge.guard, scope, locate } : undefined;
      const rest = { id, event, to: to.state, actions: [...codeOf(edge), ...to.entry], locate };
      if (from) transitions.push({ ...rest, from: from.state, guard });
      if (isStart(edge)) {
        initial = { name: 'start', showsName: true, final: false, locate };
        // GraphWalker takes its first edge whatever the guard says.
        transitions.push({ ...rest, from: initial });
        beforeStart = from?.state;
      } else if (!from && (id === diagram.start || !edge.source)) {
        warn(
          placed(`the edge "${event}" is left out, as it has no source and tests start elsewhere`, locate()),
        );
      } else if (!from) throw new InputError(`the edge "${event}" comes from no vertex`, locate());
    }
  }

  if (!initial)
    throw new InputError(
      `the start element "${starting.start}" is blocked, or is no vertex or edge of its model`,
      starting.locate(),
    );
  // A vertex that only holds the tail of the first edge is no state.
  if (beforeStart && !transitions.some(({ to }) => to === beforeStart)) states.delete(beforeStart);
  const hasBlocked = diagrams.some((each) =>
    [...each.vertices, ...each.edges].some(({ blocked }) => blocked),
  );
  if (hasBlocked) dropUnreached(initial, states, transitions, warn);
  if (![...states].some(({ final }) => final)) for (const state of states) state.final = true;
  const kept = transitions.filter(({ from }) => from === initial || states.has(from));
  tellApart(kept, warn);
  return {
    kind: 'moore',
    initial,
    states: [...states],
    transitions: kept,
    setup: [...setup, ...entry],
    adviceOnVariables: "give it a value in the model's actions",
  };
}

/** GraphWalker Studio writes the start's id into every model, also those that lack the element. */
function startingDiagram(diagrams: Diagram[]): Diagram {
  const found =
    diagrams.find(({ start, vertices, edges }) => [...vertices, ...edges].some(({ id }) => id === start)) ??
    diagrams.find(({ start }) => start);
  if (found) return found;
  throw new InputError(
    'no model says where tests start; in JSON give a "startElementId", and in GraphML name a vertex Start',
    diagrams[0]?.locate(),
  );
}

/** To block an element is to block what lies only behind it. */
function dropUnreached(
  initial: DraftState,
  states: Set<DraftState>,
  transitions: DraftTransition[],
  warn: (warning: string) => void,
): void {
  const exits = groupBy(transitions, ({ from }) => from);
  const reached = new Set([initial]);
  for (const state of reached) for (const { to } of exits.get(state) ?? []) reached.add(to);
  const lost = [...states].filter((state) => !reached.has(state));
  for (const state of lost) states.delete(state);
  if (lost[0])
    warn(
      placed(
        `left out, as no way that is not blocked leads there: ${listNames(lost.map(({ name }) => name))}`,
        lost[0].locate(),
      ),
    );
}

/** Edges of one name that no guard tells apart, and that do different things, each get their id in their name. */
function tellApart(transitions: EdgeTransition[], warn: (warning: string) => void): void {
  const actionsMatter = transitions.some(({ guard }) => guard);
  const effectOf = ({ actions = [] }: DraftTransition): string =>
    actionsMatter ? actions.map(({ text }) => text.trim()).join('') : '';
  let renamed = 0;
  for (const exits of groupBy(transitions, ({ from }) => from).values()) {
    for (const [event, edges] of groupBy(
      exits.filter(({ guard }) => !guard),
      (edge) => edge.event,
    )) {
      const [first] = edges;
      if (edges.every((edge) => edge.to === first.to && effectOf(edge) === effectOf(first))) continue;
      const unique = disambiguator((name, count) => (count === 0 ? name : `${name}.${count + 1}`));
      for (const edge of edges) edge.event = unique(cleanName(`${event}#${edge.id}`, edge.locate));
      if (++renamed > MOST_WARNINGS) continue;
      const names = listNames(edges.map((edge) => edge.event));
      warn(
        placed(
          `several edges "${event}" leave "${first.from.name}", so their events are ${names}`,
          first.locate(),
        ),
      );
    }
  }
  if (renamed > MOST_WARNINGS) warn(`edges share a name in ${plural(renamed - MOST_WARNINGS, 'more place')}`);
}
