import fs from 'node:fs';
import path from 'node:path';
import { Router, type Request, type Response } from 'express';
import { parseSpecification, type Specification } from '../../lib/spec';
import { checkedScenarioOf, flowScenarioOf } from '../../lib/spec/violation-scenario';
import { HttpError } from '../http-error';
import type { NumberedViolation, ServiceView } from '../observer';
import { explain } from './explanation';
import type { Overview } from './protocol';
import { select } from './selection';
import { Timeline } from './timeline';
import { verdictsOf } from './verdicts';
import { Violations } from './violations';

const ASSETS = {
  '/': 'page.html',
  '/live/page.css': 'page.css',
  '/live/timeline.css': 'timeline.css',
  '/live/explanation.css': 'explanation.css',
  '/live/page.js': 'page.browser.js',
};

const HEADERS = {
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
};

/** `assets` holds no data, and goes before the token check; `data` goes after it. */
export function liveRoutes(view: ServiceView): { assets: Router; data: Router } {
  return { assets: assetRoutes(), data: dataRoutes(view) };
}

function assetRoutes(): Router {
  const router = Router();
  for (const [route, file] of Object.entries(ASSETS)) {
    const content = fs.readFileSync(path.join(__dirname, 'page', file));
    router.get(route, (_request, response) => {
      response.set(HEADERS).type(path.extname(file)).send(content);
    });
  }
  return router;
}

function dataRoutes(view: ServiceView): Router {
  const timeline = new Timeline();
  const violations = new Violations(view);
  const parsed = new Map<string, Specification>();
  timeline.recall(view.violations(0));
  view.observe(timeline);

  const find = (id: string): [NumberedViolation, Specification] => {
    const violation = violations.find(Number(id));
    const source = view.specifications().find(({ name }) => name === violation?.specification);
    if (!violation || !source) throw new HttpError(404, 'the monitor no longer keeps this violation');
    const specification = parsed.get(source.name) ?? parseSpecification(source);
    parsed.set(source.name, specification);
    return [violation, specification];
  };
  const sendLines = (response: Response, text: string): void => {
    response.set(HEADERS).type('application/jsonl').send(text);
  };

  const router = Router();
  router.get('/live/overview', (request, response) => {
    const selection = select(parameter(request, 'specification'), parameter(request, 'search'));
    const span = parameter(request, 'span') === 'hour' ? 'hour' : 'minute';
    const now = Date.now();
    const overview: Overview = {
      now,
      span,
      ...verdictsOf(view, selection),
      channels: timeline.read(selection, span, now),
      violations: violations.list(selection),
    };
    response.set(HEADERS).json(overview);
  });
  router.get('/live/violations/:id', ({ params }, response) => {
    response.set(HEADERS).json(explain(...find(params.id)));
  });
  router.get('/live/violations/:id/scenario', ({ params }, response) => {
    sendLines(response, checkedScenarioOf(...find(params.id)).text);
  });
  router.get('/live/violations/:id/flow-scenario', ({ params }, response) => {
    const text = flowScenarioOf(find(params.id)[0]);
    if (text === undefined) throw new HttpError(404, 'no event of this violation has a channel or a topic');
    sendLines(response, text);
  });
  return router;
}

function parameter({ query }: Request, name: string): string | undefined {
  const value = query[name];
  return typeof value === 'string' ? value : undefined;
}
