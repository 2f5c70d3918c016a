// Who a scenario's event comes from, and how its payload travels.
import type { Message } from '../../runtime/internals';
import { toBytes } from '../bytes';
import { Socket, type Links } from './links';

/** Where a scenario's event comes from unless it says otherwise. The address is one reserved for examples. */
export const PEER = { ip: '192.0.2.1', port: 50000, session: '1' } as const;

/** A scenario names a connection by `session`; a recording has the whole `_session`. */
export function withSession({ session = PEER.session, ...event }: Message, type: string): Message {
  return { ...event, _session: event._session ?? { type, id: session } };
}

export const remoteServer = (): Socket => new Socket(PEER.session, PEER);

/** The connection of an event's client to a server. It opens with the client's first message. */
export function connectionOf(msg: Message, links: Links, accept: (socket: Socket) => void): Socket {
  const { id } = msg._session as Message;
  const [known] = links.of(String(id));
  if (known) return known;
  const socket = links.add(new Socket(id, { ip: msg.ip ?? PEER.ip, port: msg.port ?? PEER.port }));
  accept(socket);
  return socket;
}

/** A payload in the type that the node is set to give. Text for a Base64 node is taken to be Base64 already. */
export function asType(payload: unknown, type: unknown): Buffer | string {
  if (type === 'base64') return typeof payload === 'string' ? payload : toBytes(payload).toString('base64');
  return type === 'utf8' || type === 'string' ? toBytes(payload).toString() : toBytes(payload);
}

/** What `tcp out` and `udp out` make of a payload. They do not write an object as JSON. */
export function sentBytes(payload: unknown, isBase64: unknown): Buffer {
  if (Buffer.isBuffer(payload)) return payload;
  return Buffer.from(String(payload), isBase64 && typeof payload === 'string' ? 'base64' : 'utf8');
}
