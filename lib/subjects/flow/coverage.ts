import type { CoverageGoal } from '../../kernel/subject';
import { findConnections } from './connections';
import { isWiredNode } from './model/complete-flow';
import { mapFlow, subflowOf, type MutationContext } from './model/flow-map';
import { nodePoint } from './model/points';
import { FlowPlan } from './plan';

/** The nodes and wires of a flow that a message could pass. Our own nodes, and the wires that touch them, do not count. */
export function coverageGoals(plan: FlowPlan, context: MutationContext): CoverageGoal[] {
  const map = mapFlow(plan.flow, context);
  const goals: CoverageGoal[] = [];
  for (const node of map.live.values()) {
    // A subflow instance is covered through the nodes inside it.
    if (!isWiredNode(node) || map.isHarness(node) || subflowOf(node) !== undefined) continue;
    goals.push({
      kind: 'nodes',
      place: plan.placeOf(node.id),
      elements: [node.id],
      reachedBy: [nodePoint(node.id)],
    });
  }
  for (const [senderId, ports] of findConnections(map)) {
    const sender = map.live.get(senderId);
    if (!sender || map.isHarness(sender)) continue;
    for (const [port, connections] of ports) {
      for (const { target, reachedBy } of connections) {
        if (!reachedBy || typeof target === 'number' || map.isHarness(target)) continue;
        const output = (sender.wires?.length ?? 0) > 1 ? `, output ${port + 1}` : '';
        goals.push({
          kind: 'wires',
          place: `${plan.placeOf(senderId)}${output} → ${plan.placeOf(target.id)}`,
          elements: [senderId, target.id],
          reachedBy,
        });
      }
    }
  }
  return goals;
}
