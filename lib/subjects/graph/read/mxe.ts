// Test Suite Designer's files: mxGraph XML, with an event node inside each vertex.
import { XmlElement } from '@rgrove/parse-xml';
import type { Source } from '../../../base/input/files';
import { positionAt } from '../../../base/text/position';
import { InputError } from '../../../base/input/input-error';
import { parseXmlSource } from '../../../base/input/xml';
import { cleanName, type Draft, type Locate } from './draft';
import { draftOfEventGraph, type EventNode } from './event-graph';

const XML_LIMITS = { text: 50_000_000, nesting: 1000 };

const childrenOf = ({ children }: XmlElement): XmlElement[] =>
  children.filter((child) => child instanceof XmlElement);

export function readMxe(written: Source): Draft {
  const { root, source } = parseXmlSource(written, XML_LIMITS);
  const at =
    ({ start }: XmlElement): Locate =>
    () => ({ file: source.name, ...positionAt(source.text, Math.max(0, start)) });
  if (root.name !== 'mxGraphModel')
    throw new InputError(`an .mxe file starts with <mxGraphModel>, not <${root.name}>`, at(root)());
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
