import fs from 'node:fs';
import path from 'node:path';
import type { FlowNode } from '../lib/subjects/flow/model/flow-node';
import { onFile, readSource } from '../lib/base/input/files';
import { InputError } from '../lib/base/input/input-error';
import { parseJson } from '../lib/base/input/json';

export const ROOT = path.resolve(__dirname, '..', '..');

/** The saved flow names the monitor by this variable, as its port differs from start to start. */
export const MONITOR_URL_VARIABLE = 'SHAKEDOWN_MONITOR_URL';
/** Likewise the port of the demo's own broker. */
export const BROKER_PORT_VARIABLE = 'SHAKEDOWN_BROKER_PORT';

const GREENHOUSE = path.join('greenhouse', 'flows');

export const greenhouseTab = (): string => example(GREENHOUSE).find(({ type }) => type === 'tab')?.id ?? '';

/** Puts the examples in the demo's folder, unless the user has changed the flows there. Says whether they have. */
export function prepareFlows(folder: string): { file: string; edited: boolean } {
  const file = path.join(folder, 'flows.json');
  // What was last put there: flows that still equal it can make way for a newer example.
  const original = path.join(folder, 'flows.original.json');
  const textOf = (name: string): string => (fs.existsSync(name) ? readSource(name).text : '');
  const saved = textOf(file);
  if (saved !== '' && saved !== textOf(original)) {
    if (Array.isArray(parseJson(saved, file))) return { file, edited: true };
    throw new InputError('this is not a list of nodes; delete it to start again from the examples', { file });
  }
  const text = JSON.stringify(
    [...onOwnBroker(example(GREENHOUSE)), ...postingToService(example('DiaMH')), ...example('Smart bin')],
    null,
    4,
  );
  onFile(folder, () => {
    fs.mkdirSync(folder, { recursive: true });
    for (const name of [file, original]) fs.writeFileSync(name, text);
    // So that the sidebar has tests to run from the start.
    const scenarios = path.join(folder, 'scenarios', 'diamh');
    if (!fs.existsSync(scenarios))
      fs.cpSync(path.join(ROOT, 'examples', 'diamh', 'scenarios'), scenarios, { recursive: true });
  });
  return { file, edited: false };
}

function example(name: string): FlowNode[] {
  return JSON.parse(readSource(path.join(ROOT, 'examples', `${name}.json`)).text) as FlowNode[];
}

function onOwnBroker(nodes: FlowNode[]): FlowNode[] {
  const own = { broker: '127.0.0.1', port: `\${${BROKER_PORT_VARIABLE}}` };
  return nodes.map((node) => (node.type === 'mqtt-broker' ? { ...node, ...own } : node));
}

function postingToService(nodes: FlowNode[]): FlowNode[] {
  const external = { mode: 'external', url: `\${${MONITOR_URL_VARIABLE}}`, resetOnDeploy: true };
  return nodes.map((node) => (node.type === 'shakedown-monitor' ? { ...node, ...external } : node));
}
