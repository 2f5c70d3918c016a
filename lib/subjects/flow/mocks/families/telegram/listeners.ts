// The nodes that hear what people write to a bot.
import type { Message } from '../../../runtime/internals';
import { cannotFollow, send, sendEvent, type Mocked } from '../behaviour';
import { fieldsOf } from '../../fields';
import type { Outputs } from '../kind';
import { MessageIds, now } from './sender';

interface Person {
  chatId: number;
  username: string;
  isAllowed: boolean;
}

class Listeners extends Set<Mocked> {}
/** By bot and person: the command that waits for their next message. */
class PendingCommands extends Map<string, string> {}

/** By default, the first person whom the bot allows. */
function personIn(mocked: Mocked, given: Message): Person {
  const { chatids, usernames } = mocked.linked('bot');
  const isComputed = (setting: unknown): boolean => /^\s*\{/.test(String(setting));
  const listed = (setting: unknown): string[] =>
    setting && !isComputed(setting) ? String(setting).split(',') : [];
  const [ids, names] = [listed(chatids).map((id) => parseInt(id)), listed(usernames)];
  const isNamed = given.chatId !== undefined || given.username !== undefined;
  const chatId = Number(given.chatId ?? (isNamed ? 1 : (ids[0] ?? 1)));
  const username = String(given.username ?? (isNamed ? 'user' : (names[0] ?? 'user')));
  const isAllowed = !isNamed || !(chatids || usernames) || ids.includes(chatId) || names.includes(username);
  if (!isAllowed && [chatids, usernames].some(isComputed)) cannotFollow(mocked, 'the computed list of users');
  return { chatId, username, isAllowed };
}

function messageOf(
  { linked }: Mocked,
  { chatId, username }: Person,
  messageId: number,
  text: unknown,
): Message {
  const { botname, testenvironment, baseapiurl } = linked('bot');
  const from = { id: chatId, is_bot: false, first_name: username, username };
  const chat = { id: chatId, username, type: chatId < 0 ? 'group' : 'private' };
  return {
    originalMessage: { message_id: messageId, from, chat, date: now(), text },
    telegramBot: { botname, testEnvironment: testenvironment, baseApiUrl: baseapiurl || undefined },
  };
}

/** The command that a text starts with, and the rest of the text, if the node takes it. */
function commandIn(
  { config, linked }: Mocked,
  text: string,
  { chatId }: Person,
): [string, string] | undefined {
  const [word = ''] = text.split(' ');
  const toBot = `@${String(linked('bot').botname)}`;
  let command = String(config.command);
  if (config.useregex) {
    const match = new RegExp(command).exec(word);
    if (!match) return undefined;
    if (config.removeregexcommand) command = match[0];
  } else if (word !== command + toBot && (word !== command || (chatId < 0 && config.strict)))
    return undefined;
  const said = word.endsWith(toBot) && !command.endsWith(toBot) ? command + toBot : command;
  return [command, text.replace(said, '')];
}

function hear(mocked: Mocked, text: string, person: Person, messageId: number): Outputs {
  const { config, run } = mocked;
  const base = { chatId: person.chatId, messageId, type: 'message' };
  const message = (fields: Message): Message => ({
    payload: { ...base, ...fields },
    ...messageOf(mocked, person, messageId, text),
  });
  if (config.type === 'telegram receiver') {
    const msg = message({ content: text, date: now() });
    if (!person.isAllowed) return [null, msg];
    const isCommand = ({ config: other }: Mocked): boolean =>
      other.bot === config.bot && other.command === text;
    return config.filterCommands && [...run.shared(Listeners)].some(isCommand) ? [] : [msg];
  }
  if (!person.isAllowed) return [];
  const [pending, key] = [run.shared(PendingCommands), [config.bot, person.username, person.chatId].join()];
  const [command, rest] = commandIn(mocked, text, person) ?? [];
  if (command !== undefined) {
    if (config.hasresponse !== false) pending.set(key, command);
    return [message({ content: rest })];
  }
  if (text.startsWith('/') || config.hasresponse === false || pending.get(key) !== config.command) return [];
  pending.delete(key);
  return [null, message({ content: text })];
}

/** An event whose payload is an object is this node's message, with the usual fields filled in. */
function complete(mocked: Mocked, { chatId, username, ...data }: Message): Outputs {
  const { type, event } = mocked.config;
  const given =
    typeof data.payload === 'object' ? fieldsOf(data.payload) : { content: String(data.payload ?? '') };
  const person = personIn(mocked, { chatId: given.chatId ?? chatId, username });
  const messageId = mocked.run.shared(MessageIds).next(person.chatId);
  const usual = messageOf(mocked, person, messageId, given.content);
  const { from, ...message } = fieldsOf(usual.originalMessage);
  const payload: Message = {
    chatId: person.chatId,
    messageId,
    type: type === 'telegram event' ? event : 'message',
  };
  if (payload.type === 'callback_query') {
    Object.assign(payload, { callbackQueryId: String(messageId), from });
    usual.originalMessage = {
      id: String(messageId),
      from,
      message: { ...message, text: undefined },
      data: given.content,
    };
  }
  const msg = { ...usual, ...data, payload: { ...payload, ...given } };
  // A whole message was let through when it was written down.
  if (person.isAllowed || 'chatId' in given) return [msg];
  return type === 'telegram receiver' ? [null, msg] : [];
}

export function actAsListener(mocked: Mocked): void {
  const { config, node, run } = mocked;
  const listeners = run.shared(Listeners);
  const hearsText = config.type !== 'telegram event';
  if (hearsText) listeners.add(mocked);
  node.on('close', () => {
    listeners.delete(mocked);
    run.shared(PendingCommands).clear();
  });
  mocked.onEvent = (data) => {
    if (!hearsText || typeof data.payload === 'object') return sendEvent(mocked, complete(mocked, data));
    const text = String(data.payload ?? config.command ?? '');
    if (text === '') return;
    const person = personIn(mocked, data);
    const messageId = run.shared(MessageIds).next(person.chatId);
    for (const other of listeners) {
      if (other.config.bot === config.bot)
        (other === mocked ? sendEvent : send)(other, hear(other, text, person, messageId));
    }
  };
}
