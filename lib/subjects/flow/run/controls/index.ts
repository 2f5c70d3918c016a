import { fromTagged } from '../../../../base/events/tagged';
import { InputError } from '../../../../base/input/input-error';
import { isJsonObject, type Json, type JsonObject } from '../../../../base/input/json';
import type { FlowRun } from '..';
import { findNode, runningInstances } from '../inputs';
import type { Mock } from '../../mocks/mock';
import type { Message } from '../../runtime/internals';
import { Silences } from '../../runtime/silences';
import { connectionControl } from './connection';
import { contextControl, restartControl } from './context';
import { defineControl, type Control } from '../../mocks/control';
import { devicesControl } from './devices/control';
import { faultControl } from './faults';
import { previousControl } from './previous';
import { replyControls } from './replies';
import { silenceControl } from './silence';

const sendControl = defineControl<{ send: JsonObject; output?: number; instance?: string }, FlowRun>({
  setsScene: false,
  properties: {
    send: { type: 'object' },
    output: { type: 'integer', minimum: 1 },
    instance: { type: 'string' },
  },
  apply({ send, output = 1, instance }, channel, run) {
    const node = findNode(channel, run.plan);
    const outputs = node.wires?.length ?? 0;
    if (output > outputs)
      throw new InputError(`${run.plan.placeOf(node.id)} has no output ${output}; it has ${outputs}`);
    for (const live of runningInstances(node, run, instance)) {
      const message = run.shared(Silences).exempt(node.id, fromTagged(send) as Message);
      live.send([...Array<null>(output - 1).fill(null), message]);
    }
  },
});

const CONTROLS: Record<string, Control<FlowRun>> = {
  ...replyControls,
  send: sendControl,
  silence: silenceControl,
  previous: previousControl,
  context: contextControl,
  restart: restartControl,
  fault: faultControl,
  devices: devicesControl,
  connection: connectionControl,
};

const knownControls = new WeakMap<Mock[], Map<string, Control<FlowRun>>>();

/** The control that a line's verb names: one of the general ones, or one that a mock of this flow adds. */
export function controlFor(body: Json, mocks: Mock[]): Control<FlowRun> {
  const known =
    knownControls.get(mocks) ??
    new Map(
      [CONTROLS, ...mocks.map(({ controls }) => controls ?? {})].flatMap((some) => Object.entries(some)),
    );
  knownControls.set(mocks, known);
  const verb = isJsonObject(body) ? Object.keys(body).find((key) => known.has(key)) : undefined;
  const control = known.get(verb ?? '');
  if (control) return control;
  throw new InputError(
    `"control" must be an object such as {"restart": true}; this flow knows ${[...known.keys()].join(', ')}`,
  );
}
