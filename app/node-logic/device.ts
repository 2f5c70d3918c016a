import type { NodeAPI } from 'node-red';
import { fromTagged, toTagged } from '../../lib/base/events/tagged';
import { messageOf } from '../../lib/base/input/input-error';
import type { JsonObject } from '../../lib/base/input/json';
import type { Declaration } from '../../lib/subjects/flow/devices/declaration';
import { Simulation } from '../../lib/subjects/flow/devices/simulation';
import { textOf } from '../../lib/subjects/flow/devices/values';
import { DEVICE_NODE, messagesByWire, receiveByWire } from '../../lib/subjects/flow/devices/wired';
import type { HeadlessHost } from '../../lib/subjects/flow/runtime/node-pack';
import { defineNode, type Message } from './shared/define-node';
import { shortText } from './shared/status';

const FAULTS = ['offline', 'stuck', 'slow'] as const;
const STATUS_LENGTH = 44;
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** What a device acts on. */
export const deviceCommandIn = ({ topic, payload, device }: Message): Message => ({ topic, payload, device });

/** A headless run has the device itself, and tells it of each command that the node traces. */
export function defineHeadlessDevice(RED: NodeAPI, host: HeadlessHost): void {
  defineNode(RED, host, {
    type: DEVICE_NODE,
    defaults: {},
    build: ({ node, onInput }) => onInput((msg) => host.output(node, deviceCommandIn(msg))),
  });
}

export function defineLiveDevice(RED: NodeAPI, read: (definition: unknown) => Declaration): void {
  defineNode(RED, undefined, {
    type: DEVICE_NODE,
    defaults: { definition: undefined as unknown },
    build({ node, settings, show, onInput }) {
      const timers = new Set<NodeJS.Timeout>();
      const after = (milliseconds: number, task: () => void): void => {
        const timer = setTimeout(
          () => (timers.delete(timer), task()),
          Math.min(milliseconds, LONGEST_TIMEOUT),
        );
        timers.add(timer);
      };
      let lastWarning: string | undefined;
      const simulation: Simulation = new Simulation(read(settings.definition), {
        now: () => performance.now(),
        after,
        random: Math.random,
        say(output, value, topic) {
          for (const message of messagesByWire(simulation.declared, output, value, topic))
            node.send(fromTagged(message) as Message);
        },
        show(state) {
          const fault = FAULTS.find((name) => simulation.declared[name]);
          show(() => ({
            fill: fault ? 'yellow' : 'blue',
            shape: fault ? 'ring' : 'dot',
            text: shortText((fault ? `${RED._(`status.${fault}`)}: ` : '') + describe(state), STATUS_LENGTH),
          }));
        },
        warn(text) {
          if (text !== lastWarning) node.warn((lastWarning = text));
        },
        fail: (error) => node.error(messageOf(error), {}),
      });
      // The nodes that it is wired to may not exist yet.
      after(0, () => simulation.start());
      node.on('close', () => timers.forEach(clearTimeout));
      onInput((msg) => receiveByWire(simulation, toTagged(deviceCommandIn(msg)) as JsonObject));
    },
  });
}

/** The first field, and those others that are not zero, off or empty: `temperature 19.8, heating 1`. */
function describe(state: JsonObject): string {
  return Object.entries(state)
    .map(([name, value]) => ({ name, value: typeof value === 'number' ? Number(value.toFixed(1)) : value }))
    .filter(({ value }, index) => index === 0 || (value && textOf(value) !== '{}'))
    .map(({ name, value }) =>
      typeof value === 'boolean' ? `${value ? '' : 'not '}${name}` : `${name} ${textOf(value)}`,
    )
    .join(', ');
}
