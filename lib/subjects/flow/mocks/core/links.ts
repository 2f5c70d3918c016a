// The connections of the TCP and WebSocket mocks: to the flow's own servers, or to the world that the scenario plays.
import type { Node } from 'node-red';
import { fileId } from '../../runtime/internals';
import type { MockRun } from '../mock';
import { Outages, type Users } from '../outages';

export const LOOPBACK = '127.0.0.1';

export const isOwnHost = (host: unknown): boolean =>
  /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?|)$/i.test(String(host ?? ''));

/** Whether a URL leads to the web server of the Node-RED under test. Its stock settings take the port from `PORT`. */
export const isOwnServer = ({ hostname, port }: URL): boolean =>
  isOwnHost(hostname) && port === (process.env.PORT || '1880');

/** One end of a connection. With no `peer`, the other end is the scenario. */
export class Socket {
  peer?: Socket;
  isOpen = true;
  onData?: (data: Buffer | string) => void;
  private readonly closeListeners: (() => void)[] = [];

  constructor(
    readonly session: unknown,
    /** The other end's address, as a server sees it. */
    readonly from: { ip: unknown; port: unknown },
  ) {}

  onClose(listener: () => void): void {
    this.closeListeners.push(listener);
  }

  write(data: Buffer | string): void {
    const { peer } = this;
    const copy = typeof data === 'string' ? data : Buffer.from(data);
    if (this.isOpen && peer && data.length > 0) setImmediate(() => peer.isOpen && peer.onData?.(copy));
  }

  /** The other end first gets what was written. */
  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    for (const listener of this.closeListeners) listener();
    if (this.peer?.isOpen) setImmediate(() => this.peer?.close());
  }
}

/** What listens in one run, by an address such as "tcp 9000". The first to ask for an address has it. */
export class Servers<Server> {
  private readonly entries = new Set<{ address: string; server: Server }>();

  add(owner: Node, address: string, server: Server): void {
    const entry = { address, server };
    this.entries.add(entry);
    owner.on('close', () => this.entries.delete(entry));
  }

  at(address: string | undefined): Server[] {
    return [...this.entries].filter((entry) => entry.address === address).map(({ server }) => server);
  }
}

class Listeners extends Servers<{ links: Links; accept(socket: Socket): void }> {
  connections = 0;
}

const FIRST_CLIENT_PORT = 50001;

/** The open connections of one node, which the scenario can cut. */
export class Links {
  readonly open = new Set<Socket>();
  private readonly bySession = new Map<string, Socket>();
  private hasStopped = false;

  constructor(
    private readonly node: Node,
    private readonly run: MockRun,
    private readonly users: Users = () => [fileId(node)],
  ) {
    run.shared(Outages).watch(node, users, (session) => {
      for (const socket of this.of(session)) socket.close();
    });
    node.on('close', () => {
      this.hasStopped = true;
      for (const socket of this.open) socket.isOpen = false;
    });
  }

  get isDown(): boolean {
    return this.run.shared(Outages).isDown(this.users);
  }

  add(socket: Socket): Socket {
    this.open.add(socket);
    this.bySession.set(String(socket.session), socket);
    socket.onClose(() => {
      this.open.delete(socket);
      this.bySession.delete(String(socket.session));
    });
    return socket;
  }

  /** The connection of a session, or with none all connections. */
  of(session: unknown): Socket[] {
    return session === undefined ? [...this.open] : [this.bySession.get(String(session)) ?? []].flat();
  }

  listen(address: string, accept: (socket: Socket) => void): void {
    this.run.shared(Listeners).add(this.node, address, { links: this, accept });
  }

  isServed(address: string | undefined): boolean {
    return this.run.shared(Listeners).at(address).length > 0;
  }

  /** Connects to the flow's own server at `address`, or else to the world. Undefined: it was refused. */
  dial(address: string | undefined, outside: () => Socket): Socket | undefined {
    const listeners = this.run.shared(Listeners);
    const [server] = listeners.at(address);
    if (this.isDown || server?.links.isDown) return undefined;
    if (!server) return this.add(outside());
    const count = listeners.connections++;
    const from = { ip: LOOPBACK, port: FIRST_CLIENT_PORT + (count % 10_000) };
    const [near, far] = [new Socket(`client-${count + 1}`, from), new Socket(`local-${count + 1}`, from)];
    [near.peer, far.peer] = [far, near];
    server.accept(server.links.add(far));
    return this.add(near);
  }

  /** Connects once all nodes have started, and again after each loss or refusal. */
  stayConnected(client: Client): void {
    let timer: NodeJS.Timeout | undefined;
    const retry = (socket?: Socket): void => {
      const delay = client.onLoss(socket);
      timer = setTimeout(() => (client.onRetry?.(), connect()), delay);
    };
    const connect = (): void => {
      if (this.hasStopped) return;
      const socket = this.dial(client.address, client.outside);
      if (!socket) return retry();
      client.onOpen(socket);
      socket.onClose(() => retry(socket));
    };
    setImmediate(connect);
    this.node.on('close', () => clearTimeout(timer));
  }
}

export interface Client {
  address: string | undefined;
  outside(): Socket;
  onOpen(socket: Socket): void;
  /** With no socket, the attempt was refused. Gives the time until the next one. */
  onLoss(socket?: Socket): number;
  onRetry?(): void;
}
