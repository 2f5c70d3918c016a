import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { answerTo, obey, onInput, scriptFor, send, type Mocked } from '../behaviour';
import { fieldsOf } from '../../fields';
import { Refusal } from '../kind';

const LONGEST_TEXT = 4000;
/** Telegram answers these with the message that it made. */
const MAKES_MESSAGE =
  /^(message|photo|audio|document|poll|sticker|dice|animation|video(_note)?|voice|location|venue|contact|editMessage\w+)$/;
/** It answers these with `true`. */
const SAYS_TRUE = /^(\w+_query|answer\w+Query|action|sendChatAction|deleteMessage|(un)?pinChatMessage)$/;
/** The other types are methods of the bot. */
const METHOD = /^(mediaGroup|[a-z]+([A-Z][a-z]*)+)$/;
const NEEDS_NO_CONTENT =
  /_query$|^answer\w+Query$|^get(?!ChatMember$)|^(callApi|stopMessageLiveLocation|leaveChat|\w+ChatInviteLink|unpinAllChatMessages|deleteChat\w+|(?!edit)\w+GeneralForumTopic)$/;

/** The ids of the messages in a run's chats. */
export class MessageIds {
  private readonly last = new Map<string, number>();

  next(chatId: unknown): number {
    const id = (this.last.get(String(chatId)) ?? 0) + 1;
    this.last.set(String(chatId), id);
    return id;
  }
}

export const now = (): number => Math.floor(Date.now() / 1000);

export function outgoing(_config: FlowNode, { payload }: Message): Message | undefined {
  if (!payload) throw new Refusal('msg.payload is empty', 'warn');
  const { forward, copy, download, getfile, type, content } = fieldsOf(payload);
  if (forward || copy || download || getfile) return { payload };
  if (!type) throw new Refusal('msg.payload.type is empty', 'warn');
  const name = String(type);
  if (![MAKES_MESSAGE, SAYS_TRUE, METHOD].some((names) => names.test(name)))
    throw new Refusal('msg.payload.type is not supported', 'warn');
  // The node cuts the text into parts, which it cannot do with a number or an object.
  if (name === 'message' && content && (content as string).length === undefined)
    throw new TypeError('msg.payload.content is not text');
  return content || NEEDS_NO_CONTENT.test(name) ? { payload } : undefined;
}

/** What Telegram answers where success carries no news. */
function usualResult({ run }: Mocked, { type, chatId, content, forward, copy }: Message): unknown {
  const target = fieldsOf(forward || copy).chatId ?? chatId;
  if (!forward && !copy && !MAKES_MESSAGE.test(String(type)))
    return SAYS_TRUE.test(String(type)) || undefined;
  const text = type === 'message' && !forward && !copy ? String(content) : undefined;
  return {
    message_id: run.shared(MessageIds).next(target),
    chat: { id: Number(target) || target },
    date: now(),
    text: text?.slice(LONGEST_TEXT * Math.floor((text.length - 1) / LONGEST_TEXT)),
  };
}

function fail(mocked: Mocked, msg: Message, cause: string): void {
  const error = `Caught exception in sender node:\r\n${cause}`;
  if (mocked.config.haserroroutput) return send(mocked, [null, { ...msg, error }]);
  // The node both raises the error and ends with it.
  for (let count = 0; count < 2; count += 1) mocked.node.error(error, msg);
}

async function deliver(mocked: Mocked, msg: Message, done: () => void): Promise<void> {
  const payload = msg.payload as Message;
  const data = { payload: { ...payload } };
  if (payload.type && !(payload.forward || payload.copy || payload.download || payload.getfile)) {
    payload.options ??= {};
    if (payload.caption !== undefined) fieldsOf(payload.options).caption = payload.caption;
  }
  let result: unknown;
  if (!scriptFor(mocked, data)) {
    if (payload.type === 'message' && !payload.chatId)
      return fail(mocked, msg, 'Error: ETELEGRAM: 400 Bad Request: chat_id is empty');
    result = usualResult(mocked, payload);
  }
  if (result === undefined) {
    const answer = await answerTo(mocked, msg, data);
    if (answer?.kind === 'error') return fail(mocked, msg, answer.message);
    if (answer?.kind !== 'reply') return;
    const [only, ...others] = answer.outputs;
    // A recorded reply is the whole payload. Any other gives Telegram's result.
    if (!only || others.length > 0 || 'content' in fieldsOf(only.payload)) {
      obey(mocked, msg, answer);
      return done();
    }
    result = only.payload;
  }
  send(mocked, [
    { ...msg, payload: { ...payload, content: result, sentMessageId: fieldsOf(result).message_id } },
  ]);
  done();
}

export function actAsSender(mocked: Mocked): void {
  const { config, node, run, util } = mocked;
  onInput(mocked, async (msg, done) => {
    const data = outgoing(config, msg);
    if (data) run.output(node, data);
    else node.warn('msg.payload.content is empty');
    const { chatId } = fieldsOf(msg.payload);
    const copyFor = (id: unknown): Message => {
      const copy = util.cloneMessage(msg);
      fieldsOf(copy.payload).chatId = id;
      return copy;
    };
    const copies = Array.isArray(chatId) ? chatId.map(copyFor) : [msg];
    await Promise.all(copies.map(async (copy) => (data ? deliver(mocked, copy, done) : done())));
  });
}
