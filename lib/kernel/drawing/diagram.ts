// Lays out a diagram of boxes and labelled edges, for subjects whose files hold no positions.
import { graphlib, layout, type Label } from '@dagrejs/dagre';
import { PADDING, SMALL_LINE, textWidth, TITLE_LINE } from '.';
import type { Box, Link, Shape, Sheet } from '.';

export type DiagramShape = Omit<Shape, keyof Box | 'inputs' | 'outputs' | 'icon'>;
export type DiagramLink = Omit<Link, 'route' | 'label'>;

export interface Diagram extends Pick<Sheet, 'id' | 'title'> {
  shapes: DiagramShape[];
  links: DiagramLink[];
  /** Where links lead. */
  direction: 'down' | 'up' | 'right';
}

/** A larger diagram is slow to lay out, and nobody could read it. */
export const MOST_DRAWN = { shapes: 120, links: 300 };

const DIRECTIONS = { down: 'TB', up: 'BT', right: 'LR' } as const;
const SMALL_SCALE = 12 / 14;

const widest = (lines: string[]): number => lines.reduce((most, line) => Math.max(most, textWidth(line)), 0);

/** Nothing, if the diagram is past `MOST_DRAWN`. */
export function layOut({ id, title, shapes, links, direction }: Diagram): Sheet | undefined {
  if (shapes.length > MOST_DRAWN.shapes || links.length > MOST_DRAWN.links) return undefined;
  const hasEndTexts = links.some(({ start, end }) => start?.texts ?? end?.texts);
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({
    rankdir: DIRECTIONS[direction],
    ...(hasEndTexts ? { nodesep: 70, edgesep: 60, ranksep: 90 } : { nodesep: 30, edgesep: 16, ranksep: 44 }),
  });
  // By number, as the library keeps its nodes in plain objects and users' names may be `__proto__`.
  const keys = new Map(shapes.map(({ element }, index) => [element, `${index}`]));
  const ends = ({ from, to }: DiagramLink): [string, string] => [keys.get(from) ?? '', keys.get(to) ?? ''];
  shapes.forEach((shape, index) => graph.setNode(`${index}`, sizeOf(shape)));
  links.forEach((link, index) => {
    const { lines = [] } = link;
    const size = { width: Math.ceil(widest(lines) * SMALL_SCALE), height: lines.length * SMALL_LINE };
    graph.setEdge(...ends(link), { ...size, labelpos: 'c' }, `${index}`);
  });
  layout(graph);

  const placed = shapes.map((shape, index) => ({
    ...shape,
    ...boxOf(graph.node(`${index}`)),
    inputs: 0,
    outputs: 0,
  }));
  const routed = links.map((link, index): Link => {
    const edge = graph.edge(...ends(link), `${index}`);
    const route = edge.points.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }));
    return { ...link, route, label: boxOf({ ...route[route.length >> 1], ...edge }) };
  });
  return { id, title, frames: [], connectors: [], shapes: placed, links: routed };
}

function sizeOf({ lines, compartments = [], outline }: DiagramShape): Label {
  const text = Math.max(widest(lines), widest(compartments.flat()) * SMALL_SCALE);
  const lists = compartments.reduce((sum, { length }) => sum + length * SMALL_LINE + PADDING, 0);
  return {
    width: Math.ceil(text) + PADDING * (outline ? 5 : 4),
    height: lines.length * TITLE_LINE + 2 * PADDING + lists,
  };
}

/** The library places a box by its centre. */
function boxOf({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box>): Box {
  return { x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height };
}
