import Mustache from 'mustache';
import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { configNodes, fieldsOf, pick, type Family, type Scope } from './kind';
import { renderTemplate } from './template';

const objectOrNothing = (value: unknown): unknown => (typeof value === 'object' && value ? value : undefined);

function sqliteQuery({ sqlquery, sql }: FlowNode, msg: Message): Message {
  if (sqlquery === 'fixed') return { query: sql };
  if (sqlquery === 'prepared') return { query: sql, params: msg.params };
  const { topic, payload } = msg;
  // The node binds a list only if it has one item for each $.
  const binds =
    sqlquery !== 'batch' && Array.isArray(payload) && payload.length === String(topic).split('$').length - 1;
  return { query: topic, params: binds ? payload : undefined };
}

function mssqlQuery(config: FlowNode, msg: Message, scope: Scope): Message {
  const setting = (value: unknown, type: unknown): unknown =>
    type === 'jsonata'
      ? value
      : scope.util.evaluateNodeProperty(String(value), String(type), scope.node, msg);
  const { queryOptType = 'editor', paramsOptType = 'none', parseMustache } = config;
  const written =
    queryOptType === 'editor' ? config.query || msg.payload : setting(config.queryOpt, queryOptType);
  const isLiteral = parseMustache === false || parseMustache === 'false';
  const listed = (): unknown =>
    Object.fromEntries(
      (Array.isArray(config.params) ? config.params : [])
        .map(fieldsOf)
        .filter(({ output }) => !output)
        .map(({ name, value, valueType }) => [name, setting(value, valueType)]),
    );
  return {
    query: isLiteral ? written : renderTemplate(String(written), msg, scope),
    params:
      paramsOptType === 'none'
        ? undefined
        : paramsOptType === 'editor'
          ? listed()
          : setting(config.paramsOpt, paramsOptType),
  };
}

/** node-red-node-mysql, node-red-node-sqlite, node-red-contrib-postgres(ql) and node-red-contrib-mssql-plus */
export const sql: Family = {
  replacement: 'a scripted database',
  kinds: {
    ...configNodes('MySQLdatabase', 'sqlitedb', 'postgresdb', 'postgreSQLConfig', 'MSSQL-CN'),
    mysql: {
      direction: 'request',
      trace: (_config, { topic, payload }) => ({ query: topic, params: objectOrNothing(payload) }),
    },
    sqlite: { direction: 'request', trace: sqliteQuery },
    postgres: {
      direction: 'request',
      trace: (_config, msg) => ({ query: msg.payload, params: msg.queryParameters }),
    },
    postgresql: {
      direction: 'request',
      trace: (config, msg) => ({
        query: msg.query || Mustache.render(String(config.query ?? ''), { msg }),
        params: msg.params ?? msg.queryParameters,
      }),
      unsupported: ({ split }) => (split ? 'the splitting of results' : undefined),
    },
    MSSQL: {
      direction: 'request',
      trace: mssqlQuery,
      send({ payload, ...rest }, { config, msg }) {
        return [{ ...msg, [String(config.outField || 'payload')]: payload, ...rest }];
      },
      fail: (message, { config: { throwErrors }, msg }) =>
        throwErrors && throwErrors !== '0'
          ? { raises: true }
          : { raises: false, sends: [{ ...msg, error: { message } }] },
      unsupported(config) {
        if (/[.[]/.test(String(config.outField))) return 'a nested output property';
        return JSON.stringify(config).includes('"jsonata"')
          ? 'JSONata in its query or parameters'
          : undefined;
      },
    },
  },
};

/** node-red-contrib-influxdb */
export const influxDb: Family = {
  replacement: 'a scripted InfluxDB',
  kinds: {
    ...configNodes('influxdb'),
    'influxdb out': {
      direction: 'sink',
      trace: (config, msg) => ({ measurement: msg.measurement ?? config.measurement, payload: msg.payload }),
    },
    'influxdb batch': { direction: 'sink', trace: (_config, msg) => pick(msg, 'payload') },
    'influxdb in': { direction: 'request', trace: (config, msg) => ({ query: msg.query ?? config.query }) },
  },
};

/** node-red-node-email */
export const email: Family = {
  replacement: 'mail that is only traced',
  kinds: {
    'e-mail': {
      direction: 'sink',
      trace(config, msg) {
        if (!('payload' in msg)) return undefined;
        return {
          // The node keeps its recipient in `name`.
          to: config.name || msg.to,
          subject: msg.topic === '' ? '' : msg.topic || msg.title || 'Message from Node-RED',
          ...pick(msg, 'from', 'cc', 'bcc', 'replyTo', 'payload', 'attachments'),
        };
      },
    },
    'e-mail in': { direction: 'source' },
    'e-mail mta': { direction: 'source' },
  },
};
