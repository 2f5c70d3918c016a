// Sizes follow the editor's, as the positions in a flow file are the centres of nodes of those sizes.
import { listIn, isJsonObject, type Json } from '../../../base/input/json';
import { shorten } from '../../../base/text/splice';
import { boundsOf, textWidth, type Box, type Frame, type Shape } from '../../../kernel/drawing';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import { asLabel } from '../node-types/node-type';
import type { Look } from './palette';

const GRID = 20;
const MIN_WIDTH = 100;
const MIN_HEIGHT = 30;
const LONGEST_LINE = 200;
const MOST_LINES = 40;
const GROUP_MARGIN = 25;

export const numberOrZero = (value: Json | undefined): number => Number(textIn(value)) || 0;

function centred(at: Record<string, Json | undefined>, width: number, height: number): Box {
  return { x: numberOrZero(at.x) - width / 2, y: numberOrZero(at.y) - height / 2, width, height };
}

const defaultLabel = (node: FlowNode): string =>
  nodeTypeOf(node).drawing?.label?.(node) ?? asLabel(node.label) ?? node.type.replace(/^shakedown-/, '');

export function nodeShape(node: FlowNode, look: Look, inputs: number, unnamed = defaultLabel(node)): Shape {
  const about = {
    element: node.id,
    title: node.type,
    fill: look.fill,
    disabled: node.d === true || undefined,
  };
  const { shape } = nodeTypeOf(node).drawing ?? {};
  if (shape === 'dot')
    return { ...about, ...centred(node, 10, 10), fill: '#eeeeee', lines: [], inputs: 0, outputs: 0 };
  const lines = (node.l ?? shape !== 'icon') ? linesOf(textIn(node.name) || unnamed) : [];
  const outputs = node.wires?.length ?? 0;
  const text = Math.max(0, ...lines.map(textWidth)) + 50 + 7 * inputs;
  const width = lines.length === 0 ? MIN_HEIGHT : Math.max(MIN_WIDTH, GRID * Math.ceil(text / GRID));
  const height = Math.max(MIN_HEIGHT, 15 * outputs, 6 + 24 * lines.length);
  const side = inputs > 0 && outputs === 0 ? 'right' : 'left';
  const icon: Shape['icon'] = look.icon === undefined ? undefined : { name: look.icon, side };
  return { ...about, ...centred(node, width, height), lines, icon, inputs, outputs };
}

/** In a name, a backslash, an n and a space break the line. */
const linesOf = (label: string): string[] =>
  label.split('\\n ', MOST_LINES).map((line) => shorten(line, LONGEST_LINE));

/** The input of a subflow, or one of its outputs. */
export function portShape(element: string, at: Record<string, Json>, output?: number): Shape {
  const isInput = output === undefined;
  return {
    element,
    title: isInput ? 'input' : `output ${output + 1}`,
    ...centred(at, 40, 40),
    lines: [isInput ? 'in' : `${output + 1}`],
    fill: '#eeeeee',
    inputs: isInput ? 0 : 1,
    outputs: isInput ? 1 : 0,
  };
}

/** A group as it was saved; one with no size goes around its members. */
export function groupFrame(group: FlowNode, shapes: Map<string, Shape>): Frame[] {
  const members = listIn(group.nodes).flatMap((id) => shapes.get(textIn(id)) ?? []);
  const saved = {
    x: numberOrZero(group.x),
    y: numberOrZero(group.y),
    width: numberOrZero(group.w),
    height: numberOrZero(group.h),
  };
  const hasSize = saved.width > 0 && saved.height > 0;
  if (!hasSize && members.length === 0) return [];
  const style = group.style !== undefined && isJsonObject(group.style) ? group.style : {};
  return [
    {
      ...(hasSize ? saved : boundsOf(members, GROUP_MARGIN)),
      label: style.label === false ? '' : shorten(textIn(group.name), LONGEST_LINE),
      fill: textIn(style.fill) || undefined,
      opacity: style['fill-opacity'] === undefined ? undefined : numberOrZero(style['fill-opacity']),
      stroke: textIn(style.stroke) || undefined,
    },
  ];
}
