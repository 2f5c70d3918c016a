import type { Node, NodeMessage } from 'node-red';
import type { Scenario } from '../../lib/base/events/event';
import { readScenario } from '../../lib/base/events/scenario';
import type { FlowNode } from '../../lib/subjects/flow/model/flow-node';

/** One cell of the kill matrix, for a baseline to run. */
export interface Cell {
  flow: FlowNode[];
  scenario: Scenario;
}

/** More turns of the event loop than DiaMH's longest path has wires. */
const TURNS = 12;

async function drain(): Promise<void> {
  for (let turn = 0; turn < TURNS; turn += 1) await new Promise((resolve) => setImmediate(resolve));
}

/** Plays a scenario as fast as the flow takes it. It waits no real time between readings, which favours the baselines. */
export async function playLive({ flow, scenario }: Cell, getNode: (id: string) => Node): Promise<void> {
  await drain();
  for (const { channel, data } of readScenario(scenario, 'UTC')) {
    getNode(flow.find(({ name }) => name === channel)?.id ?? '').send(data as NodeMessage);
    await drain();
  }
}
