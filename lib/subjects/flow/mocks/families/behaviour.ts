// How a mocked node acts on what its kind says of it.
import type { Node, NodeDef } from 'node-red';
import { toTagged } from '../../../../base/events/tagged';
import { messageOf } from '../../../../base/input/input-error';
import { Replies, type Answer, type Script } from '../replies';
import type { FlowNode } from '../../model/flow-node';
import { fileId, type Message } from '../../runtime/internals';
import { Silences } from '../../runtime/silences';
import type { Mock, MockHost, MockRun } from '../mock';
import {
  feedsOthers,
  Refusal,
  type Exchange,
  type Family,
  type NodeKind,
  type Outputs,
  type Scope,
} from './kind';

/** A running node of a contributed type. */
export interface Mocked extends Scope {
  config: FlowNode;
  kind: NodeKind;
  run: MockRun;
  linked: Exchange['linked'];
  /** Takes a scenario's event in place of the usual sending or receiving. */
  onEvent?(data: Message): void;
}

/** A family in which some types do more than their kind can say. */
export interface ActiveFamily extends Family {
  behaviours?: Record<string, (mocked: Mocked) => void>;
}

const running = new WeakMap<Node, Mocked>();

/** A mock for a family. `setUp` gives each node its behaviour. */
export function familyMock(
  { kinds, replacement, behaviours, needsAnswers }: ActiveFamily,
  setUp?: (mocked: Mocked) => void,
): Mock {
  const usual = (mocked: Mocked): void => (behaviours?.[mocked.config.type] ?? actAsKind)(mocked);
  return {
    types: Object.keys(kinds),
    sources: Object.keys(kinds).filter((type) => kinds[type]?.direction === 'source'),
    replacement,
    ...(needsAnswers && {
      unanswered: () => 'a request got no answer, so what is wired after it did not run; add a "reply" line',
    }),
    isPassive: ({ type }) => !setUp && !behaviours?.[type],
    input(node, message) {
      const mocked = running.get(node);
      mocked?.onEvent?.(message);
      return mocked?.onEvent !== undefined;
    },
    register(host) {
      for (const type of this.types) defineType(host, type, kinds[type] as NodeKind, setUp ?? usual);
    },
  };
}

function defineType(
  { nodeRed, run }: MockHost,
  type: string,
  kind: NodeKind,
  setUp: (mocked: Mocked) => void,
): void {
  const { nodes, util } = nodeRed.api;
  nodes.registerType(type, function (this: Node, definition: NodeDef) {
    nodes.createNode(this, definition);
    const config = definition as unknown as FlowNode;
    const linked: Exchange['linked'] = (setting) => {
      const other = nodeRed.getNode(String(config[setting]));
      return (other && running.get(other)?.config) ?? {};
    };
    const mocked: Mocked = { node: this, util, config, kind, run: run(), linked };
    running.set(this, mocked);
    const unsupported = kind.unsupported?.(config);
    if (unsupported) run().warn(this, `the mock of "${type}" does not follow ${unsupported}`);
    setUp(mocked);
  });
}

export function actAsKind(mocked: Mocked): void {
  const { kind, config, linked } = mocked;
  if (kind.direction === 'config') return;
  if (kind.direction === 'logic') {
    onInput(mocked, (msg) => {
      const guess = kind.cannotSend?.(msg, config);
      if (guess) cannotFollow(mocked, guess);
      send(mocked, kind.send?.(msg, { config, msg, linked }) ?? [msg]);
    });
  } else if (kind.direction === 'source') {
    const complete = kind.send;
    if (complete) mocked.onEvent = (data) => sendEvent(mocked, complete(data, { config, msg: {}, linked }));
  } else {
    onInput(mocked, (msg) => exchange(mocked, msg));
  }
}

/** Whatever `handle` throws reaches Catch nodes, and its end reaches Complete nodes. */
export function onInput({ node, kind }: Mocked, handle: (msg: Message, done: () => void) => unknown): void {
  node.on('input', (msg, _send, done) => {
    (async (): Promise<unknown> => handle(msg as Message, done))().then(
      () => kind.completesByHand || done(),
      (error: unknown) => {
        if (!(error instanceof Refusal)) done(new Error(messageOf(error)));
        else if (error.manner === 'warn') node.warn(error.message);
        else node.error(error.message, error.manner === 'raise' ? msg : undefined);
      },
    );
  });
}

export function send({ node }: Mocked, outputs: Outputs): void {
  node.send(outputs);
}

/** Sends on the scenario's behalf, which a silenced node does too. */
export function sendEvent(mocked: Mocked, [first, ...others]: Outputs): void {
  send(mocked, [first ? mocked.run.shared(Silences).exempt(fileId(mocked.node), first) : null, ...others]);
}

export function isScripted({ run, node }: Mocked): boolean {
  return run.shared(Replies).isScripted(fileId(node));
}

/** The scenario's script that would answer a request with this trace line. */
export function scriptFor({ run, node }: Mocked, data: Message): Script | undefined {
  return run.shared(Replies).scriptFor(fileId(node), toTagged(data));
}

/** Fails the test where the mock would have to guess what the real node sends. */
export function cannotFollow({ run, node, config }: Mocked, what: string): void {
  const text =
    `the mock of "${config.type}" does not follow ${what} of "${String(config.name || config.id)}"; ` +
    `choose --node "${config.type}=script", and give its messages in the scenario`;
  if (run.judges(node) && !run.unchecked.includes(text)) run.unchecked.push(text);
}

/** Adds the node's line for a message to the trace, and gives it back. */
export async function trace(mocked: Mocked, msg: Message): Promise<Message | undefined> {
  const data = await mocked.kind.trace?.(mocked.config, msg, mocked);
  if (data) mocked.run.output(mocked.node, data);
  return data;
}

/** The scenario's answer to a request, or the assumed one. Undefined if nothing depends on an answer. */
export async function answerTo(mocked: Mocked, msg: Message, data: Message): Promise<Answer | undefined> {
  const { kind, config, linked, run, node } = mocked;
  const exchange = { config, msg, linked };
  if (!isScripted(mocked)) {
    const assumed = kind.acknowledge?.(exchange);
    if (assumed) return { kind: 'reply', outputs: [assumed] };
    if (kind.direction !== 'request' || !feedsOthers(config)) return undefined;
  }
  const patience = kind.timeout?.(exchange).after;
  return new Promise((resolve) => run.shared(Replies).ask(fileId(node), toTagged(data), resolve, patience));
}

/** Traces a message, and does what the answer to it calls for. */
export async function exchange(mocked: Mocked, msg: Message): Promise<void> {
  const data = await trace(mocked, msg);
  if (!data && mocked.kind.trace) return;
  const answer = await answerTo(mocked, msg, data ?? {});
  if (answer) obey(mocked, msg, answer);
}

export function obey(mocked: Mocked, msg: Message, answer: Answer): void {
  const { kind, config, linked, util } = mocked;
  const exchange = { config, msg, linked };
  const fail = (error: string): void => {
    const { raises = true, sends } = kind.fail?.(error, exchange) ?? {};
    if (sends) send(mocked, sends);
    if (raises) throw new Error(error);
  };
  if (answer.kind === 'error') return fail(answer.message);
  if (answer.kind === 'timeout') {
    const timeout = kind.timeout?.(exchange);
    if (timeout?.sends) send(mocked, timeout.sends);
    else if (timeout) fail('Timed out');
    return;
  }
  const [only, ...others] = answer.outputs;
  if (kind.send && only && others.length === 0) return send(mocked, kind.send(only, exchange));
  const copy = (index: number): Message => (index === 0 ? msg : util.cloneMessage(msg));
  send(
    mocked,
    answer.outputs.map((reply, index) => reply && { ...copy(index), ...reply }),
  );
}
