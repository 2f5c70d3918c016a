// GraphWalker's JSON as a Moore machine: an edge is an event, and a vertex is a state whose name is its output.
import { InputError, placed, type Place } from '../../../base/input/input-error';
import type { JsonPath } from '../../../base/input/json';
import { shapeCheck } from '../../../base/input/schema';
import { cleanName, type Draft, type DraftState, type DraftTransition, type Locate } from './draft';

type Text = string | null;

interface Element {
  id?: Text;
  name?: Text;
  properties?: { blocked?: unknown; final?: unknown } | null;
}

type Vertex = Element & { sharedState?: Text };
type Edge = Element & { sourceVertexId?: Text; targetVertexId?: Text; guard?: Text };

interface WrittenModel {
  startElementId?: Text;
  vertices?: Vertex[];
  edges?: Edge[];
}

const TEXT = { type: ['string', 'null'] };
const listOf = (properties: object): object => ({
  type: 'array',
  items: { type: 'object', properties: { id: TEXT, name: TEXT, ...properties } },
});

const check = shapeCheck<{ models: WrittenModel[] }>({
  type: 'object',
  properties: {
    models: listOf({
      startElementId: TEXT,
      vertices: listOf({ sharedState: TEXT }),
      edges: listOf({ sourceVertexId: TEXT, targetVertexId: TEXT, guard: TEXT }),
    }),
  },
});

const isOn = (flag: unknown): boolean => String(flag).toLowerCase() === 'true';
const labelOf = ({ name, id }: Element, locate: Locate): string =>
  cleanName(name?.trim() || (id ?? ''), locate);

export function readGraphWalker(
  value: unknown,
  placeOf: (path: JsonPath) => Place,
  warn: (warning: string) => void,
): Draft {
  const { models } = check(value, placeOf);
  const starting = models.findIndex(({ startElementId }) => startElementId);
  if (starting === -1)
    throw new InputError(
      'no model has a "startElementId"; name the vertex or edge to start at',
      placeOf(['models']),
    );
  const shared = new Map<string, DraftState>();
  const states = new Set<DraftState>();
  const transitions: DraftTransition[] = [];
  let initial: DraftState | undefined;

  function stateOf(vertex: Vertex, locate: Locate): DraftState {
    const name = labelOf(vertex, locate);
    const key = vertex.sharedState?.trim();
    const state = (key ? shared.get(key) : undefined) ?? { name, output: name, final: false, locate };
    if (key) shared.set(key, state);
    state.final ||= isOn(vertex.properties?.final);
    states.add(state);
    return state;
  }

  models.forEach(({ vertices = [], edges = [], startElementId }, at) => {
    const isStart = ({ id }: Element): boolean => at === starting && id === startElementId;
    const byId = new Map<Text | undefined, DraftState | 'blocked'>();
    vertices.forEach((vertex, index) => {
      const locate = (): Place => placeOf(['models', at, 'vertices', index]);
      if (byId.has(vertex.id)) throw new InputError(`two vertices have the id "${vertex.id}"`, locate());
      const state = isOn(vertex.properties?.blocked) ? 'blocked' : stateOf(vertex, locate);
      byId.set(vertex.id, state);
      if (isStart(vertex) && state !== 'blocked') initial = state;
    });
    edges.forEach((edge, index) => {
      const path = ['models', at, 'edges', index];
      const locate = (): Place => placeOf(path);
      const [from, to] = [byId.get(edge.sourceVertexId), byId.get(edge.targetVertexId)];
      if (isOn(edge.properties?.blocked) || from === 'blocked' || to === 'blocked') return;
      const event = labelOf(edge, locate);
      if (edge.guard?.trim()) {
        const advice = 'guards cannot be honoured, so give each case a vertex of its own';
        throw new InputError(
          `the edge "${event}" has the guard "${edge.guard.trim()}"; ${advice}`,
          placeOf([...path, 'guard']),
        );
      }
      if (!to) throw new InputError(`the edge "${event}" leads to no vertex`, locate());
      if (from) transitions.push({ from, event, to, locate });
      if (isStart(edge)) {
        initial = { name: 'start', output: 'start', final: false, locate };
        transitions.push({ from: initial, event, to, locate });
      } else if (!from && (edge.id === startElementId || !edge.sourceVertexId)) {
        warn(
          placed(`the edge "${event}" is left out, as it has no source and tests start elsewhere`, locate()),
        );
      } else if (!from) throw new InputError(`the edge "${event}" comes from no vertex`, locate());
    });
  });

  if (!initial) {
    const fault = `the start element "${models[starting]?.startElementId}" is blocked, or is no vertex or edge of its model`;
    throw new InputError(fault, placeOf(['models', starting, 'startElementId']));
  }
  if (![...states].some(({ final }) => final)) for (const state of states) state.final = true;
  return { kind: 'moore', initial, states: [...states], transitions };
}
