// What a flow's events can be called, whether or not a run brings them about.
import { memoizedWeakly } from '../../../base/structures/memo';
import { Aliases } from '../../../kernel/judge/aliases';
import type { EventNames } from '../../../spec/session';
import { namesIn } from '../mocks/families/home-assistant/rule-events';
import type { FlowNode } from '../model/flow-node';
import { namedParts } from './named-parts';
import type { FlowPlan } from '.';

/** Text in quotes that has levels, as a topic in a function or a change node has. */
const QUOTED_TOPIC = /(?<=["'`])[\w$+#-]+(\/[\w+#. -]+)+(?=\\?["'`])/g;
const found = new WeakMap<FlowPlan, EventNames>();

export function eventNamesOf(plan: FlowPlan): EventNames {
  const names = found.get(plan) ?? findNames(plan);
  found.set(plan, names);
  return names;
}

/** The names that a monitor in the flow can know: none from an approval. */
export const liveNamesOf = memoizedWeakly((plan: FlowPlan): { aliases: Aliases; names: EventNames } => {
  const aliases = new Aliases(namedParts(plan), undefined);
  return { aliases, names: aliases.namesFor(eventNamesOf(plan)) };
});

function findNames(plan: FlowPlan): EventNames {
  const parts = namedParts(plan).filter(({ role }) => role !== undefined && role !== 'tab');
  const tested = new Set(plan.flow.map(({ id }) => id));
  const others = plan.file.nodes.filter(({ id, z }) => z && !tested.has(id));
  const publishers = plan.flow.filter(({ type }) => type === 'mqtt out');
  return {
    known: [...new Set([...parts.map(({ channel }) => channel), ...plan.flow.flatMap(namedInSettings)])],
    outputs: [
      ...parts.flatMap(({ role, channel }) => (role === 'output' ? channel : [])),
      ...publishers.flatMap(({ topic }) => texts(topic)),
    ],
    elsewhere: others.flatMap((node) => [...texts(node.id, node.name), ...namedInSettings(node)]),
  };
}

function namedInSettings(node: FlowNode): string[] {
  if (node.type === 'shakedown-monitor' || node.type === 'comment') return [];
  return [
    ...texts(node.topic, node.type === 'shakedown-probe' && node.event),
    ...(JSON.stringify(node).match(QUOTED_TOPIC) ?? []),
    ...namesIn(node),
  ];
}

const texts = (...values: unknown[]): string[] =>
  values.filter((value): value is string => typeof value === 'string' && value !== '');
