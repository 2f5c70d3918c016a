import { listOf, record } from '../../lib/base/input/schema';
import { BATCH_SCHEMA } from '../batch';

type Operations = Record<string, Record<string, object>>;

const ref = (name: string): object => ({ $ref: `#/components/schemas/${name}` });
const json = (schema: object): object => ({ 'application/json': { schema } });

const TEXT = { type: 'string' };
const COUNT = { type: 'integer', minimum: 0 };
const FLAG = { type: 'boolean' };
const TIME = {
  type: 'number',
  description: "Milliseconds: the epoch's, or the events' own with --time-field.",
};
const EVENT = { description: 'Any JSON value, usually an object.' };
const PROGRESS = {
  enum: ['accepted', 'pending'],
  description: 'Whether the legal events make a whole trace.',
};
const MISSED = {
  ...listOf(ref('Violation')),
  description: 'The deadlines that passed just before these events.',
};

const VIOLATION = {
  id: COUNT,
  specification: TEXT,
  kind: { enum: ['event', 'deadline'] },
  index: COUNT,
  time: TIME,
  reason: TEXT,
  expected: listOf(TEXT),
  variables: { type: 'object' },
  history: listOf(record({ index: COUNT, time: TIME, event: EVENT })),
};
const VIOLATION_EXTRAS = { session: TEXT, rule: record({ line: COUNT, column: COUNT, text: TEXT }) };
const STATUS = {
  specification: TEXT,
  verdict: { enum: ['accepted', 'pending', 'violated'] },
  events: COUNT,
  violations: COUNT,
};

const SCHEMAS = {
  Violation: record(VIOLATION, { ...VIOLATION_EXTRAS, event: EVENT }),
  Batch: BATCH_SCHEMA,
  EventReply: record(
    { error: FLAG, event: EVENT, verdict: PROGRESS },
    { ...VIOLATION, ...VIOLATION_EXTRAS, missed: MISSED },
  ),
  BatchReply: record(
    {
      error: FLAG,
      verdict: PROGRESS,
      violations: listOf(record({ position: COUNT, ...VIOLATION, event: EVENT }, VIOLATION_EXTRAS)),
    },
    { missed: MISSED, repeated: COUNT, incomplete: FLAG },
  ),
  Standing: record({ error: FLAG, ...STATUS, awaited: listOf(TEXT) }, { session: TEXT }),
  Failure: record({ error: { const: true }, message: TEXT }),
};

function operation(summary: string, reply: object, more: object = {}): object {
  const failure = { description: 'Retry 408, 429 and 5xx only.', content: json(ref('Failure')) };
  return { summary, responses: { 200: { description: 'Done.', content: reply }, default: failure }, ...more };
}

const body = (content: object): object => ({ requestBody: { required: true, content } });
const query = (name: string, description: string, schema: object): object => ({
  name,
  in: 'query',
  description,
  schema,
});

const CHECK_EVENT = operation('Check one event', json(ref('EventReply')), body(json(EVENT)));
const RESET = operation('Restore the initial state', json(ref('Standing')));

const PER_SESSION: Operations = {
  '/check-event': { post: CHECK_EVENT },
  '/check-events': {
    post: operation(
      'Check events in order, each number of a sender once',
      json(ref('BatchReply')),
      body({ ...json({ oneOf: [ref('Batch'), listOf(EVENT)] }), 'application/jsonl': { schema: TEXT } }),
    ),
  },
  '/verdict': { get: operation('Tell how the trace stands', json(ref('Standing'))) },
  '/end': { post: operation('End the trace, and give its verdict', json(ref('Standing'))) },
  '/reset': { get: RESET, post: RESET },
  '/rules': {
    get: operation(
      'List the rules, each with a key that follows its meaning',
      json(record({ specification: TEXT, rules: listOf(record({ key: TEXT }, { name: TEXT })) })),
    ),
  },
  '/violations': {
    get: operation(
      'List or await violations',
      json(record({ violations: listOf(ref('Violation')), last: COUNT })),
      {
        parameters: [
          query('after', 'Only those with a higher id.', COUNT),
          query('wait', 'With "after": how long to wait for one, such as 25s.', TEXT),
          query('kind', 'Only those of this kind.', VIOLATION.kind),
          query('scope', 'Those of this session, or of the whole monitor.', { enum: ['session', 'all'] }),
        ],
      },
    ),
  },
};

const HEALTH = json(
  record({ status: { enum: ['ok', 'failing'] } }, { specifications: listOf(TEXT), message: TEXT }),
);

const GENERAL: Operations = {
  '/': { post: CHECK_EVENT, put: CHECK_EVENT },
  '/sessions': {
    get: operation(
      'List the sessions',
      json(record({ sessions: listOf(record(STATUS, { session: TEXT })) })),
    ),
  },
  '/health': {
    get: {
      summary: 'Tell whether events can be taken',
      security: [],
      responses: {
        200: { description: 'They can.', content: HEALTH },
        503: { description: 'They cannot be stored, or the broker is away.', content: HEALTH },
      },
    },
  },
  '/metrics': { get: operation('Give metrics for Prometheus', { 'text/plain': { schema: TEXT } }) },
  '/openapi.json': { get: operation('Give this description', json({ type: 'object' })) },
};

/** The OpenAPI description. A test holds it to the routes and their replies. */
export function describeApi(): object {
  const scopes = [[], ['specification'], ['session'], ['specification', 'session']];
  const scoped = scopes.flatMap((names) => {
    const prefix = names.map((name) => `/${name}s/{${name}}`).join('');
    const parameters = names.map((name) => ({ name, in: 'path', required: true, schema: TEXT }));
    return Object.entries(PER_SESSION).map(
      ([path, methods]) => [prefix + path, { parameters, ...methods }] as const,
    );
  });
  return {
    openapi: '3.1.0',
    info: {
      title: 'Shakedown monitor',
      version: '1',
      description:
        'A route that names no specification acts on the first; one that names no session, on the shared one.',
    },
    security: [{ token: [] }, {}],
    paths: { ...Object.fromEntries(scoped), ...GENERAL },
    components: { schemas: SCHEMAS, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}
