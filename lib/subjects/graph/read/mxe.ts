// Test Suite Designer's files: mxGraph XML, with an event node inside each vertex.
import type { XmlElement } from '@rgrove/parse-xml';
import { InputError } from '../../../base/input/input-error';
import { cleanName, type Draft } from './draft';
import { draftOfEventGraph, type EventNode } from './event-graph';
import { childrenOf, type LocateElement } from './xml';

export function readMxe(root: XmlElement, at: LocateElement): Draft {
  const cells = childrenOf(root)
    .flatMap(childrenOf)
    .filter(({ name }) => name === 'mxCell');

  const nodes = new Map<string | undefined, EventNode>();
  for (const cell of cells.filter(({ attributes }) => attributes.vertex === '1')) {
    const locate = at(cell);
    const { id, value = '' } = cell.attributes;
    if (nodes.has(id)) throw new InputError(`two nodes have the id "${id}"`, locate());
    const event = childrenOf(cell).find(({ name }) => name.endsWith('.EventNode'));
    nodes.set(id, { name: cleanName(event?.attributes.name ?? value, locate), locate });
  }
  const arcs = cells
    .filter(({ attributes }) => attributes.edge === '1')
    .map((cell) => {
      const [from, to] = [nodes.get(cell.attributes.source), nodes.get(cell.attributes.target)];
      if (from && to) return { from, to, locate: at(cell) };
      const known = from ? ` from "${from.name}"` : to ? ` to "${to.name}"` : '';
      const fault = `the arc ${cell.attributes.id}${known} has a loose end; attach it to a node, or delete it`;
      throw new InputError(fault, at(cell)());
    });
  return draftOfEventGraph({ nodes: [...nodes.values()], arcs, locate: at(root) });
}
