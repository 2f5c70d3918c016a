import { fromTagged } from '../../../../base/events/tagged';
import { InputError } from '../../../../base/input/input-error';
import type { JsonObject } from '../../../../base/input/json';
import type { FlowRun } from '..';
import { findNode, runningInstances } from '../inputs';
import { defineControl } from '../../mocks/control';

/** Tells a filter node the value that it last saw for each topic, which it keeps outside context. */
export const previousControl = defineControl<{ previous: JsonObject; instance?: string }, FlowRun>({
  setsScene: false,
  properties: { previous: { type: 'object' }, instance: { type: 'string' } },
  apply({ previous, instance }, channel, run) {
    const node = findNode(channel, run.plan);
    if (node.type !== 'rbe') throw new InputError(`${run.plan.placeOf(node.id)} is not a filter node`);
    for (const live of runningInstances(node, run, instance))
      Object.assign(live, { previous: fromTagged(previous) });
  },
});
