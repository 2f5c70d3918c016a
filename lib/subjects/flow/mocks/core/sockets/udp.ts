import { fileId, type Message } from '../../../runtime/internals';
import { sentPayload } from '../../bytes';
import { Outages } from '../../outages';
import { isOwnHost, LOOPBACK, Servers } from '../links';
import { asType, PEER, sentBytes } from '../peers';
import { traceData } from '../shapes';
import type { NodeContext, Setup, SourceSetup } from '../written-nodes';

/** The `udp in` nodes, by port. */
class Receivers extends Servers<(bytes: Buffer, fromPort: number) => void> {}

const isDown = ({ node, run }: NodeContext): boolean => run.shared(Outages).isDown(() => [fileId(node)]);

export const udpIn: SourceSetup = (context) => {
  const { node, config, run, sendEvent } = context;
  const datagram = (payload: unknown, { ip = PEER.ip, port = PEER.port, ...rest }: Message): Message => ({
    fromip: `${String(ip)}:${String(port)}`,
    ip,
    port,
    ...rest,
    payload: asType(payload, config.datatype),
  });
  run.shared(Receivers).add(node, String(Number(config.port)), (bytes, port) => {
    if (!isDown(context)) node.send(datagram(Buffer.from(bytes), { ip: LOOPBACK, port }));
  });
  return (event) => {
    if (!isDown(context)) sendEvent(datagram(sentPayload(event), event));
  };
};

export const udpOut: Setup = (context) => {
  const { node, config, api, run } = context;
  const receiversAt = (port: unknown): ReturnType<Receivers['at']> =>
    run.shared(Receivers).at(String(Number(port)));
  node.on('input', (msg: Message, _send, done) => {
    const data = traceData(config, msg);
    if (!data && 'payload' in msg) {
      const portProblem = config.port || msg.port ? 'port-invalid' : 'port-notset';
      node.warn(api._(`udp.errors.${config.addr || msg.ip ? portProblem : 'ip-notset'}`));
    }
    if (!data || isDown(context)) return done();
    const bytes = Buffer.from(
      config.base64 ? Buffer.from(msg.payload as string, 'base64') : sentBytes(msg.payload, false),
    );
    run.output(node, data);
    // With no port of its own, the node borrows the socket of a `udp in` that has the port it sends to.
    const from = Number(
      config.outport || (config.port && receiversAt(config.port).length > 0 ? config.port : PEER.port),
    );
    for (const receive of isOwnHost(data.ip) ? receiversAt(data.port) : [])
      setImmediate(() => receive(bytes, from));
    done();
  });
};
