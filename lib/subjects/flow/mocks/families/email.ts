import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { fieldsOf } from '../fields';
import { pick, Refusal, type Family } from './kind';

/** A Buffer is sent as the only attachment. */
function contentOf(msg: Message): Message {
  if (Buffer.isBuffer(msg.payload)) return pick(msg, 'payload', 'filename', 'description');
  for (const attachment of [msg.attachments ?? []].flat().map(fieldsOf)) {
    const { content } = attachment;
    if ('content' in attachment && typeof content !== 'string' && !Buffer.isBuffer(content))
      throw new Refusal('Invalid attachment content. Must be String or buffer');
  }
  return pick(msg, 'payload', 'attachments');
}

/** The node keeps its recipient in `name`. With one set there, a message can add no others. */
function mail({ name }: FlowNode, msg: Message): Message {
  if (!('payload' in msg)) throw new Refusal('No payload to send', 'warn');
  const subject = msg.topic === '' ? '' : msg.topic || msg.title || 'Message from Node-RED';
  const line: Message = {
    to: name || msg.to,
    subject: 'message-id' in fieldsOf(msg.header) ? `Re: ${String(subject)}` : subject,
    ...pick(msg, 'from', ...(name === '' ? ['cc', 'bcc', 'replyTo'] : []), 'envelope'),
    ...contentOf(msg),
  };
  const { to, cc, bcc } = line.envelope ? fieldsOf(line.envelope) : line;
  if (![to, cc, bcc].flat().some(Boolean)) throw new Error('No recipients defined');
  return line;
}

/** node-red-node-email */
export const email: Family = {
  replacement: 'mail that is only traced',
  kinds: {
    'e-mail': { direction: 'sink', trace: mail },
    'e-mail in': { direction: 'source' },
    'e-mail mta': { direction: 'source' },
  },
};
