// The nodes that start messages, each with what a focus on it holds.
import { addTo } from '../../../../base/structures/groups';
import type { Entry } from '../../../../kernel/subject/world';
import { isWiredNode } from '../../model/complete-flow';
import { textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { nodeTypeOf } from '../../node-types';
import type { FlowPlan } from '../../plan';
import { millisecondsIn } from '../../settings/typed-values';
import type { Focuses } from '.';
import { startsItself } from './facts';
import type { Unit } from './graph';
import { isHomeNode } from './signals';

const TIMER_IN_CODE = /(?<=,\s*)\d+(\s*\*\s*\d+)*(?=\s*\))/g;

export function entriesOf(plan: FlowPlan, focuses: Focuses): Entry[] {
  const standIns = new Set(plan.undecidedTypes);
  const nodes = plan.flow.filter(
    (node) =>
      isWiredNode(node) &&
      !node.d &&
      focuses.graph.holding(node.id).length > 0 &&
      isEntry(node, plan, standIns),
  );
  const parts = nodes.map((node) => ({ node, part: focuses.partFor([node]).part }));
  const comingTo = new Map<Unit, string[]>();
  for (const { node, part } of parts) for (const unit of part.reached) addTo(comingTo, unit, node.id);
  const elementsOf = (units: Iterable<Unit>): FlowNode[] => [
    ...new Set([...units].flatMap(({ members }) => members)),
  ];

  return parts.map(({ node, part: { reached, support } }) => {
    const shared = [...reached].flatMap((unit) => [
      ...(unit.facts.some(({ remembers }) => remembers) ? [unit] : []),
      ...focuses.graph.writersFor(unit),
    ]);
    const related = new Set([...new Set(shared)].flatMap((unit) => comingTo.get(unit) ?? []));
    related.delete(node.id);
    const reaches = elementsOf(reached);
    return {
      element: node.id,
      channel: plan.channels.of(node.id),
      ...(startsItself(node, plan) && { startsItself: true }),
      reaches: reaches.map(({ id }) => id),
      supports: elementsOf(support).map(({ id }) => id),
      related: [...related],
      durations: [...new Set(reaches.flatMap(durationsOf))].sort((one, other) => one - other),
    };
  });
}

function isEntry(node: FlowNode, plan: FlowPlan, standIns: Set<string>): boolean {
  const { ties } = nodeTypeOf(node);
  if (startsItself(node, plan)) return true;
  if (ties?.observes || (node.type === 'inject' && plan.isHarness(node))) return false;
  if (plan.isSource(node) || plan.isCalledFromOutside(node)) return true;
  const sends = node.wires?.some((port) => port.length > 0) === true;
  const isHomeSource = isHomeNode(node) && plan.mocks.some(({ sources }) => sources?.includes(node.type));
  return (
    sends && (ties?.startsItself || isHomeSource || standIns.has(node.type) || /^ui[_-]/.test(node.type))
  );
}

function durationsOf(node: FlowNode): number[] {
  const { type } = node;
  const code = `${textIn(node.func)}\n${textIn(node.initialize)}`;
  const inCode = /\bset(Timeout|Interval)\b/.test(code) ? (code.match(TIMER_IN_CODE) ?? []) : [];
  const durations = inCode.map((product) => product.split('*').reduce((all, one) => all * Number(one), 1));
  if (type === 'inject')
    durations.push(
      millisecondsIn(node.repeat, 's'),
      node.once ? millisecondsIn(node.onceDelay || 0.1, 's') : 0,
    );
  else if (type === 'delay' && node.pauseType === 'random')
    durations.push(millisecondsIn(node.randomLast, node.randomUnits));
  else if (type === 'delay' && !textIn(node.pauseType).startsWith('delay'))
    durations.push(millisecondsIn(node.nbRateUnits || 1, node.rateUnits) / (Number(node.rate) || 1));
  else if (type === 'batch' && node.mode === 'interval') durations.push(millisecondsIn(node.interval, 's'));
  else if (isHomeNode(node))
    durations.push(
      millisecondsIn(node.for, node.forUnits ?? 'minutes'),
      millisecondsIn(node.timeout, node.timeoutUnits ?? 'seconds'),
      millisecondsIn(node.updateInterval ?? node.updateinterval, node.updateIntervalUnits ?? 'seconds'),
    );
  else durations.push(nodeTypeOf(node).wait?.(node) ?? 0);
  return durations.filter((duration) => duration > 0);
}
