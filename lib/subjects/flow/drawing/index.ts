import { groupBy } from '../../../base/structures/groups';
import { arrange, type Connector, type Drawing, type Shape, type Sheet } from '../../../kernel/drawing';
import { isContainer, isWiredNode } from '../model/complete-flow';
import { mapFlow, objectsIn, subflowOf, textIn, type FlowMap, type MutationContext } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodePoint } from '../model/points';
import { nodeTypeOf } from '../node-types';
import { FlowPlan } from '../plan';
import { Palette } from './palette';
import { groupFrame, nodeShape, numberOrZero, portShape } from './shapes';

const CREDIT = 'Icons of core nodes: Node-RED, by the OpenJS Foundation and contributors, Apache-2.0';
const SUBFLOW_FILL = '#ddaa99';

/** A sheet for each tab and subflow that runs, laid out as in the editor. */
export function drawFlow(plan: FlowPlan, context: MutationContext, nodeRed: string): Drawing {
  const map = mapFlow(plan.flow, context);
  const palette = new Palette(nodeRed, plan.pack);
  const members = groupBy(plan.flow, (node) => node.z);
  const containers = [...map.live.values()].filter(isContainer);
  const sheets = [...containers.filter(isTab), ...containers.filter((each) => !isTab(each))].flatMap(
    (container) => {
      const nodes = members.get(container.id) ?? [];
      return nodes.some(isWiredNode) ? [sheetOf(container, nodes, map, palette)] : [];
    },
  );
  return { sheets, icons: palette.icons, credit: CREDIT };
}

const isTab = ({ type }: FlowNode): boolean => type === 'tab';

function sheetOf(container: FlowNode, nodes: FlowNode[], map: FlowMap, palette: Palette): Sheet {
  const placed = nodes.filter((node) => 'x' in node && node.type !== 'group');
  const ports = subflowPorts(container);
  const shapes = [...placed.map((node) => shapeOf(node, map, palette)), ...ports.shapes];
  const elements = new Set(shapes.map(({ element }) => element));
  const connectors = [...placed.flatMap(connectorsFrom), ...ports.connectors].filter(
    ({ from, to }) => elements.has(from) && elements.has(to),
  );
  const hasPositions = placed.some(({ x, y }) => numberOrZero(x) !== 0 || numberOrZero(y) !== 0);
  const arranged = hasPositions ? shapes : arrange(shapes, connectors);
  const byElement = new Map(arranged.map((shape) => [shape.element, shape]));
  return {
    id: container.id,
    title: textIn(isTab(container) ? container.label : container.name) || container.type,
    frames: nodes
      .flatMap((node) => (node.type === 'group' ? groupFrame(node, byElement) : []))
      .sort((one, other) => other.width * other.height - one.width * one.height),
    shapes: arranged,
    connectors,
  };
}

function shapeOf(node: FlowNode, map: FlowMap, palette: Palette): Shape {
  const subflow = map.live.get(subflowOf(node) ?? '');
  if (subflow) {
    const look = palette.withCoreIcon({ fill: textIn(subflow.color) || SUBFLOW_FILL, icon: 'subflow' });
    const shape = nodeShape(node, look, Math.min(objectsIn(subflow.in).length, 1), textIn(subflow.name));
    return { ...shape, title: 'subflow', opens: subflow.id };
  }
  const takesInput = isWiredNode(node) && nodeTypeOf(node).drawing?.hasInput !== false && !map.isSource(node);
  const shape = nodeShape(node, palette.lookOf(node.type), takesInput ? 1 : 0);
  const isGoal = isWiredNode(node) && map.live.has(node.id) && !map.isHarness(node);
  return isGoal ? { ...shape, reachedBy: [nodePoint(node.id)] } : shape;
}

function connectorsFrom(node: FlowNode): Connector[] {
  const links = nodeTypeOf(node).drawing?.links?.(node);
  if (links) return links.map((to) => ({ from: node.id, output: 0, to, dashed: true }));
  return (node.wires ?? []).flatMap((targets, output) =>
    targets.map((to) => ({ from: node.id, output, to })),
  );
}

/** The input takes the subflow's own id, as the mutants of its wires do. */
function subflowPorts(subflow: FlowNode): Pick<Sheet, 'shapes' | 'connectors'> {
  const inputs = objectsIn(subflow.in).slice(0, 1);
  const outputs = objectsIn(subflow.out);
  const outputId = (index: number): string => `${subflow.id} output ${index}`;
  return {
    shapes: [
      ...inputs.map((input) => portShape(subflow.id, input)),
      ...outputs.map((output, index) => portShape(outputId(index), output, index)),
    ],
    connectors: [
      ...objectsIn(inputs[0]?.wires).map(({ id }) => ({ from: subflow.id, output: 0, to: textIn(id) })),
      ...outputs.flatMap(({ wires }, index) =>
        objectsIn(wires).map(({ id, port }) => ({
          from: textIn(id),
          output: numberOrZero(port),
          to: outputId(index),
        })),
      ),
    ],
  };
}
