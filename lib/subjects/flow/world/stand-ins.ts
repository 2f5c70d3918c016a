// Nothing is known of a node whose package is missing, so it may send anything on any output.
import { fieldOf, objectIn, type Json } from '../../../base/input/json';
import type { HintContext, WayIn } from '../analysis/inputs/context';
import type { Shape } from '../analysis/inputs/shape';
import { either, memberOf, object, type Value } from '../analysis/inputs/values';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { eventForm, replyForm, withTopic } from '../settings/inputs';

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

/** Whether a message has all that the flow reads of it. A timestamp only starts a node. */
function provides(value: Value, { members, encoding, isTelling }: Shape): boolean {
  if (value.some(({ kind }) => kind === 'field' || kind === 'state')) return true;
  if (members.size > 0) return !encoding && [...members].every(([key, member]) => has(value, key, member));
  return !isTelling || !value.some(({ kind }) => kind === 'clock');
}

function has(value: Value, key: string, shape: Shape): boolean {
  const member = memberOf(value, key);
  const isSet =
    member.length > 0 || value.some((origin) => origin.kind === 'object' && origin.members.has(key));
  return isSet && provides(member, shape);
}

/** The value of the reply has the properties for each output, under its number. */
export function readStandIn(node: FlowNode, ports: number[], msg: Value, context: HintContext): void {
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
        const { asked } = context.findings.input(formFor(port));
        const whole = fieldOf(draft.example, 'reply');
        const fields = Object.entries(objectIn(Array.isArray(whole) ? whole[port] : whole));
        const lacking = fields.filter(([key]) => !has(asked, key, shape.at([key])));
        draft.others.unshift(draft.example);
        draft.example = lineFor(port, Object.fromEntries(lacking));
      },
    });
  for (const port of ports) {
    const form = formFor(port);
    const input = context.findings.input(form);
    input.asked = either(input.asked, msg);
    context.send(port, object([], either(context.ask(form), msg)));
  }
}
