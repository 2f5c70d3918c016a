import { toTagged } from '../../../../../base/events/tagged';
import type { FlowNode } from '../../../model/flow-node';
import { fileId, type Message } from '../../../runtime/internals';
import { sentPayload, toBytes } from '../../bytes';
import { Replies } from '../../replies';
import { Links, type Socket } from '../links';
import { asType, remoteServer, sentBytes } from '../peers';
import { traceData } from '../shapes';
import { Lines, tcpAddress } from './tcp';
import type { NodeContext, Setup } from '../written-nodes';

export const tcpRequest: Setup = (context) => {
  const requester = new Requester(context);
  context.node.on('input', (msg: Message, _send, done) => {
    requester.take(msg);
    done();
  });
};

interface Connection {
  socket: Socket;
  /** An answer from the flow's own server goes out in a copy of the latest message. */
  latest: Message;
  /** Whether it was closed from the other end, so that no answer can come. */
  isLost: boolean;
  /** Closes it from this end. */
  end(): void;
}

class Requester {
  private readonly links: Links;
  /** By "host:port". */
  private readonly connections = new Map<string, Connection>();
  private lastTarget?: string;

  constructor(private readonly context: NodeContext) {
    this.links = new Links(context.node, context.run);
  }

  take(msg: Message): void {
    const { node, config, api, run } = this.context;
    if (msg.payload === null) throw new TypeError("Cannot read properties of null (reading 'toString')");
    const data = traceData(config, msg);
    if (!data) return node.warn(api._('tcpin.errors.no-host'));
    if (data.reset) this.reset(data.reset);
    if (data.host === undefined) return run.output(node, data);

    const target = `${String(data.host)}:${String(data.port)}`;
    if (target !== this.lastTarget) node.status({});
    this.lastTarget = target;
    const own = tcpAddress(data.host, data.port);
    const address =
      this.links.isServed(own) && !run.shared(Replies).willAnswer(fileId(node), toTagged(data))
        ? own
        : undefined;
    const connection = this.connections.get(target) ?? this.connect(target, address, msg);
    if (connection && !connection.socket.peer && config.out !== 'immed')
      return this.ask(target, connection, data, msg);
    run.output(node, data);
    if (!connection) return this.fail(target, msg);
    connection.latest = msg;
    if (msg.payload !== undefined) connection.socket.write(sentBytes(msg.payload, false));
    if (config.out === 'immed') connection.end();
  }

  private connect(target: string, address: string | undefined, latest: Message): Connection | undefined {
    const { node, config } = this.context;
    const socket = this.links.dial(address, remoteServer);
    if (!socket) return undefined;
    let isEndedHere = false;
    const end = (): void => ((isEndedHere = true), socket.close());
    const connection = { socket, latest, end, isLost: false };
    this.connections.set(target, connection);
    this.showCount();
    socket.onClose(() => {
      this.connections.delete(target);
      connection.isLost = !isEndedHere;
      if (connection.isLost) node.status({ fill: 'grey', shape: 'ring', text: 'common.status.disconnected' });
      else if (config.out !== 'sit') node.status({});
    });
    socket.onData = this.reader(connection);
    return connection;
  }

  /** Gathers what the flow's own server writes, until the node has what it waits for. */
  private reader(connection: Connection): Socket['onData'] {
    const { config } = this.context;
    const lines = new Lines(config);
    let bytes = Buffer.alloc(0);
    const finish = (length: number): void => {
      this.send(connection.latest, { payload: asType(bytes.subarray(0, length), config.ret) });
      connection.end();
    };
    return (data) => {
      if (config.out === 'sit') {
        for (const payload of config.ret === 'string' ? lines.add(String(data)) : [data])
          this.send(connection.latest, { payload });
        return;
      }
      if (config.out === 'time' && bytes.length === 0)
        setTimeout(() => finish(bytes.length), Number(config.splitc));
      bytes = Buffer.concat([bytes, toBytes(data)]);
      const length = config.out === 'time' ? undefined : replyLength(bytes, config);
      if (length !== undefined) finish(length);
    };
  }

  /** The real node has no time limit of its own, so a timeout is silence. */
  private ask(target: string, connection: Connection, data: Message, msg: Message): void {
    const { node, config, run } = this.context;
    run.request(node, data, (answer) => {
      if (connection.isLost || answer.kind === 'timeout') return;
      if (config.out !== 'sit' || answer.kind === 'error') connection.end();
      if (answer.kind === 'error') return this.fail(target, msg);
      const [reply] = answer.outputs;
      for (const payload of reply ? this.payloadsIn(sentPayload(reply)) : [])
        this.send(msg, { ...reply, payload });
    });
  }

  private payloadsIn(reply: unknown): unknown[] {
    const { node, config, run } = this.context;
    const bytes = toBytes(reply);
    if (config.out === 'sit')
      return config.ret === 'string' ? new Lines(config).add(String(bytes), true) : [bytes];
    const length = replyLength(bytes, config);
    if (length !== undefined) return [asType(bytes.subarray(0, length), config.ret)];
    run.warn(
      node,
      'a reply lacks the length or the last character that the node waits for, so it sent nothing',
    );
    return [];
  }

  private send(request: Message, reply: Message): void {
    const { node, api } = this.context;
    node.send({ ...api.util.cloneMessage(request), ...reply });
  }

  private fail(target: string, msg: Message): void {
    const { node, api } = this.context;
    node.status({ fill: 'red', shape: 'ring', text: 'common.status.error' });
    node.error(`${api._('tcpin.errors.connect-fail')} ${target}`, msg);
  }

  private reset(which: unknown): void {
    for (const [target, { end }] of [...this.connections]) if (which === true || which === target) end();
    this.showCount();
  }

  private showCount(): void {
    const { node, api } = this.context;
    const count = this.connections.size;
    node.status({
      fill: 'green',
      shape: count ? 'dot' : 'ring',
      text: api._('tcpin.status.connections', { count }),
    });
  }
}

/** Undefined while the node waits for more. */
function replyLength(bytes: Buffer, { out, splitc }: FlowNode): number | undefined {
  if (out === 'char') return bytes.indexOf(endByte(String(splitc))) + 1 || undefined;
  const length = out === 'count' ? Math.max(1, Number(splitc)) : bytes.length;
  return length <= bytes.length ? length : undefined;
}

const ESCAPES: Record<string, number> = { '\\n': 10, '\\r': 13, '\\t': 9, '\\e': 27, '\\f': 12, '\\0': 0 };

function endByte(written: string): number {
  return ESCAPES[written] ?? (written.startsWith('0x') ? parseInt(written) : written.charCodeAt(0));
}
