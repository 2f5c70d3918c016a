// The usual forms of input, for node types to build on.
import { fieldOf, type Json, type JsonObject } from '../../../base/input/json';
import type { Slot } from '../../../kernel/subject/world';
import type { HintContext, WayIn } from '../analysis/inputs/context';
import { withPart, type InputForm } from '../analysis/inputs/form';
import { SAMPLE_BYTES } from '../analysis/inputs/shape';
import { memberOf, object, withMember, type Value } from '../analysis/inputs/values';
import { numberIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';

export const ANY_PAYLOAD: Slot[] = [{ path: ['payload'] }];

/** An event on the node's channel. */
export const eventForm = (node: FlowNode, form: Partial<InputForm> = {}): InputForm => ({
  id: `event ${node.id} ${form.topic ?? ''}`,
  nodeId: node.id,
  ...form,
});

export const withTopic = (value: Json, topic: string | undefined): Json =>
  topic === undefined ? value : withPart(value, ['topic'], topic);

/** A source that may send any message. Each topic that the flow tells apart is an input, as its payload may differ. */
export function anyMessage(node: FlowNode, context: HintContext, form: Partial<InputForm> = {}): WayIn[] {
  return context.topics().map((topic) => ({
    form: eventForm(node, {
      usual: { payload: null },
      topic,
      line: (value) => withTopic(value, topic),
      ...form,
    }),
  }));
}

/** A source of which a scenario gives only the payload. `others` are the properties that the node adds. */
export function payloadWay(node: FlowNode, form: Partial<InputForm> = {}, others: Value = object([])): WayIn {
  return {
    form: eventForm(node, { usual: { payload: null }, slots: ANY_PAYLOAD, ...form }),
    send: (given, context) => context.send(0, withMember(others, ['payload'], memberOf(given, 'payload'))),
  };
}

/** A source whose payload is one of these. */
export function choiceWay(node: FlowNode, choices: Json[], others?: Value): WayIn {
  const [example = {}, ...rest] = choices.map((payload) => ({ payload }));
  const slots = [{ path: ['payload'], values: choices }];
  return payloadWay(node, { line: () => example, others: rest, slots }, others);
}

/** The nearest number that a slot allows. */
export function inRange(value: Json | undefined, { min = -Infinity, max = Infinity, step }: Slot): number {
  const base = Number.isFinite(min) ? min : 0;
  const number = Math.min(Math.max(numberIn(value) ?? Number(value === true), min), max);
  return step ? Number((base + Math.floor((number - base) / step + 1e-9) * step).toPrecision(12)) : number;
}

/** For a payload that travels as bytes. The flow gets text, or with `isBinary` a Buffer, whose items it may read. */
export function overWire(isBinary: boolean, at: string[] = []): Partial<InputForm> {
  const path = [...at, 'payload'];
  return {
    takesObjects: true,
    line(value) {
      const payload = fieldOf(value, 'payload');
      const isBytes = isBinary && Array.isArray(payload) && payload.every((item) => typeof item === 'number');
      const bytes = isBytes && { $buffer: Buffer.from(payload).toString('base64') };
      return withPart({}, at, bytes ? withPart(value, ['payload'], bytes) : value);
    },
    finish(draft) {
      const isBytes =
        fieldOf(path.reduce(fieldOf, draft.example as Json | undefined), '$buffer') !== undefined;
      if (isBytes) draft.slots = draft.slots?.with(0, { path, type: 'bytes' });
    },
    usual: { payload: isBinary ? SAMPLE_BYTES : null },
  };
}

const LATE = '30s';

/** The answer to a node's requests. `empty` is the payload of an answer with nothing in it. */
export function replyForm(
  node: FlowNode,
  form: Partial<InputForm> & { empty?: Json; error?: string } = {},
): InputForm {
  const { empty, error = 'ECONNREFUSED', finish, rough = [] } = form;
  return {
    id: `reply ${node.id}`,
    kind: 'reply',
    nodeId: node.id,
    key: ['reply'],
    at: ['reply'],
    usual: {},
    slots: [{ path: ['reply', 'payload'] }],
    ...form,
    rough: [
      { error },
      ...rough,
      ...(empty === undefined ? [] : [{ reply: { payload: empty } }]),
      { timeout: true },
    ],
    finish(draft, shape) {
      finish?.(draft, shape);
      draft.rough.push({ ...(draft.example as JsonObject), delay: LATE });
    },
  };
}

/** The `read` of a node that sends each message on with the payload of an answer. */
export const asksFor =
  (form: (node: FlowNode, context: HintContext) => Parameters<typeof replyForm>[1]) =>
  (node: FlowNode, msg: Value, context: HintContext): void => {
    const reply = context.ask(replyForm(node, form(node, context)));
    context.send(0, withMember(msg, ['payload'], memberOf(reply, 'payload')));
  };

/** For a node that succeeds by itself. Only a Catch node makes its answer matter. */
export function mayFail(node: FlowNode, context: HintContext): void {
  if (context.isCaught) context.ask(replyForm(node, { slots: [] }));
}
