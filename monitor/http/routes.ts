import { jsonAsWritten } from '../../lib/base/input/long-integer';
import express, { type ErrorRequestHandler, type Express, type Request, type Response } from 'express';
import { identitiesOf } from '../../lib/spec/rules/identity';
import { parseBatch, parseEvent } from '../batch';
import { HttpError } from '../http-error';
import { LIMITS } from '../limits';
import { liveRoutes } from '../live';
import type { SessionName } from '../observer';
import { PREFIX, type Context } from './context';
import { describeApi } from './openapi';
import { batchReply, eventReply, failureOf, standingReply } from './replies';

type Posted = Request<Partial<SessionName>, unknown, string | undefined>;
type Handler = (request: Posted, response: Response) => Promise<void> | undefined;

const JSON_TYPE = 'application/json; charset=utf-8';

export function createApp(context: Context): Express {
  const { service, access, feed, metrics, unread } = context;
  const send = (response: Response, status: number, reply: object): void =>
    unread.note(response, write(response, status, reply));
  // Any content type is read as JSON, as `curl -d` and many devices send another.
  const readBody = express.text({ type: () => true, limit: LIMITS.bodyBytes });

  /** A route that changes the state, and answers once the change is stored. */
  const changing = (act: (name: SessionName, body: string) => object | Promise<object>): Handler => {
    const answer = (response: Response, reply: object): Promise<void> | undefined => {
      const settled = service.store?.settled();
      return settled ? settled.then(() => send(response, 200, reply)) : void send(response, 200, reply);
    };
    return function handle(request, response): ReturnType<Handler> {
      if (service.busy) return service.busy.then(() => handle(request, response));
      const reply = act(service.resolve(request.params), request.body ?? '');
      return reply instanceof Promise
        ? reply.then((whole: object) => answer(response, whole))
        : answer(response, reply);
    };
  };
  const checkEvent = changing((name, body) => {
    const event = parseEvent(body);
    return eventReply(event, service.check(name, { events: [event] }));
  });
  const checkEvents = changing((name, body) => {
    const checked = service.checkInTurns(name, parseBatch(body));
    return checked instanceof Promise ? checked.then(batchReply) : batchReply(checked);
  });
  const end = changing((name) => standingReply(service.end(name)));
  const reset = changing((name) => {
    service.end(name);
    return standingReply(service.standing(name));
  });

  const app = express().disable('x-powered-by').disable('etag');
  app.get('/health', ({ headers }, response) => {
    const failure = service.store?.failure ?? service.outage;
    const details = access.refusal(headers) ? {} : { specifications: service.names, message: failure };
    send(response, failure ? 503 : 200, { status: failure ? 'failing' : 'ok', ...details });
  });
  const live = liveRoutes(service);
  // A router costs every request that enters it, so events go round this one.
  app.use((request, response, next) =>
    request.method === 'POST' ? next() : live.assets(request, response, next),
  );
  app.use(({ headers }, _response, next) => next(access.refusal(headers)));
  app.post([`${PREFIX}/check-event`, '/'], readBody, checkEvent);
  app.put('/', readBody, checkEvent);
  app.post(`${PREFIX}/check-events`, readBody, checkEvents);
  app.post(`${PREFIX}/end`, end);
  app.post(`${PREFIX}/reset`, reset);
  // Express would also answer HEAD, which link checkers send.
  app.get(`${PREFIX}/reset`, (request: Posted, response, next) =>
    request.method === 'GET' ? reset(request, response) : next(),
  );
  app.get(`${PREFIX}/verdict`, ({ params }: Posted, response) => {
    send(response, 200, standingReply(service.standing(service.resolve(params))));
  });
  app.get(`${PREFIX}/violations`, (request: Request, response) => {
    feed.serve(service.resolve(request.params), request, response.set('Cache-Control', 'no-store'));
  });
  app.get(`${PREFIX}/rules`, ({ params }: Posted, response) => {
    const { specification } = service.resolve(params);
    const rules = identitiesOf(service.state.sessions.specificationOf(specification));
    send(response, 200, { specification, rules });
  });
  app.get('/sessions', (_request, response) => send(response, 200, { sessions: service.sessions() }));
  app.get('/metrics', async (_request, response) => {
    response.type(metrics.registry.contentType).end(await metrics.registry.metrics());
  });
  app.get('/openapi.json', (_request, response) => send(response, 200, describeApi()));
  app.use(live.data);
  app.use(({ method, path }) => {
    const advice = 'POST /check-event takes an event, and GET /openapi.json lists every route';
    throw new HttpError(404, `there is no route ${method} ${path}; ${advice}`);
  });
  return app.use(answerError(context));
}

/** Gives the length of the reply. */
function write(response: Response, status: number, reply: object): number {
  const text = jsonAsWritten(reply);
  const length = Buffer.byteLength(text);
  response.writeHead(status, {
    'Content-Type': JSON_TYPE,
    'Content-Length': length,
    'Cache-Control': 'no-store',
  });
  response.end(text);
  return length;
}

function answerError({ metrics, log }: Context): ErrorRequestHandler {
  return (error: { type?: string }, _request, response, next) => {
    if (response.headersSent) return next(error);
    const { status, message } = failureOf(error, log);
    metrics.countFailure(status);
    if (status === 401 || status === 403) log('warn', 'access-refused', `refused a request: ${message}`);
    if (status === 401) response.set('WWW-Authenticate', 'Bearer');
    const tooLarge = `the body is larger than the limit of ${LIMITS.bodyBytes >> 20} MB`;
    write(response, status, { error: true, message: error.type === 'entity.too.large' ? tooLarge : message });
  };
}
