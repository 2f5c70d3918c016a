import type { Answer } from '../../replies';
import type { Message } from '../../../runtime/internals';
import { sentPayload, toBytes } from '../../bytes';
import { responseCookies } from './bodies';
import { HttpClient } from './client';
import { httpRequest, markedHeaders, ownHeaders, RESPONSE_MARK } from './shapes';
import type { Setup, NodeContext } from '../written-nodes';

const DEFAULT_TIMEOUT = 120_000;

export const httpRequestNode: Setup = (surroundings) => {
  const { node, config, api } = surroundings;
  const client = new HttpClient(surroundings);
  let open = 0;
  node.on('input', (msg: Message, send, done) => {
    node.status({ fill: 'blue', shape: 'dot', text: 'httpin.status.requesting' });
    const overridesUrl = msg.url && config.url && msg.url !== config.url;
    if (overridesUrl || (msg.method && config.method && config.method !== 'use'))
      node.warn(api._('common.errors.nooverride'));
    const request = httpRequest(config, msg);
    if (request === 'invalid-url') throw new TypeError('Invalid URL');
    if (typeof request === 'string') {
      const text = api._(`httpin.errors.${request}`);
      if (request === 'invalid-transport') node.warn(text);
      else node.error(text, msg);
      return done();
    }
    if (msg.headers) msg.headers = ownHeaders(msg);

    const timeout = Number(msg.requestTimeout) >= 1 ? Number(msg.requestTimeout) : DEFAULT_TIMEOUT;
    const onAnswer = (answer: Answer): void => {
      const { url } = request;
      const reply = answer.kind === 'reply' ? (answer.outputs[0] ?? {}) : failure(answer, url, timeout);
      open -= 1;
      if (isFailure(reply)) {
        fail(surroundings, msg, reply);
        if (!config.senderr) send(msg);
      } else {
        succeed(surroundings, msg, { responseUrl: new URL(url).href, ...reply, payload: sentPayload(reply) });
        if (open === 0) node.status({});
        send(msg);
      }
      done();
    };
    open += 1;
    client.send(request, msg, onAnswer, timeout);
  });
};

/** A failure has an error code where the status would be, in a recorded reply as in the node's message. */
function isFailure({ statusCode }: Message): boolean {
  return typeof statusCode === 'string' && Number.isNaN(Number(statusCode));
}

function failure(answer: Exclude<Answer, { kind: 'reply' }>, url: string, timeout: number): Message {
  if (answer.kind === 'timeout')
    return {
      statusCode: 'ETIMEDOUT',
      payload: `TimeoutError: Timeout awaiting 'request' for ${timeout}ms : ${url}`,
    };
  const statusCode = /\bE[A-Z_]{3,}\b/.exec(answer.message)?.[0] ?? 'ERR_GOT_REQUEST_ERROR';
  return { statusCode, payload: `RequestError: ${answer.message} : ${url}` };
}

function fail({ node, api }: NodeContext, msg: Message, { statusCode, payload = statusCode }: Message): void {
  const noResponse = 'common.notification.errors.no-response';
  const timedOut = statusCode === 'ETIMEDOUT' || statusCode === 'ESOCKETTIMEDOUT';
  node.error(timedOut ? api._(noResponse) : String(payload).replace(/ : \S+$/, ''), msg);
  node.status({ fill: 'red', shape: 'ring', text: timedOut ? noResponse : String(statusCode) });
  Object.assign(msg, { payload, statusCode });
}

function succeed({ node, config, api }: NodeContext, msg: Message, reply: Message): void {
  const headers = Object.entries(reply.headers ?? {})
    .map(([name, value]): [string, unknown] => [
      name.toLowerCase(),
      /^set-cookie$/i.test(name) ? [value].flat() : value,
    ])
    .filter(([name]) => name !== RESPONSE_MARK);
  const body = toBytes(reply.payload);
  const cookies = headers.find(([name]) => name === 'set-cookie');
  if (cookies) msg.responseCookies = responseCookies(cookies[1]);
  Object.assign(msg, { redirectList: [], retry: 0 }, reply, {
    statusCode: Number(reply.statusCode ?? 200),
    headers: markedHeaders(Object.fromEntries(headers)),
    payload: config.ret === 'bin' ? body : body.toString(),
  });
  if (config.ret !== 'obj') return;
  try {
    msg.payload = msg.statusCode === 204 ? {} : JSON.parse(body.toString());
  } catch {
    node.warn(api._('httpin.errors.json-error'));
  }
}
