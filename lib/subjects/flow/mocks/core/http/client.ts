// Takes a request to the scenario, or to the flow's own `http in` node.
import { toTagged } from '../../../../../base/events/tagged';
import { fileId, type Message } from '../../../runtime/internals';
import { fieldsOf } from '../../fields';
import { Outages } from '../../outages';
import { MAX_WAITING, Replies, type Answer } from '../../replies';
import { cookieHeader, isRaw, requestBody, responseCookies } from './bodies';
import { routeFor, type Route } from './in';
import { tracedRequest, type HttpRequest } from './shapes';
import { isOwnServer, LOOPBACK } from '../links';
import type { NodeContext } from '../written-nodes';

const REDIRECTS = new Set([300, 301, 302, 303, 307, 308]);
const MAX_REDIRECTS = 21;

interface Exchange {
  msg: Message;
  /** Each is "name=value". */
  cookies: string[];
  redirectList: Message[];
  settle(answer: Answer): void;
}

export class HttpClient {
  /** What ends each request that waits. */
  private readonly waiting = new Set<Exchange['settle']>();
  private readonly users = (): string[] => [fileId(this.context.node)];

  constructor(private readonly context: NodeContext) {
    context.run.shared(Outages).watch(context.node, this.users, () => {
      for (const settle of [...this.waiting]) settle({ kind: 'error', message: 'read ECONNRESET' });
    });
  }

  send(request: HttpRequest, msg: Message, onAnswer: (answer: Answer) => void, timeout: number): void {
    const { node, run } = this.context;
    const data = tracedRequest(request);
    let isSettled = false;
    const settle = (answer: Answer): void => {
      if (isSettled) return;
      isSettled = true;
      this.waiting.delete(settle);
      onAnswer(answer);
    };
    const [oldest] = this.waiting.add(settle);
    if (oldest && this.waiting.size > MAX_WAITING) this.waiting.delete(oldest);

    if (run.shared(Outages).isDown(this.users)) {
      run.output(node, data);
      return void setImmediate(() => settle(refusal(request)));
    }
    const route = this.routeOf(request);
    if (!route || run.shared(Replies).willAnswer(fileId(node), toTagged(data)))
      return run.request(node, data, settle, timeout);
    run.output(node, data);
    const timer = setTimeout(() => settle({ kind: 'timeout' }), timeout);
    this.visit(route, request, {
      msg,
      settle: (answer) => (clearTimeout(timer), settle(answer)),
      cookies: cookieHeader(msg.cookies),
      redirectList: [],
    });
  }

  private routeOf({ method, url }: HttpRequest): Route | undefined {
    const target = new URL(url);
    return isOwnServer(target) ? routeFor(this.context.run, method, target.pathname) : undefined;
  }

  private visit(route: Route, request: HttpRequest, exchange: Exchange): void {
    const { host, pathname, search } = new URL(request.url);
    const headers: Message = { ...request.headers, host };
    if (exchange.cookies.length > 0)
      headers.cookie = [headers.cookie ?? [], exchange.cookies].flat().join('; ');
    const body = requestBody(request.payload, headers);
    const payload = /^(GET|HEAD)$/.test(request.method) ? undefined : (body.payload ?? '');
    if (isRaw(payload) && (request.method !== 'DELETE' || body.payload !== undefined))
      (body.headers as Message)['content-length'] = Buffer.byteLength(payload);
    const event = { ...body, method: request.method, url: pathname + search, ip: LOOPBACK };
    setImmediate(() => {
      if (route.isDown()) return exchange.settle(refusal(request));
      route.serve({ ...event, payload }, (reply) =>
        setImmediate(() => this.follow(request, reply, exchange)),
      );
    });
  }

  private follow(request: HttpRequest, reply: Message, exchange: Exchange): void {
    const { node, run } = this.context;
    const { msg, redirectList, settle } = exchange;
    const { location, 'set-cookie': set } = fieldsOf(reply.headers);
    const answer = (outputs: Message): void =>
      settle({
        kind: 'reply',
        outputs: [{ responseUrl: new URL(request.url).href, redirectList, ...outputs }],
      });
    const isRedirect = REDIRECTS.has(Number(reply.statusCode)) && typeof location === 'string';
    if (!isRedirect || msg.followRedirects === false || !URL.canParse(location, request.url))
      return answer(request.method === 'HEAD' ? { ...reply, payload: '' } : reply);
    if (redirectList.length === MAX_REDIRECTS)
      return settle({ kind: 'error', message: `ERR_TOO_MANY_REDIRECTS: redirected ${MAX_REDIRECTS} times` });

    redirectList.push({ location, ...(set !== undefined && { cookies: responseCookies(set) }) });
    for (const line of [set ?? []].flat()) {
      const [pair = '', name] = /^([^=]*=)[^;]*/.exec(String(line)) ?? [];
      // An empty value clears the cookie.
      exchange.cookies = [
        ...exchange.cookies.filter((old) => !old.startsWith(String(name))),
        ...(pair === name ? [] : [pair]),
      ];
    }
    const url = new URL(location, request.url).href;
    const next = reply.statusCode === 303 ? { url, method: 'GET' } : { ...request, url };
    const route = this.routeOf(next);
    if (route) return this.visit(route, next, exchange);
    // The scenario plays any other server.
    run.request(node, tracedRequest(next), (scripted) =>
      scripted.kind === 'reply' ? answer({ responseUrl: url, ...scripted.outputs[0] }) : settle(scripted),
    );
  }
}

function refusal({ url }: HttpRequest): Answer {
  const { hostname, port, protocol } = new URL(url);
  return {
    kind: 'error',
    message: `connect ECONNREFUSED ${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`,
  };
}
