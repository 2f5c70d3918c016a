import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { delimiterOf } from '../../../node-types/sockets';
import { sentPayload } from '../../bytes';
import { isOwnHost, Links, type Socket } from '../links';
import { asType, connectionOf, PEER, remoteServer, sentBytes, withSession } from '../peers';
import { traceData } from '../shapes';
import type { NodeContext, Setup, SourceSetup } from '../written-nodes';

const RECONNECT_TIME = 10_000;
/** For a client whose connection ends with each message. */
const QUICK_RECONNECT_TIME = 20;

export const tcpAddress = (host: unknown, port: unknown): string | undefined =>
  isOwnHost(host) ? `tcp ${Number(port)}` : undefined;

/** The connections of all `tcp in` nodes, to which `tcp out` replies. */
class Sessions {
  readonly ofNodes = new Set<Links>();
  readonly ended = new Set<unknown>();
}

/** Joins pieces of text, and cuts them at the node's delimiter. */
export class Lines {
  rest = '';
  private readonly delimiter: string;

  constructor(private readonly config: FlowNode) {
    this.delimiter = delimiterOf(config);
  }

  /** `isWhole`: the text is a message, whether or not it ends in the delimiter. */
  add(text: string, isWhole = false): string[] {
    const { delimiter } = this;
    if (delimiter === '') return [text];
    const lines = (this.rest + text + (isWhole && !text.endsWith(delimiter) ? delimiter : '')).split(
      delimiter,
    );
    this.rest = lines.pop() ?? '';
    // Despite its name, this setting puts the delimiter back.
    return this.config.trim ? lines.map((line) => line + delimiter) : lines;
  }
}

function connectAsClient(
  { node, config }: NodeContext,
  links: Links,
  onOpen: (socket: Socket) => void,
  hasEndedWell: () => boolean,
): void {
  const show = (fill: 'green' | 'red' | 'grey', state: string, socket?: Socket): void => {
    const session = config.type === 'tcp in' && {
      _session: { type: 'tcp', id: socket?.session ?? PEER.session },
    };
    const shape = fill === 'red' ? 'ring' : 'dot';
    node.status({ fill, shape, text: `common.status.${state}`, ...(fill !== 'grey' && session) });
  };
  links.stayConnected({
    address: tcpAddress(config.host, config.port),
    outside: remoteServer,
    onOpen: (socket) => (show('green', 'connected', socket), onOpen(socket)),
    onLoss: (socket) => (
      show('red', 'disconnected', socket),
      socket && hasEndedWell() ? QUICK_RECONNECT_TIME : RECONNECT_TIME
    ),
    onRetry: () => show('grey', 'connecting'),
  });
}

export const tcpIn: SourceSetup = (context) => {
  const { node, config, api, run, sendEvent } = context;
  const isServer = config.server === true || config.server === 'server';
  const isStream = config.datamode !== 'single';
  const isText = config.datatype === 'utf8';
  const links = new Links(node, run);
  const sessions = run.shared(Sessions);
  const readers = new WeakMap<Socket, Lines>();
  let sentAtEnd = false;

  const accept = (socket: Socket): void => {
    const _session = { type: 'tcp', id: socket.session };
    const send = (payload: unknown): void =>
      node.send({ topic: config.topic, payload, ...(isServer && socket.from), _session } as Message);
    const report = (event: string): void => {
      const text = api._('tcpin.status.connections', { count: links.open.size });
      if (isServer) node.status({ text, event, ...socket.from, _session } as object);
    };
    const lines = new Lines(config);
    const pieces: (Buffer | string)[] = [];
    readers.set(socket, lines);
    sessions.ended.delete(socket.session);
    socket.onData = (bytes) => {
      const data = asType(bytes, config.datatype);
      if (!isStream) pieces.push(data);
      else (isText ? lines.add(data as string) : [data]).forEach(send);
    };
    socket.onClose(() => {
      sessions.ended.add(socket.session);
      const rest = Buffer.isBuffer(pieces[0])
        ? Buffer.concat(pieces as Buffer[])
        : pieces.join('') + lines.rest;
      sentAtEnd = rest.length > 0;
      if (sentAtEnd) send(rest);
      report('disconnect');
    });
    report('connect');
  };
  sessions.ofNodes.add(links);
  node.on('close', () => sessions.ofNodes.delete(links));
  if (isServer) links.listen(`tcp ${Number(config.port)}`, accept);
  else connectAsClient(context, links, accept, () => sentAtEnd);

  return (event) => {
    const from = isServer && { ip: PEER.ip, port: PEER.port };
    const msg = { topic: config.topic, ...from, ...withSession(event, 'tcp') };
    const socket = isServer && !links.isDown ? connectionOf(msg, links, accept) : [...links.open][0];
    const lines = socket && readers.get(socket);
    if (!lines) return;
    const data = asType(sentPayload(event), config.datatype);
    // A recording holds what the node sent, and a number or an object cannot be a piece of something.
    const isWhole =
      '_session' in event || !(typeof event.payload === 'string' || Buffer.isBuffer(event.payload));
    const payloads = isStream && isText ? lines.add(data as string, isWhole) : [data];
    if (payloads.length === 0)
      run.warn(node, `text waits until the delimiter ${JSON.stringify(delimiterOf(config))} comes`);
    for (const payload of payloads) sendEvent({ ...msg, payload });
  };
};

export const tcpOut: Setup = (context) => {
  const { node, config, api, run } = context;
  if (config.beserver === 'reply') return reply(context);
  const isServer = config.beserver === 'server';
  const links = new Links(node, run);
  let hasEnded = false;
  const count = (): void =>
    node.status({ text: api._('tcpin.status.connections', { count: links.open.size }) });
  if (isServer) links.listen(`tcp ${Number(config.port)}`, (socket) => (count(), socket.onClose(count)));
  else {
    const onOpen = (socket: Socket): void => {
      hasEnded = false;
      socket.onClose(() => node.status({}));
    };
    connectAsClient(context, links, onOpen, () => hasEnded);
  }
  node.on('input', (msg: Message, _send, done) => {
    const data = traceData(config, msg);
    if (!data || (isServer ? links.isDown : links.open.size === 0)) return done();
    run.output(node, data);
    for (const socket of [...links.open].filter(({ peer }) => peer)) {
      socket.write(sentBytes(msg.payload, config.base64));
      hasEnded = config.end === true;
      if (hasEnded) socket.close();
    }
    done();
  });
};

function reply({ node, config, run }: NodeContext): void {
  const { ofNodes, ended } = run.shared(Sessions);
  node.on('input', (msg: Message, _send, done) => {
    const data = traceData(config, msg) ?? {};
    const sockets = [...ofNodes].flatMap((links) => links.of(data.session));
    if (sockets.length > 0 || !ended.has(data.session)) run.output(node, data);
    for (const socket of sockets) {
      if (data.reset) socket.close();
      else socket.write(sentBytes(msg.payload, config.base64));
    }
    done();
  });
}
