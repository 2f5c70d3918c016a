import type { Node } from 'node-red';
import { isJsonObject } from '../../../../../base/input/json';
import type { FlowNode } from '../../../model/flow-node';
import { fileId, type Message } from '../../../runtime/internals';
import { sentPayload } from '../../bytes';
import { isOwnServer, Links, type Socket } from '../links';
import { asType, connectionOf, PEER, remoteServer, withSession } from '../peers';
import { traceData } from '../shapes';
import type { NodeContext, Setup, SourceSetup } from '../written-nodes';

const RECONNECT_TIME = 3000;

const endpoints = new WeakMap<Node, Endpoint>();

/** A listener or a client, with the nodes that use it. */
class Endpoint {
  readonly users: Node[] = [];
  readonly links: Links;
  readonly isWhole: boolean;
  readonly ended = new Set<unknown>();

  constructor(
    private readonly context: NodeContext,
    { path, wholemsg }: Partial<FlowNode>,
    readonly isServer: boolean,
  ) {
    const { node, run } = context;
    this.isWhole = wholemsg === 'true';
    this.links = new Links(node, run, () => [node, ...this.users].map(fileId));
    const written = String(path ?? '');
    if (isServer) {
      if (written) this.links.listen(`ws ${written.replace(/^\/?/, '/')}`, this.accept);
      return;
    }
    const url = URL.canParse(written) ? new URL(written) : undefined;
    this.links.stayConnected({
      address: url && isOwnServer(url) ? `ws ${url.pathname}` : undefined,
      outside: remoteServer,
      onOpen: this.accept,
      onLoss: (socket) => {
        if (!socket) for (const event of ['error', 'disconnect']) this.report(event, PEER.session);
        return RECONNECT_TIME;
      },
    });
  }

  readonly accept = (socket: Socket): void => {
    this.ended.delete(socket.session);
    socket.onData = (data) => {
      const msg = { ...this.messageIn(data), _session: { type: 'websocket', id: socket.session } };
      for (const user of this.users) if (user.type === 'websocket in') user.send(msg as Message);
    };
    socket.onClose(() => {
      this.ended.add(socket.session);
      this.report('disconnect', socket.session);
    });
    this.report('connect', socket.session);
  };

  private messageIn(data: Buffer | string): Message {
    if (!this.isWhole) return { payload: data };
    try {
      const parsed: unknown = JSON.parse(String(data));
      return isJsonObject(parsed) ? parsed : { payload: parsed };
    } catch {
      return { payload: data };
    }
  }

  private report(event: string, id: unknown): void {
    const count = this.links.open.size;
    const text = this.context.api._('websocket.status.connected', { count: this.isServer ? count : '' });
    const look =
      count > 0
        ? { fill: 'green', shape: 'dot', text }
        : { fill: 'red', shape: 'ring', text: `common.status.${event === 'error' ? event : 'disconnected'}` };
    for (const user of this.users)
      user.status({ ...look, event, _session: { type: 'websocket', id } } as object);
  }
}

export const websocketEndpoint: Setup = (context) => {
  const { node, config } = context;
  endpoints.set(node, new Endpoint(context, config, config.type === 'websocket-listener'));
};

/** An export may have left the endpoint behind. */
function joinEndpoint(context: NodeContext): Endpoint {
  const { node, config, api } = context;
  const endpoint =
    endpoints.get(api.nodes.getNode(String(config.client || config.server))) ??
    new Endpoint(context, {}, !config.client);
  endpoint.users.push(node);
  return endpoint;
}

export const websocketIn: SourceSetup = (context) => {
  const { links, isServer, isWhole, accept } = joinEndpoint(context);
  return (event) => {
    if (isServer ? links.isDown : links.open.size === 0) return;
    const msg = withSession(event, 'websocket');
    if (!isWhole && !Buffer.isBuffer(msg.payload)) msg.payload = asType(sentPayload(event), 'utf8');
    if (isServer) connectionOf(msg, links, accept);
    context.sendEvent(msg);
  };
};

export const websocketOut: Setup = (context) => {
  const { node, config, api, run } = context;
  const { links, isServer, isWhole, ended } = joinEndpoint(context);
  const settings = { ...config, wholemsg: String(isWhole) };
  const frameOf = (msg: Message): Buffer | string => {
    if (isWhole) return JSON.stringify({ ...msg, _session: undefined });
    return Buffer.isBuffer(msg.payload) ? msg.payload : api.util.ensureString(msg.payload);
  };
  node.on('input', (msg: Message, _send, done) => {
    const data = traceData(settings, msg);
    if (!data && config.client && msg._session)
      run.warn(
        node,
        'a WebSocket client sends nothing for a message that has a msg._session; delete it first',
      );
    if (!data || ended.has(data.session) || (isServer ? links.isDown : links.open.size === 0)) return done();
    run.output(node, data);
    for (const socket of links.of(data.session)) if (socket.peer) socket.write(frameOf(msg));
    done();
  });
};
