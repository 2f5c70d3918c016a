// A device on the real clock.
import type { NodeAPI } from 'node-red';
import { deviceCommandIn } from '../../app/node-logic/device';
import type { Message, NodeParts } from '../../app/node-logic/shared/define-node';
import { shortText } from '../../app/node-logic/shared/status';
import { fromTagged, toTagged } from '../../lib/base/events/tagged';
import { readSource } from '../../lib/base/input/files';
import { messageOf } from '../../lib/base/input/input-error';
import type { JsonObject } from '../../lib/base/input/json';
import { MAX_DELAY_MS } from '../../lib/base/time/timers';
import type { Declaration } from '../../lib/subjects/flow/devices/declaration';
import { deviceTypesWith } from '../../lib/subjects/flow/devices/modules';
import { Simulation } from '../../lib/subjects/flow/devices/simulation';
import { textOf } from '../../lib/subjects/flow/devices/values';
import {
  messagesByWire,
  parseDefinition,
  readWiredDeclaration,
  receiveByWire,
} from '../../lib/subjects/flow/devices/wired';
import { Deployment } from '../shared/deployed';

const FAULTS = ['offline', 'stuck', 'slow'] as const;
const STATUS_LENGTH = 44;

/** With the config file's modules, so that a type means here what it means in a test. */
export function readDefinition(RED: NodeAPI, definition: unknown): Declaration {
  const { modules = [] } = new Deployment(RED).options('test');
  return readWiredDeclaration(parseDefinition(definition), deviceTypesWith(modules.map(readSource)));
}

export function build(
  RED: NodeAPI,
  { node, settings, show, onInput }: NodeParts<{ definition?: string }>,
): void {
  const timers = new Set<NodeJS.Timeout>();
  const after = (milliseconds: number, task: () => void): void => {
    const timer = setTimeout(() => (timers.delete(timer), task()), Math.min(milliseconds, MAX_DELAY_MS));
    timers.add(timer);
  };
  let lastWarning: string | undefined;
  const simulation: Simulation = new Simulation(readDefinition(RED, settings.definition), {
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
