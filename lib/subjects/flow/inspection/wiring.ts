// Which nodes come before which, by wires and links alone.
import { addTo } from '../../../base/structures/groups';
import { memoized, memoizedWeakly } from '../../../base/structures/memo';
import type { FlowNode } from '../model/flow-node';
import { linksOf } from '../model/select-tab';
import type { FlowPlan } from '../plan';

/** For each node: itself, and those from which a message can come to it. */
const upstreamIn = memoizedWeakly((plan: FlowPlan) => {
  const feeders = new Map<string, string[]>();
  for (const node of plan.flow)
    for (const next of [...(node.wires?.flat() ?? []), ...(node.type === 'link in' ? [] : linksOf(node))])
      addTo(feeders, next, node.id);
  return memoized((id: string): FlowNode[] => {
    const reached = new Set([id]);
    for (const each of reached) for (const feeder of feeders.get(each) ?? []) reached.add(feeder);
    return plan.inOrder(reached);
  });
});

export const leadsTo = (plan: FlowPlan, from: FlowNode, to: FlowNode): boolean =>
  upstreamIn(plan)(to.id).some(({ id }) => id === from.id);

const textsIn = memoizedWeakly((plan: FlowPlan) =>
  memoized((id: string): string => JSON.stringify(upstreamIn(plan)(id).filter((node) => node.id !== id))),
);

/** Whether the settings or the code of a node before this one have the text in quotes. */
export const isSpeltBefore = (plan: FlowPlan, id: string, text: string): boolean =>
  [`"${text}"`, `'${text}'`, `"${text}\\"`, `\`${text}\``].some((quoted) =>
    textsIn(plan)(id).includes(quoted),
  );
