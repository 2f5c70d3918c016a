// How nodes look in Node-RED's editor. The flow file does not say: it is in each type's editor script.
import type { FlowNode } from '../model/flow-node';
import { objectsIn, textIn } from '../model/flow-map';

export interface Look {
  fill: string;
  /** A file among the core nodes' icons, without its extension. */
  icon?: string;
}

/** By colour: each type, and its icon. */
const CORE: Record<string, Record<string, string>> = {
  '#a6bbcf': { inject: 'inject' },
  '#87a980': { debug: 'debug' },
  '#c0edc0': { complete: 'alert' },
  '#e49191': { catch: 'alert' },
  '#94c1d0': { status: 'status' },
  '#dddddd': { 'link in': 'link-out', 'link out': 'link-out', 'link call': 'link-call' },
  '#ffffff': { comment: 'comment' },
  '#fdd0a2': { function: 'function' },
  '#e2d96e': {
    switch: 'switch',
    change: 'swap',
    range: 'range',
    rbe: 'rbe',
    split: 'split',
    join: 'join',
    sort: 'sort',
    batch: 'batch',
  },
  '#f3b567': { template: 'template' },
  '#e6e0f8': { delay: 'timer', trigger: 'trigger' },
  '#e9967a': { exec: 'cog' },
  '#d8bfd8': { 'mqtt in': 'bridge', 'mqtt out': 'bridge' },
  '#e7e7ae': { 'http in': 'white-globe', 'http response': 'white-globe', 'http request': 'white-globe' },
  '#d7d7a0': { 'websocket in': 'white-globe', 'websocket out': 'white-globe' },
  '#c0c0c0': Object.fromEntries(
    ['tcp in', 'tcp out', 'tcp request', 'udp in', 'udp out'].map((type) => [type, 'bridge-dash']),
  ),
  '#debd5c': Object.fromEntries(
    ['csv', 'html', 'json', 'xml', 'yaml'].map((type) => [type, `parser-${type}`]),
  ),
  '#deb887': { file: 'file-out', 'file in': 'file-in', watch: 'watch' },
};

const LOOKS = new Map<string, Look>(
  Object.entries(CORE).flatMap(([fill, icons]) =>
    Object.entries(icons).map(([type, icon]): [string, Look] => [type, { fill, icon }]),
  ),
);

export const coreLook = (type: string): Look | undefined => LOOKS.get(type);

/** Close to what the editor writes on a node with no name, so that the node is about as wide. */
export function defaultLabel(node: FlowNode): string {
  const { type } = node;
  if (type === 'rbe') return 'filter';
  if (type === 'inject') return node.payloadType === 'date' ? 'timestamp' : shortOr(node.payload, type);
  if (type === 'http in' && node.url) return `[${textIn(node.method)}] ${textIn(node.url)}`;
  if (type.startsWith('mqtt ')) return textIn(node.topic) || 'mqtt';
  if (type === 'change') {
    const [rule, ...others] = objectsIn(node.rules);
    if (others.length > 0) return `change: ${others.length + 1} rules`;
    if (rule) return `${textIn(rule.t)} ${textIn(rule.pt) || 'msg'}.${textIn(rule.p)}`;
  }
  return shortOr(node.label, type.replace(/^shakedown-/, ''));
}

function shortOr(setting: FlowNode[string], fallback: string): string {
  const text = textIn(setting);
  return text !== '' && text.length < 24 ? text : fallback;
}
