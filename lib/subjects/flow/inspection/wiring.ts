// Which nodes come before which, by wires and links alone.
import { addTo } from '../../../base/structures/groups';
import { memoized, memoizedWeakly } from '../../../base/structures/memo';
import { syntaxOf } from '../languages/javascript/syntax';
import type { FlowNode } from '../model/flow-node';
import { linksOf } from '../model/select-tab';
import type { FlowPlan } from '../plan';

const feedersIn = memoizedWeakly((plan: FlowPlan) => {
  const feeders = new Map<string, string[]>();
  for (const node of plan.flow)
    for (const next of [...(node.wires?.flat() ?? []), ...(node.type === 'link in' ? [] : linksOf(node))])
      addTo(feeders, next, node.id);
  return feeders;
});

/** For each node: itself, and those from which a message can come to it. */
const upstreamIn = memoizedWeakly((plan: FlowPlan) => {
  const feeders = feedersIn(plan);
  return memoized((id: string): FlowNode[] => {
    const reached = new Set([id]);
    for (const each of reached) for (const feeder of feeders.get(each) ?? []) reached.add(feeder);
    return plan.inOrder(reached);
  });
});

export const feedersOf = (plan: FlowPlan, { id }: FlowNode): FlowNode[] =>
  plan.inOrder(feedersIn(plan).get(id) ?? []);

export const nodesBefore = (plan: FlowPlan, { id }: FlowNode): FlowNode[] =>
  upstreamIn(plan)(id).filter((node) => node.id !== id);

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

/** Whether the node has it as a value to give, of any type. One that it only compares with does not count. */
function gives(node: FlowNode, text: string): boolean {
  const syntax = node.type === 'function' && syntaxOf(node, 'func');
  if (syntax)
    return syntax.nodes.some(
      (part) =>
        part.type === 'Literal' &&
        String(part.value) === text &&
        !/^(BinaryExpression|SwitchCase|MemberExpression)$/.test(syntax.parentOf(part)?.type ?? ''),
    );
  const settings = JSON.stringify(node).matchAll(
    /"(?:\w*(?:payload|value)|to|op[12]|template)":"?([^",}]*)/gi,
  );
  return [...settings].some(([, value]) => value === text);
}

/** Whether a node before this one gives that value, or is a stand-in and may give any. */
export const mayBeSentTo = (plan: FlowPlan, id: string, text: string): boolean =>
  upstreamIn(plan)(id).some(
    (node) => node.id !== id && (plan.undecidedTypes.includes(node.type) || gives(node, text)),
  );
