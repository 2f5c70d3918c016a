import type { Source } from '../../../base/input/files';
import { InputError, type Place } from '../../../base/input/input-error';
import { isJsonObject, parseJson, placeInJson, type Json, type JsonPath } from '../../../base/input/json';
import { shapeCheck } from '../../../base/input/schema';
import type { FlowNode } from './flow-node';

export const MAX_NODES = 100_000;

const checkNodes = shapeCheck<FlowNode[]>({
  type: 'array',
  maxItems: MAX_NODES,
  items: {
    type: 'object',
    required: ['id', 'type'],
    properties: {
      id: { type: 'string', minLength: 1 },
      type: { type: 'string', minLength: 1 },
      wires: { type: 'array', items: { type: 'array', items: { type: 'string' } } },
    },
  },
});

/** A flow's objects, and the way back from one of them to its place in the file. */
export interface FlowFile {
  nodes: FlowNode[];
  placeOf(nodeId: string, ...setting: JsonPath): Place;
}

/** Reads a flows file, an export from the editor, or what the admin API's `GET /flows` answers. */
export function readFlow(source: Source): FlowFile {
  const json = parseJson(source.text, source.name);
  const root = listPath(json, source);
  const list = isJsonObject(json) ? json.flows : json;
  const placeAt = (path: JsonPath): Place => placeInJson(source, [...root, ...path]);
  const nodes = checkNodes(list, placeAt);

  const indexOf = new Map<string, number>();
  nodes.forEach(({ id }, index) => {
    const earlier = indexOf.get(id);
    if (earlier !== undefined) {
      const reason = `the id "${id}" is used twice, first on line ${placeAt([earlier]).line}; each node needs its own`;
      throw new InputError(reason, placeAt([index, 'id']));
    }
    indexOf.set(id, index);
  });
  const file: FlowFile = {
    nodes,
    placeOf: (nodeId, ...setting) => placeAt([indexOf.get(nodeId) ?? -1, ...setting]),
  };
  refuseRecursiveSubflows(file);
  return file;
}

function listPath(json: Json, source: Source): JsonPath {
  if (Array.isArray(json)) return [];
  if (isJsonObject(json) && Array.isArray(json.flows)) return ['flows'];
  const reason =
    'this is not a Node-RED flow, which is a list of nodes: use flows.json, or Export in the editor';
  throw new InputError(reason, placeInJson(source, []));
}

function refuseRecursiveSubflows({ nodes, placeOf }: FlowFile): void {
  const instancesIn = new Map<string | undefined, FlowNode[]>();
  for (const node of nodes.filter(({ type }) => type.startsWith('subflow:'))) {
    const instances = instancesIn.get(node.z) ?? [];
    instances.push(node);
    instancesIn.set(node.z, instances);
  }
  const finished = new Map<string, boolean>();
  const visit = (subflowId: string): void => {
    finished.set(subflowId, false);
    for (const instance of instancesIn.get(subflowId) ?? []) {
      const inner = instance.type.slice('subflow:'.length);
      if (finished.get(inner) === false) {
        throw new InputError('this subflow contains itself, so it can never start', placeOf(instance.id));
      }
      if (!finished.has(inner)) visit(inner);
    }
    finished.set(subflowId, true);
  };
  for (const { id, type } of nodes) if (type === 'subflow' && !finished.has(id)) visit(id);
}
