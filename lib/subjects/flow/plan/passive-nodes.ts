// Which nodes of a deploy need not be made until a message comes to them.
import { memoizedWeakly } from '../../../base/structures/memo';
import { isWiredNode } from '../model/complete-flow';
import { hasLifecycleCode } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import type { FlowPlan } from '.';

/** A setting such as `${LIMIT}` may be right in one scenario or subflow instance, and raise an error in another. */
const FILLED_AT_DEPLOY = /"\$[{(]/;

/** For the types that act by themselves with some settings, or that reuse does not take as passive. */
const WAITS: Record<string, (node: FlowNode) => boolean> = {
  // Its counter goes by the time since it started.
  debug: ({ statusType }) => statusType !== 'counter',
  delay: ({ pauseType }) => pauseType !== 'queue' && pauseType !== 'timed',
  inject: ({ once, repeat, crontab }) => !once && !repeat && !crontab,
  'link call': () => true,
  'link out': () => true,
};

export function passiveNodeFinder(plan: FlowPlan): (flow: FlowNode[]) => FlowNode[] {
  const mocks = new Map(plan.mocks.flatMap((mock) => mock.types.map((type) => [type, mock])));
  const isPassive = memoizedWeakly((node: FlowNode): boolean => {
    if (!isWiredNode(node) || node.d || hasLifecycleCode(node) || plan.runsForReal(node)) return false;
    const waits =
      mocks.get(node.type)?.isPassive?.(node) ??
      (Object.hasOwn(WAITS, node.type) ? WAITS[node.type]?.(node) : nodeTypeOf(node).ties?.passive);
    return waits === true && !FILLED_AT_DEPLOY.test(JSON.stringify(node));
  });
  // A package may look at any node.
  return (flow) => (plan.doesRealWork ? [] : flow.filter(isPassive));
}
