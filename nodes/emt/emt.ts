import fs from 'node:fs';
import path from 'node:path';
import type { NodeAPI } from 'node-red';

const FILE = path.join(__dirname, '..', '..', 'flows', 'emt.json');

/**
 * Puts the EMT loop in the palette, as a subflow module. Node-RED cannot start a saved instance that
 * lacks one of the module's settings, so none may be added: a new option comes in the message.
 */
export default function register(RED: NodeAPI): void {
  const [subflow, ...flow] = JSON.parse(fs.readFileSync(FILE, 'utf8')) as object[];
  const nodes = RED.nodes as unknown as { registerSubflow(definition: object): void };
  nodes.registerSubflow({
    ...subflow,
    name: 'emt',
    icon: 'shakedown-emt.svg',
    meta: { type: 'shakedown-emt' },
    flow,
  });
}
