// node-red-contrib-telegrambot. A scenario gives the text that a person writes, and the mock makes the message.
import { fieldOf, objectIn, type Json } from '../../../base/input/json';
import type { WayIn } from '../analysis/inputs/context';
import { asText } from '../analysis/inputs/text';
import { memberOf, object, type Value } from '../analysis/inputs/values';
import { textMatching } from '../analysis/inputs/patterns';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { asksFor, eventForm, replyForm } from '../settings/inputs';
import { sendOnEachOutput, type NodeType } from './node-type';

const STRANGER = { payload: 'hello', chatId: 7, username: 'stranger' };

const messageOf = (content: Value): Value =>
  object(
    Object.entries({ payload: object([['content', content]]), originalMessage: object([['text', content]]) }),
  );

/** `start` is what the text must begin with for the node to take it. */
function written(node: FlowNode, start: string, others: Json[]): WayIn {
  return {
    form: eventForm(node, {
      id: `event ${node.id} ${start}`,
      usual: { payload: 'example' },
      line: (value) => ({ payload: start + asText(fieldOf(value, 'payload') ?? '').trimStart() }),
      others,
      slots: start ? [] : [{ path: ['payload'], type: 'string' }],
      finish(draft) {
        if (!start) return;
        const texts = draft.conditions.flat().map(({ value }) => asText(value).trim());
        draft.others.push(...texts.map((text) => ({ ...objectIn(draft.example), payload: start + text })));
        draft.conditions = [];
      },
    }),
    send: (given, context) => sendOnEachOutput(node, messageOf(memberOf(given, 'payload')), context),
  };
}

export default [
  {
    names: ['telegram receiver'],
    source: { ways: (node) => [written(node, '', node.wires?.[1]?.length ? [STRANGER] : [])] },
  },
  { names: ['telegram event'], source: { ways: (node) => [written(node, '', [])] } },
  {
    names: ['telegram command'],
    source: {
      ways(node) {
        const pattern = textIn(node.command);
        const command = node.useregex ? textMatching(pattern) : pattern;
        // The second output has the next text after the command.
        const answer = node.wires?.[1]?.length ? [written(node, '', [])] : [];
        return [written(node, `${command} `, [{ payload: command }]), ...answer];
      },
    },
  },
  {
    names: ['telegram sender'],
    read(node, msg, context) {
      const form = replyForm(node, {
        usual: { payload: { message_id: 1 } },
        slots: [],
        error: 'ETELEGRAM: 400 Bad Request',
      });
      if (context.isCaught || node.wires?.[1]?.length) context.ask(form);
      sendOnEachOutput(node, msg, context);
    },
  },
  { names: ['telegram reply', 'telegram control'], read: asksFor(() => ({ usual: { payload: {} } })) },
] satisfies NodeType[];
