import express, { type ErrorRequestHandler, type Express, type Request, type Response } from 'express';
import { InputError, messageOf } from '../lib/input/input-error';
import { parseJson } from '../lib/input/json';
import { HttpError } from './http-error';
import type { Address, Sessions } from './sessions';

const MAX_BODY_MEGABYTES = 1;
const PREFIXES = ['', '/specifications/:specification', '/specifications/:specification/sessions/:session'];

const everywhere = (route: string): string[] => PREFIXES.map((prefix) => prefix + route);

export function createApp(sessions: Sessions): Express {
  // Any content type is read as JSON, as `curl -d` and many devices send another.
  const readBody = express.text({ type: () => true, limit: `${MAX_BODY_MEGABYTES}mb` });

  const checkEvent = (request: Request<Address, unknown, string | undefined>, response: Response): void => {
    const event = parseJson(request.body ?? '', 'body');
    const monitor = sessions.open(request.params);
    const violation = monitor.check(event);
    response.json({ error: violation !== undefined, event, ...violation, verdict: monitor.verdict() });
  };
  const answerVerdict = (request: Request<Address>, response: Response): void => {
    response
      .set('Cache-Control', 'no-store')
      .json({ error: false, verdict: sessions.verdict(request.params) });
  };
  const reset = (request: Request<Address>, response: Response): void => {
    sessions.reset(request.params);
    answerVerdict(request, response);
  };

  const app = express().disable('x-powered-by').disable('etag');
  app.post(['/', ...everywhere('/check-event')], readBody, checkEvent);
  app.put('/', readBody, checkEvent);
  app.get(everywhere('/reset'), reset);
  app.post(everywhere('/reset'), reset);
  app.get(everywhere('/verdict'), answerVerdict);
  app.get('/health', (_request, response) => {
    response.json({ status: 'ok', specifications: sessions.names() });
  });
  app.use(({ method, path }) => {
    const routes = 'POST /check-event, GET /verdict, GET /reset and GET /health';
    throw new HttpError(404, `there is no route ${method} ${path}; there are ${routes}`);
  });
  return app.use(answerError);
}

const answerError: ErrorRequestHandler = (error: { status?: number }, _request, response, next) => {
  if (response.headersSent) return next(error);
  const status = error instanceof InputError ? 400 : (error.status ?? 500);
  const tooLarge = `the event is larger than the limit of ${MAX_BODY_MEGABYTES} MB`;
  response.status(status).json({ error: true, message: status === 413 ? tooLarge : messageOf(error) });
};
