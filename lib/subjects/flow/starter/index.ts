import type { Json } from '../../../base/input/json';
import type { Starter, StarterLine } from '../../../kernel/subject';
import { kindOf } from '../mocks/families/table';
import { isWiredNode } from '../model/complete-flow';
import { mapFlow, objectsIn, type MutationContext } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import { FlowPlan } from '../plan';
import { samplePayload } from './payload';

const GAP_MS = 1000;
const MAX_SOURCES = 100;
const MAX_WAIT_MS = 3_600_000;

/** A first scenario: one event for each source, with a payload that the nodes after it seem to look for. */
export function starterFor(plan: FlowPlan, context: MutationContext): Starter {
  const { live } = mapFlow(plan.flow, context);
  const nodes = [...live.values()];
  const sources = sourcesOf(plan, live);
  const events = sources.flatMap((source) => {
    const payload = samplePayload(source, live);
    const controls = nodeTypeOf(source).source?.controls?.(source, payload);
    const guessed = plan.undecidedTypes.includes(source.type)
      ? '; nothing is wired into it, so it is taken for a source'
      : '';
    const comment = plan.placeOf(source.id) + guessed;
    return (controls?.map((control) => ({ control })) ?? [eventFor(source, plan, payload)]).map((line) => ({
      ...line,
      comment,
    }));
  });
  const lines = [
    ...openingStates(plan, live),
    ...events.map((line, index): StarterLine => ({ time: (index + 1) * GAP_MS, ...line })),
  ];
  const longest = nodes.reduce(
    (most, node) => Math.max(most, nodeTypeOf(node).starter?.wait?.(node) ?? 0),
    0,
  );
  lines.push({
    time: (events.length + 1) * GAP_MS + Math.min(longest, MAX_WAIT_MS),
    comment: 'the end, when the longest timer has run out',
  });
  return { lines, undecidedTypes: plan.undecidedTypes, reasons: plan.standInReasons };
}

/** What nodes ask for comes last, so that it wins over the guesses of a configuration node. */
function openingStates({ flow }: FlowPlan, live: Map<string, FlowNode>): StarterLine[] {
  const nodes = [...flow.filter((node) => !isWiredNode(node)), ...live.values()];
  const states = nodes.flatMap((node) =>
    Object.entries(nodeTypeOf(node).starter?.states?.(node, flow) ?? {}),
  );
  const comment = 'the entities that the flow reads';
  return states.length > 0 ? [{ time: 0, control: { states: Object.fromEntries(states) }, comment }] : [];
}

/** The nodes by which something comes in from outside. No device feeds real nodes, or those that tell of other nodes. */
export function sourcesOf(plan: FlowPlan, live: Map<string, FlowNode>): FlowNode[] {
  // A node that is wired to its subflow's output has no wire of its own.
  const leaving = new Set(
    plan.flow
      .flatMap(({ out }) => objectsIn(out))
      .flatMap(({ wires }) => objectsIn(wires).map(({ id }) => id)),
  );
  return [...live.values()]
    .filter((node) => (plan.isSource(node) || isWidget(node)) && !nodeTypeOf(node).ties?.observes)
    .filter(({ id }) => !plan.contributed.unknown.real.has(id))
    .filter((node) => node.wires?.flat().length || leaving.has(node.id))
    .slice(0, MAX_SOURCES);
}

function isWidget(node: FlowNode): boolean {
  return kindOf(node.type)?.direction === 'widget';
}

export function eventFor(source: FlowNode, plan: FlowPlan, payload: Json): Omit<StarterLine, 'time'> {
  const channel = plan.channels.of(source.id);
  return nodeTypeOf(source).source?.event?.(source, payload, channel) ?? { channel, data: { payload } };
}
