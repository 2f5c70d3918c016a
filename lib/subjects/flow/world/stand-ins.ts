// Nothing is known of a node whose package is missing, so it may send anything on any output.
import { fieldOf, objectIn, type Json } from '../../../base/input/json';
import type { HintContext, WayIn } from '../analysis/inputs/context';
import type { Findings } from '../analysis/inputs/findings';
import type { Shape } from '../analysis/inputs/shape';
import { either, fieldsOf, memberOf, object, type Field, type Value } from '../analysis/inputs/values';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { eventForm, replyForm, withTopic } from '../settings/inputs';

const MAX_ASKERS = 16;

/** `takesEvents`: an event on its channel leaves by its first output. */
export function standInWays(
  node: FlowNode,
  ports: number[],
  takesEvents: boolean,
  context: HintContext,
): WayIn[] {
  const own = /^[^+#$]+$/.exec(textIn(node.topic))?.[0];
  return ports.flatMap((port) =>
    context.topics().map((named): WayIn => {
      const topic = named ?? own;
      const form = eventForm(node, {
        usual: { payload: null },
        topic,
        line: (value) => withTopic(value, topic),
      });
      const send: WayIn['send'] = (given, inner) => inner.send(port, given);
      if (port === 0 && takesEvents) return { form, send };
      const line = (value: Json): Json => ({
        send: withTopic(value, topic),
        ...(port > 0 && { output: port + 1 }),
      });
      const at = ['send'];
      return {
        form: { ...form, id: `${form.id} ${port}`, kind: 'signal', at, line, slots: [{ path: at }] },
        send,
      };
    }),
  );
}

/** Whether a message has all that the flow reads under a key. A timestamp only starts a node. */
function has(msg: Value, key: string, shape: Shape, findings: Findings): boolean {
  const value = memberOf(msg, key);
  const isFree = ({ input }: Field): boolean =>
    findings.inputs[input]?.form.slots?.some(({ type, values }) => !type && !values) ?? true;
  if (fieldsOf(value).some(isFree) || value.some(({ kind }) => kind === 'state')) return true;
  if (shape.members.size > 0)
    return (
      !shape.encoding &&
      fieldsOf(value).length === 0 &&
      [...shape.members].every(([name, member]) => has(value, name, member, findings))
    );
  const isSet = value.length > 0 || msg.some((origin) => origin.kind === 'object' && origin.members.has(key));
  return isSet && !(shape.isTelling && value.some(({ kind }) => kind === 'clock'));
}

/**
 * A stand-in passes messages on. If they would come back to it, it is more likely a device that is set and reports,
 * so it answers with nothing.
 */
export function readStandIn(
  node: FlowNode,
  ports: number[],
  loops: boolean,
  msg: Value,
  context: HintContext,
): void {
  if (loops) {
    context.ask(replyForm(node, { line: () => ({ reply: [null] }), slots: [], error: 'failed' }));
    return;
  }
  const { findings } = context;
  const [first] = ports;
  if (first === undefined) return;
  const lineFor = (port: number, message: Json = {}): Json => ({
    reply: port === 0 ? message : [...Array<null>(port).fill(null), message],
  });
  const at = first === 0 ? ['reply'] : ['reply', String(first)];
  const formFor = (port: number): ReturnType<typeof replyForm> =>
    replyForm(node, {
      id: `reply ${node.id} ${port}`,
      at: port === first ? at : ['elsewhere'],
      line: (value) => lineFor(port, value),
      slots: [{ path: at }],
      error: 'failed',
      partOf: port === first ? undefined : `reply ${node.id} ${first}`,
      finish(draft, shape) {
        const { asked } = findings.input(formFor(port));
        const whole = fieldOf(draft.example, 'reply');
        const fields = Object.entries(objectIn(Array.isArray(whole) ? whole[port] : whole));
        const lacking = fields.filter(
          ([key]) => asked.length === 0 || !asked.every((each) => has(each, key, shape.at([key]), findings)),
        );
        draft.others.unshift(draft.example);
        draft.example = lineFor(port, Object.fromEntries(lacking));
      },
    });
  for (const port of ports) {
    const form = formFor(port);
    const input = findings.input(form);
    if (input.asked.length < MAX_ASKERS && msg.length > 0) input.asked.push(msg);
    context.send(port, object([], either(context.ask(form), msg)));
  }
}
