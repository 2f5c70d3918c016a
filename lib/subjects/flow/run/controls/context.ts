import { fromTagged } from '../../../../base/events/tagged';
import { InputError, messageOf } from '../../../../base/input/input-error';
import type { JsonObject } from '../../../../base/input/json';
import type { FlowNode } from '../../model/flow-node';
import { startFlow } from '../start';
import type { FlowRun } from '..';
import { findNode } from '../inputs';
import type { FlowPlan } from '../../plan';
import { findTab } from '../../model/select-tab';
import { defineControl } from '../../mocks/control';
import { Replies } from '../../mocks/replies';

type Scope = 'global' | 'flow' | 'node';

export const contextControl = defineControl<
  {
    context: Partial<Record<Scope, JsonObject>>;
    store?: string;
    tab?: string;
    instance?: string;
  },
  FlowRun
>({
  setsScene: true,
  properties: {
    context: {
      type: 'object',
      properties: { global: { type: 'object' }, flow: { type: 'object' }, node: { type: 'object' } },
      additionalProperties: false,
    },
    store: { type: 'string' },
    tab: { type: 'string' },
    instance: { type: 'string' },
  },
  apply({ context, store, tab, instance }, channel, { plan, nodeRed }) {
    for (const [scope, values] of Object.entries(context)) {
      for (const scopeId of scopeIds(scope as Scope, plan, tab, channel, instance)) {
        for (const [key, value] of Object.entries(values)) {
          try {
            nodeRed.stores.set(store, scopeId, key, fromTagged(value));
          } catch (error) {
            throw new InputError(`cannot set "${key}": ${messageOf(error)}`);
          }
        }
      }
    }
  },
});

/** What Node-RED's stores call a scope. */
export function scopeIds(
  scope: Scope,
  plan: FlowPlan,
  tab?: string,
  channel?: string,
  instance?: string,
): string[] {
  if (scope === 'global') return ['global'];
  if (scope === 'flow' && channel === undefined)
    return [(tab === undefined ? onlyTab(plan) : findTab(plan.ofType('tab'), tab)).id];
  const node = findNode(channel, plan);
  // In a subflow, each instance has a flow context of its own.
  const containers = plan
    .instanceIds(node)
    .map((id) => (id === node.id ? (node.z ?? '') : id.slice(0, -node.id.length - 1)))
    .filter((container) => (instance ?? container) === container);
  if (instance !== undefined && containers.length === 0)
    throw new InputError(`${plan.placeOf(node.id)} is in no subflow instance "${instance}"`);
  return scope === 'flow' ? containers : containers.map((container) => `${node.id}:${container}`);
}

function onlyTab({ flow }: FlowPlan): FlowNode {
  const inUse = new Set(flow.filter(({ wires }) => wires).map(({ z }) => z));
  const [tab, other] = flow.filter(({ type, id, disabled }) => type === 'tab' && !disabled && inUse.has(id));
  if (tab && !other) return tab;
  throw new InputError(
    'say whose flow context this is: add "tab" beside "context", or a "channel" on that tab',
  );
}

export const restartControl = defineControl<unknown, FlowRun>({
  setsScene: false,
  properties: { restart: { enum: [true] } },
  async apply(_body, _channel, run) {
    // Every node waits for the slowest to stop.
    run.footprint.entangle();
    await run.clock.runThrough(run.nodeRed.stop({ keepPersistent: true }));
    run.clock.clearTimers();
    run.shared(Replies).dropWaiting();
    await startFlow(run);
  },
});
