import type { FlowNode } from './flow-node';
import type { FlowMap } from './mutants/flow-map';
import { nameNodes } from './mutants/names';

/** Gives a node's place, such as `Heating › thermostat`, by its id. */
export function placeNamer(flow: FlowNode[]): (nodeId: string) => string {
  const names = nameNodes({ live: new Map(flow.map((node) => [node.id, node])) } as FlowMap);
  return (nodeId) => names.get(nodeId)?.place ?? nodeId;
}
