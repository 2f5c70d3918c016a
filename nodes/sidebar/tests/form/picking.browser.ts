// Picking a node on the canvas, and the step that a node suggests.
import type { Step } from '../../../../lib/base/events/yaml-tests/model';
import { RED } from '../../../shared/editor/editor-kit.browser';
import { drawnNode, nodeLabel, type DrawnNode } from '../../base/nodes.browser';
import { say } from '../../base/widgets.browser';
import type { Part } from '../protocol';

const FITS = {
  any: () => true,
  inject: ({ id }) => drawnNode(id)?.type === 'inject',
  request: ({ asks }) => asks === true,
  output: ({ role }) => role === 'output' || role === 'debug',
} satisfies Record<string, (part: Part) => boolean>;

export type NodeKind = keyof typeof FITS;

/** Sources first, as most inputs go there. */
export const partsFor = (kind: NodeKind, parts: Part[]): Part[] =>
  parts
    .filter(FITS[kind])
    .sort((one, other) => Number(other.role === 'source') - Number(one.role === 'source'));

/** Nothing, if the user cancels. A node that does not fit is an error, with the reason. */
export function pickPart(kind: NodeKind, parts: Part[]): Promise<Part | undefined> {
  const fitting = new Map(partsFor(kind, parts).map((part) => [part.id, part]));
  const { selectNodes } = RED.view as unknown as { selectNodes(options: object): void };
  return new Promise((resolve, reject) =>
    selectNodes({
      single: true,
      prompt: say(`form.prompt.${kind}`),
      filter: ({ id }: DrawnNode) => fitting.has(id),
      oncancel: () => resolve(undefined),
      // Where one node is picked, the editor lets any through.
      onselect(node: DrawnNode) {
        if (fitting.has(node.id)) return resolve(fitting.get(node.id));
        const isKnown = parts.some(({ id }) => id === node.id);
        reject(new Error(say(`form.unfit.${isKnown ? kind : 'any'}`, { node: nodeLabel(node) })));
      },
    }),
  );
}

/** The settings that say what a node listens to or acts on. */
interface Settings {
  type?: string;
  topic?: string;
  inputs?: number;
  method?: string;
  url?: string;
  action?: string;
  entities?: { entity?: string[] };
  entityId?: string | string[];
  entity_id?: string;
}

const settingsOf = ({ id }: Part): Settings => drawnNode(id) ?? {};

/** What the world does to a node, as the real thing would do it. */
export function inputFor(part: Part): Step {
  const { channel: node, asks } = part;
  const { type, topic = '', inputs, method = 'get', url, entities, entityId, entity_id } = settingsOf(part);
  const [entity] = [entities?.entity ?? entityId ?? entity_id].flat();
  if (type === 'inject') return { press: node };
  if (type === 'mqtt in' && !inputs) return { publish: { topic: topic.replace(/[+#]/g, 'x'), payload: '' } };
  if (type === 'http in') return { request: { method: method.toUpperCase(), url } };
  if (entity && /^(server-state-changed|trigger-state|poll-state|api-current-state)$/.test(type ?? ''))
    return { states: { [entity]: 'on' } };
  return asks ? { reply: { node, payload: '' } } : { send: { node, payload: '' } };
}

export function expectationFor(part: Part): Step {
  const { type, topic, action } = settingsOf(part);
  if (type === 'mqtt out' && topic && !topic.includes('${')) return { expect: { topic } };
  const isCall = type === 'api-call-service' && /^\w+\.\w+$/.test(action ?? '');
  return { expect: { name: part.channel, ...(isCall && { service: action }) } };
}
