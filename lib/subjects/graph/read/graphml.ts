// GraphML, as yEd saves it for GraphWalker, with everything in the labels. Other tools put the same in named data.
import path from 'node:path';
import type { XmlElement } from '@rgrove/parse-xml';
import { InputError } from '../../../base/input/input-error';
import type { Diagram, DiagramElement, Edge, Vertex } from './diagrams';
import { isOn } from './graphwalker';
import { childrenOf, type LocateElement } from './xml';

const COMMENT = /("[^"\n]*"|'[^'\n]*')|\/\*[^]*?(?:\*\/|$)|(?<!\S)\/\/.*/g;
const REQUIREMENTS = /\bREQTAG\s*[:=].*/g;
/** At the end of a line, and with no semicolon, which would make it an action. */
const WEIGHTS = /\b(?:(?:weight|dependency) *= *[\d.]+[ \t\r]*){1,2}$/gim;
const BLOCKED = /\bBLOCKED\b(?!["'])/;
const SHARED = /\bSHARED\s*:\s*(\S+)/;

const localName = ({ name }: XmlElement): string => name.slice(name.indexOf(':') + 1);
const named = (parent: XmlElement, name: string): XmlElement[] =>
  childrenOf(parent).filter((child) => localName(child) === name);
const descendantsOf = (element: XmlElement): XmlElement[] =>
  childrenOf(element).flatMap((child) => [child, ...descendantsOf(child)]);

export function readGraphMl(root: XmlElement, at: LocateElement, file: string): Diagram {
  const keys = new Map(
    named(root, 'key').map(({ attributes }) => [attributes.id, attributes['attr.name']?.toLowerCase()]),
  );
  const graphs = named(root, 'graph');
  // A node with a graph inside it only groups the drawing.
  for (const graph of graphs) for (const node of named(graph, 'node')) graphs.push(...named(node, 'graph'));

  function read(
    element: XmlElement,
    index: number,
  ): { base: DiagramElement; label: string; data: Map<string | undefined, string> } {
    const entries = named(element, 'data');
    const data = new Map(entries.map(({ attributes: { key }, text }) => [keys.get(key) ?? key, text]));
    const drawn = entries
      .flatMap(descendantsOf)
      .filter((each) => /^(Node|Edge)Label$|^Label\.Text$/.test(localName(each)))
      .map(({ text }) => text.trim());
    const whole = (
      drawn.join('\n').trim() ||
      (data.get('label') ?? data.get('name') ?? data.get('event') ?? '')
    ).replace(COMMENT, '$1');
    const base = {
      id: element.attributes.id ?? `e${index}`,
      blocked: BLOCKED.test(whole) || isOn(data.get('blocked')),
      actions: [data.get('actions') ?? data.get('action') ?? []].flat(),
      locate: at(element),
    };
    return { base, data, label: whole.replace(BLOCKED, '').replace(REQUIREMENTS, '').replace(WEIGHTS, '') };
  }

  const nodes = graphs
    .flatMap((graph) => named(graph, 'node'))
    .filter((node) => named(node, 'graph').length === 0 && !isNote(node));
  const actions: string[] = [];
  const vertices = nodes.map((node, index): Vertex => {
    const { base, label, data } = read(node, index);
    const [name, ...first] = label.replace(SHARED, '').split(/\bINIT\s*:/);
    // GraphWalker runs these once, before the first step.
    actions.push(...first);
    return { ...base, name, sharedState: SHARED.exec(label)?.[1], final: isOn(data.get('final')) };
  });
  const edges = graphs
    .flatMap((graph) => named(graph, 'edge'))
    .map((edge, index): Edge => {
      const { base, label, data } = read(edge, index);
      const { name, guard = data.get('guard'), rest } = splitLabel(label, base);
      const { source, target } = edge.attributes;
      return { ...base, name, guard, actions: [...base.actions, rest], source, target };
    });
  const diagram = { name: path.parse(file).name, actions, vertices, edges, locate: at(root) };
  if (vertices.length === 0) throw new InputError('the graph has no node', diagram.locate());
  return withStart(diagram);
}

const isNote = (node: XmlElement): boolean =>
  descendantsOf(node).some((each) => localName(each) === 'UMLNoteNode');

/** `name [guard] / actions`. The guard may also come last. */
function splitLabel(
  label: string,
  { locate }: DiagramElement,
): { name: string; guard?: string; rest: string } {
  const end = label.search(/[[/]|$/);
  const open = label[end] === '[' ? end : label.search(/(?<=;\s{0,80})\[/);
  const name = label.slice(0, end);
  if (open === -1) return { name, rest: label.slice(end + 1) };
  let [close, depth] = [open, 1];
  while (depth > 0 && ++close < label.length)
    depth += Number(label[close] === '[') - Number(label[close] === ']');
  if (depth > 0) throw new InputError(`the guard of the edge "${name.trim()}" has no closing ]`, locate());
  const rest = (label.slice(end, open) + label.slice(close + 1)).replace(/^\s*\//, '');
  return { name, guard: label.slice(open + 1, close), rest };
}

/** A vertex named Start with one edge only marks that edge. With no such vertex and no shared one, the first is the start. */
function withStart(diagram: Diagram): Diagram {
  const { vertices, edges } = diagram;
  const [start, other] = vertices.filter(({ name }) => name?.trim().toLowerCase() === 'start');
  if (other) throw new InputError('a second vertex is named Start; a model has one', other.locate());
  if (!start)
    return vertices.some(({ sharedState }) => sharedState) ? diagram : { ...diagram, start: vertices[0]?.id };
  const touching = edges.filter(({ source, target }) => source === start.id || target === start.id);
  const [first] = touching;
  if (touching.length > 1 || !first || first.target === start.id) return { ...diagram, start: start.id };
  const rest = vertices.filter((vertex) => vertex !== start);
  const onlyPoints = !first.name?.trim() && first.actions.every((action) => action.trim() === '');
  return onlyPoints
    ? { ...diagram, vertices: rest, edges: edges.filter((edge) => edge !== first), start: first.target }
    : {
        ...diagram,
        vertices: rest,
        edges: edges.map((edge) => (edge === first ? { ...edge, source: undefined } : edge)),
        start: first.id,
      };
}
