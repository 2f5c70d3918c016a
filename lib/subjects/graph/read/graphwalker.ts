// GraphWalker's JSON.
import { InputError, type Place } from '../../../base/input/input-error';
import type { JsonPath } from '../../../base/input/json';
import { shapeCheck } from '../../../base/input/schema';
import type { Diagram, DiagramElement } from './diagrams';

type Text = string | null;

interface WrittenElement {
  id?: Text;
  name?: Text;
  actions?: unknown;
  properties?: { blocked?: unknown; final?: unknown } | null;
}

interface WrittenModel extends WrittenElement {
  startElementId?: Text;
  vertices?: (WrittenElement & { sharedState?: Text })[];
  edges?: (WrittenElement & { sourceVertexId?: Text; targetVertexId?: Text; guard?: Text })[];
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

export const isOn = (flag: unknown): boolean => String(flag).trim().toLowerCase() === 'true';

export function readGraphWalker(value: unknown, placeOf: (path: JsonPath) => Place): Diagram[] {
  const elementAt = (path: JsonPath, { id, name, actions, properties }: WrittenElement): DiagramElement => ({
    id: id ?? '',
    name: name ?? undefined,
    blocked: isOn(properties?.blocked),
    actions: [actions].flat().filter((action) => typeof action === 'string'),
    locate: () => placeOf(path),
  });
  const { models } = check(value, placeOf);
  if (models.length === 0) throw new InputError('the list of models is empty', placeOf(['models']));
  return models.map(({ vertices = [], edges = [], startElementId, ...model }, at) => ({
    ...elementAt(['models', at], model),
    name: model.name?.trim() || 'model',
    start: startElementId || undefined,
    vertices: vertices.map((vertex, index) => ({
      ...elementAt(['models', at, 'vertices', index], vertex),
      sharedState: vertex.sharedState ?? undefined,
      final: isOn(vertex.properties?.final),
    })),
    edges: edges.map((edge, index) => ({
      ...elementAt(['models', at, 'edges', index], edge),
      source: edge.sourceVertexId ?? undefined,
      target: edge.targetVertexId ?? undefined,
      guard: edge.guard ?? undefined,
    })),
  }));
}
