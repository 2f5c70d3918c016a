import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { sentPayload, toBytes } from '../bytes';
import { traceData } from './shapes';
import {
  PEER,
  reportConnected,
  traceInputs,
  withSession,
  type Setup,
  type SourceSetup,
  type NodeContext,
} from './written-nodes';

/** A payload in the type that the node is set to give. Text for a Base64 node is taken to be Base64 already. */
function asType(payload: unknown, type: unknown): unknown {
  if (type === 'base64') return typeof payload === 'string' ? payload : toBytes(payload).toString('base64');
  return type === 'utf8' || type === 'string' ? toBytes(payload).toString() : toBytes(payload);
}

/** Cuts text at the node's delimiter. The last piece needs none, as an event is a whole message. */
function frames(payload: unknown, { newline, trim }: FlowNode): unknown[] {
  const delimiter = String(newline ?? '')
    .replaceAll('\\n', '\n')
    .replaceAll('\\r', '\r')
    .replaceAll('\\t', '\t');
  if (typeof payload !== 'string' || delimiter === '') return [payload];
  const pieces = payload.split(delimiter);
  if (payload.endsWith(delimiter)) pieces.pop();
  // Despite its name, this setting puts the delimiter back.
  return pieces.map((piece) => (trim ? piece + delimiter : piece));
}

/** Reports each connection to a server when its first message comes, as flows keep their sessions by that status. */
function connectionReporter({ node, api }: NodeContext, text: string): (msg: Message) => void {
  const seen = new Set<unknown>();
  return ({ _session, ip, port }) => {
    const { id } = _session as Message;
    if (seen.has(id)) return;
    const status = { text: api._(text, { count: seen.add(id).size }), event: 'connect', ip, port, _session };
    node.status(status);
  };
}

export const tcpIn: SourceSetup = (surroundings) => {
  const { node, config } = surroundings;
  const isServer = config.server === true || config.server === 'server';
  const report = connectionReporter(surroundings, 'tcpin.status.connections');
  if (!isServer) reportConnected(node, withSession({}, 'tcp'));
  return (event) => {
    const msg = {
      topic: config.topic,
      ...(isServer && { ip: PEER.ip, port: PEER.port }),
      ...withSession(event, 'tcp'),
    };
    if (isServer) report(msg);
    const whole = asType(sentPayload(event), config.datatype);
    const isCut = config.datamode !== 'single' && config.datatype === 'utf8';
    for (const payload of isCut ? frames(whole, config) : [whole]) node.send({ ...msg, payload } as Message);
  };
};

export const tcpOut: Setup = (surroundings) => {
  const { beserver } = surroundings.config;
  if (!beserver || beserver === 'client') reportConnected(surroundings.node);
  traceInputs(surroundings);
};

export const tcpRequest: Setup = ({ node, config, api, run }) => {
  node.on('input', (msg: Message, send, done) => {
    const data = traceData(config, msg);
    if (!data) node.warn(api._('tcpin.errors.no-host'));
    else if (config.out === 'immed' || data.host === undefined) run.output(node, data);
    else {
      run.request(node, data, (answer) => {
        // The real node has no time limit of its own, so a timeout is silence.
        if (answer.kind === 'error') {
          node.status({ fill: 'red', shape: 'ring', text: 'common.status.error' });
          node.error(`${api._('tcpin.errors.connect-fail')} ${String(data.host)}:${String(data.port)}`, msg);
        }
        const reply = answer.kind === 'reply' && answer.outputs[0];
        for (const payload of reply ? replyFrames(sentPayload(reply), config) : [])
          send({ ...api.util.cloneMessage(msg), ...reply, payload } as Message);
      });
    }
    done();
  });
};

function replyFrames(payload: unknown, config: FlowNode): unknown[] {
  if (config.out === 'sit') return frames(asType(payload, config.ret), config);
  const bytes = toBytes(payload);
  let length = 0;
  if (config.out === 'count') length = Math.max(1, Number(config.splitc));
  if (config.out === 'char') length = bytes.indexOf(endByte(String(config.splitc))) + 1;
  return [asType(length ? bytes.subarray(0, length) : bytes, config.ret)];
}

const ESCAPES: Record<string, number> = { '\\n': 10, '\\r': 13, '\\t': 9, '\\e': 27, '\\f': 12, '\\0': 0 };

function endByte(written: string): number {
  return ESCAPES[written] ?? (written.startsWith('0x') ? parseInt(written) : written.charCodeAt(0));
}

export const udpIn: SourceSetup =
  ({ node, config }) =>
  (sent) => {
    const { ip = PEER.ip, port = PEER.port, ...event } = sent;
    const payload = asType(sentPayload(sent), config.datatype);
    node.send({ fromip: `${String(ip)}:${String(port)}`, ip, port, ...event, payload } as Message);
  };

export const udpOut: Setup = (surroundings) => {
  const { node, config, api } = surroundings;
  traceInputs(surroundings, (msg) => {
    if (!('payload' in msg)) return;
    const portProblem = config.port || msg.port ? 'port-invalid' : 'port-notset';
    node.warn(api._(`udp.errors.${config.addr || msg.ip ? portProblem : 'ip-notset'}`));
  });
};

/** A listener or a client, of which its nodes need one setting. */
export const websocketEndpoint: Setup = ({ node, config }) => {
  Object.assign(node, { wholemsg: config.wholemsg });
};

/** Starts a WebSocket node, and gives its endpoint's `wholemsg`. An export may have left the endpoint behind. */
function joinEndpoint({ node, config, api }: NodeContext): string | undefined {
  const text = api._('websocket.status.connected', { count: '' });
  if (config.client) reportConnected(node, withSession({ text, event: 'connect' }, 'websocket'));
  return (api.nodes.getNode(String(config.client || config.server)) as { wholemsg?: string } | null)
    ?.wholemsg;
}

export const websocketIn: SourceSetup = (surroundings) => {
  const { node, config } = surroundings;
  const isWhole = joinEndpoint(surroundings) === 'true';
  const report = connectionReporter(surroundings, 'websocket.status.connected');
  return (event) => {
    const msg = withSession(event, 'websocket');
    if (!isWhole && !Buffer.isBuffer(msg.payload)) msg.payload = asType(sentPayload(event), 'utf8');
    if (!config.client) report({ _session: msg._session });
    node.send(msg);
  };
};

export const websocketOut: Setup = (surroundings) => {
  const { node, config, run } = surroundings;
  traceInputs({ ...surroundings, config: { ...config, wholemsg: joinEndpoint(surroundings) } }, (msg) => {
    if (config.client && msg._session)
      run.warn(
        node,
        'a WebSocket client sends nothing for a message that has a msg._session; delete it first',
      );
  });
};
