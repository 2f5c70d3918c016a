// Deploys the flow of a run, at its start and after a restart.
import { isWiredNode } from '../model/complete-flow';
import { Faults } from './controls/faults';
import type { FlowRun } from '.';

export async function startFlow(run: FlowRun): Promise<void> {
  const { plan, nodeRed, flow, job, observations } = run;
  run.inspection?.lineage.begin('start');
  run.devices.start();
  // Any node may read a tab's or a configuration's settings as it starts.
  const mayWait = !job.mutant || plan.editsOnlyWiredNodes(job.mutant);
  await nodeRed.deploy(flow, mayWait ? plan.passiveNodesIn(flow) : []);
  if (plan.readsMessageIds) run.footprint.entangle();
  wakeAbsentees(run);
  const { warning } = observations.probes;
  if (warning && observations.observer.hasSpecification) run.warnOnce(warning);
  run.shared(Faults).attach(run);
  await run.clock.settle();
  if (!run.isOver) nodeRed.dormant.started();
  if (!run.devices.flowStarted()) return;
  nodeRed.dormant.wakeAll();
  await run.clock.settle();
}

/** A node that did not start gets no message, though it might once it is mended or enabled. */
function wakeAbsentees({ scope: { part, isWider }, footprint, slice, plan, nodeRed }: FlowRun): void {
  // An edit of any of these may change what belongs to the part.
  if (part) return footprint.cover(isWider ? undefined : part.flow);
  for (const node of (slice ?? plan).flow) {
    if (isWiredNode(node) && !plan.instanceIds(node).every((id) => nodeRed.hasNode(id)))
      footprint.wake(node.id);
  }
}
