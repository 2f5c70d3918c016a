import type { Node, NodeAPI, NodeDef, NodeMessage } from 'node-red';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import { messageOf } from '../../../lib/base/input/input-error';
import { stateKeeping, type KeepState } from './keep';
import { throttledStatus, type ShowStatus } from './status';
import { impliedSettings, refuseNewer } from './version';

export type Message = NodeMessage & Record<string, unknown>;
export type Send = (messages: Message | (Message | null)[]) => void;

export interface NodeParts<Settings> {
  node: Node;
  settings: Settings;
  show: ShowStatus;
  keepState: KeepState;
  isHeadless: boolean;
  /** Handles messages. `done` is called when the handler ends, with what it threw. */
  onInput(handler: (msg: Message, send: Send) => void | Promise<void>): void;
}

export interface NodeType<Settings> {
  type: string;
  /** What a setting is when a flow leaves it out. */
  defaults: Settings;
  /** Throws if the settings are wrong. The node then shows it, and fails each message with the cause. */
  build(parts: NodeParts<Settings>): void;
  /** Whether messages still go on to the first output when the settings are wrong. */
  transparent?(settings: Settings): boolean;
  /** Secrets, which Node-RED keeps out of the flow file. */
  credentials?: Record<string, { type: 'password' }>;
}

/** Registers a node type: live, or in its headless form if there is a `host`. */
export function defineNode<Settings extends object>(
  RED: NodeAPI,
  host: HeadlessHost | undefined,
  { type, defaults, build, transparent, credentials }: NodeType<Settings>,
): void {
  const keeping = stateKeeping(RED, host);
  function construct(this: Node, saved: NodeDef): void {
    RED.nodes.createNode(this, saved);
    const show: ShowStatus = host ? () => undefined : throttledStatus(this);
    const onInput = inputOf(this);
    try {
      refuseNewer(saved);
      const settings = { ...defaults, ...impliedSettings(saved), ...saved };
      build({
        node: this,
        settings,
        show,
        onInput,
        keepState: keeping(this),
        isHeadless: host !== undefined,
      });
    } catch (error) {
      this.error(messageOf(error));
      show(() => ({ fill: 'red', shape: 'ring', text: RED._('status.invalid') }));
      onInput((msg, send) => {
        if (transparent?.({ ...defaults, ...saved })) send(msg);
        throw error;
      });
    }
  }
  RED.nodes.registerType(type, construct, { credentials });
}

function inputOf(node: Node): NodeParts<unknown>['onInput'] {
  return (handler) => {
    node.on('input', (msg, send, done) => {
      // As text, which the debug sidebar shows whole. It folds an Error away.
      const fail = (error: unknown): void => done(`Error: ${messageOf(error)}` as unknown as Error);
      try {
        const work = handler(msg as Message, send);
        if (work) work.then(() => done(), fail);
        else done();
      } catch (error) {
        fail(error);
      }
    });
  };
}
