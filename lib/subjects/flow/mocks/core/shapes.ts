// How the core I/O nodes appear in scenarios and traces. The mocks and a recording of a live flow both go by this.
// `config` is the node's settings with `${NAME}` filled in. The results are not tagged, and share parts with `msg`.
import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { visibleMessage } from '../mock';
import { httpReply, httpRequest, httpResponse, incomingRequest, tracedRequest } from './http/shapes';
import { propertyOf } from './property';

export const CORE_SOURCES: readonly string[] = ['http in', 'tcp in', 'udp in', 'websocket in', 'watch'];
export const CORE_REQUESTS: readonly string[] = ['http request', 'tcp request', 'exec'];
export const CORE_OUTPUTS: readonly string[] = [
  'http response',
  'tcp out',
  'udp out',
  'websocket out',
  'file',
];

/** Traced from the message as the node completes it, when its `filename` is worked out. The rest: as it arrives. */
export const TRACED_WHEN_COMPLETE: readonly string[] = ['file'];

type Shape = (config: FlowNode, msg: Message) => Message | undefined;

const TRACES: Record<string, Shape> = {
  'http request'(config, msg) {
    const request = httpRequest(config, msg);
    return typeof request === 'string' ? undefined : tracedRequest(request);
  },

  'http response': httpResponse,

  'tcp out'(config, msg) {
    if (config.beserver === 'reply') {
      const session = sessionOf(msg, 'tcp');
      return msg.reset === true ? { session, reset: true } : { session, payload: msg.payload };
    }
    if (msg.payload === undefined || msg.payload === null) return undefined;
    const host = config.beserver === 'server' ? undefined : config.host;
    return { host, port: Number(config.port), payload: msg.payload };
  },

  'tcp request'(config, msg) {
    const reset = (config.out === 'sit' && msg.reset) || undefined;
    if (reset && !('payload' in msg)) return { reset };
    const [host, port] = [config.server || msg.host, Number(config.port) || msg.port];
    return host && port ? { host, port: Number(port), payload: msg.payload, reset } : undefined;
  },

  'udp out'(config, msg) {
    const [ip, port] = [config.addr || msg.ip, Number(config.port || msg.port)];
    return 'payload' in msg && ip && port >= 1 && port <= 65535
      ? { ip, port, payload: msg.payload }
      : undefined;
  },

  /** `wholemsg` is a setting of the listener or client that the node uses; copy it into `config`. */
  'websocket out'(config, msg) {
    const session = sessionOf(msg, 'websocket');
    // A client keeps no sessions, so it finds nobody to reply to.
    if (config.client && session !== undefined) return undefined;
    if (config.wholemsg === 'true') return { ...visibleMessage(msg), _session: undefined, session };
    return 'payload' in msg && msg.payload !== '' ? { session, payload: msg.payload } : undefined;
  },

  exec(config, msg) {
    if ('kill' in msg)
      return {
        kill: typeof msg.kill === 'string' && /^sig/i.test(msg.kill) ? msg.kill.toUpperCase() : 'SIGTERM',
      };
    const { addpay = true } = config;
    const argument = addpay ? propertyOf(msg, addpay === true ? 'payload' : addpay) : undefined;
    const [command, extra] = [config.command, config.append].map((text) => String(text ?? '').trim());
    const parts = [command, ...(argument === undefined ? [] : [String(argument)]), ...(extra ? [extra] : [])];
    return { command: parts.join(' ') };
  },

  file(config, { filename, payload }) {
    if (!filename) return undefined;
    if (config.overwriteFile === 'delete') return { action: 'delete', filename };
    if (payload === undefined) return undefined;
    return { action: String(config.overwriteFile) === 'true' ? 'write' : 'append', filename, payload };
  },
};

function sessionOf({ _session }: Message, type: string): unknown {
  const session = _session as Message | undefined;
  return session?.type === type ? session.id : undefined;
}

/** The `data` of the trace line for a message to an output or request node. Nothing, if the node would not act. */
export function traceData(config: FlowNode, msg: Message): Message | undefined {
  return TRACES[config.type]?.(config, msg);
}

/** The `data` of the scenario line that makes a source send this message again. */
export function scenarioData(config: FlowNode, msg: Message): Message {
  if (config.type !== 'http in') return visibleMessage(msg);
  const { body, ...request } = incomingRequest(msg.req as Message);
  return { ...request, payload: config.method === 'get' ? undefined : body };
}

/**
 * The `reply` that makes a request node send this message again; for exec, the entry of the list for `output`,
 * counted from 0. An HTTP failure is a reply too. Later messages for one request are `send` controls.
 */
export function replyData(config: FlowNode, msg: Message, output = 0): Message {
  if (config.type === 'http request') return httpReply(msg);
  if (config.type !== 'exec') return { payload: msg.payload };
  if (output === 2) return { payload: msg.payload };
  return {
    payload: msg.payload,
    ...(config.useSpawn === 'true' ? { running: true } : { rc: msg.rc }),
  };
}

/**
 * The `files` control that lets `file in` send these messages again: all that it sent for one read, in order.
 * It goes before the event that caused the read. Text is written as UTF-8.
 */
export function filesData(config: FlowNode, sent: Message[]): Message {
  const payloads = sent.map(({ payload }) => payload).filter((payload) => payload !== undefined);
  const content = Buffer.isBuffer(payloads[0])
    ? Buffer.concat(payloads as Buffer[])
    : payloads.join(config.format === 'lines' ? '\n' : '');
  return { files: { [String(sent[0]?.filename)]: payloads.length > 0 ? content : null } };
}
