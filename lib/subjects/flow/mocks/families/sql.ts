import Mustache from 'mustache';
import { promisify } from 'node:util';
import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { actAsKind, cannotFollow, exchange, onInput, type ActiveFamily, type Mocked } from './behaviour';
import { fieldsOf } from '../fields';
import { configNodes, Refusal, type NodeKind, type Scope } from './kind';
import { renderTemplate } from './template';

const NO_QUERY = 'msg.topic : the query is not defined as a string';

function mysqlQuery(_config: FlowNode, { topic, payload }: Message): Message {
  if (typeof topic !== 'string') throw new Refusal(NO_QUERY, 'log');
  return { query: topic, params: typeof payload === 'object' && payload ? payload : undefined };
}

function sqliteQuery({ sqlquery, sql }: FlowNode, { topic, payload, params }: Message): Message | undefined {
  if (sqlquery === 'prepared' && typeof params !== 'object')
    throw new Refusal(params === undefined ? 'msg.params not passed' : 'msg.params not an object', 'log');
  if (sqlquery === 'prepared') return sql ? { query: sql, params } : undefined;
  if (sqlquery === 'fixed') return sql ? { query: sql } : undefined;
  const isBatch = sqlquery === 'batch';
  if (typeof topic !== 'string') throw new Refusal(isBatch ? NO_QUERY.replace('as a', 'as') : NO_QUERY);
  // The node binds a list only if it has one item for each $.
  const binds = !isBatch && Array.isArray(payload) && payload.length === topic.split('$').length - 1;
  return topic ? { query: topic, params: binds ? payload : undefined } : undefined;
}

async function mssqlQuery(config: FlowNode, msg: Message, scope: Scope): Promise<Message> {
  const setting = (value: unknown, type: unknown): Promise<unknown> =>
    promisify(scope.util.evaluateNodeProperty)(String(value), String(type), scope.node, msg);
  const { queryOptType = 'editor', paramsOptType = 'none', parseMustache } = config;
  const written =
    queryOptType === 'editor' ? config.query || msg.payload : await setting(config.queryOpt, queryOptType);
  const isLiteral = parseMustache === false || parseMustache === 'false';
  const query = isLiteral ? written : renderTemplate(String(written), msg, scope);
  if (paramsOptType === 'none') return { query };
  if (paramsOptType !== 'editor') return { query, params: await setting(config.paramsOpt, paramsOptType) };
  const params: Message = {};
  for (const { name, value, valueType, output } of [config.params ?? []].flat().map(fieldsOf))
    if (!output) params[String(name)] = await setting(value, valueType);
  return { query, params };
}

function actWith(mocked: Mocked, send: NodeKind['send']): void {
  actAsKind({ ...mocked, kind: { ...mocked.kind, send } });
}

/** node-red-node-mysql, node-red-node-sqlite, node-red-contrib-postgres(ql) and node-red-contrib-mssql-plus */
export const sql: ActiveFamily = {
  replacement: 'a scripted database',
  kinds: {
    ...configNodes('MySQLdatabase', 'sqlitedb', 'postgresdb', 'postgreSQLConfig', 'MSSQL-CN'),
    mysql: { direction: 'request', trace: mysqlQuery, completesByHand: true },
    sqlite: {
      direction: 'request',
      trace: sqliteQuery,
      send: (reply, { config, msg }) => [
        { ...msg, ...reply, ...(config.sqlquery === 'batch' && { payload: [] }) },
      ],
      completesByHand: true,
    },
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
    },
    MSSQL: {
      direction: 'request',
      trace: mssqlQuery,
      fail: (message, { config: { throwErrors }, msg }) =>
        throwErrors && throwErrors !== '0'
          ? { raises: true }
          : { raises: false, sends: [{ ...msg, error: { message } }] },
    },
  },
  behaviours: {
    // It is done with a message that failed too.
    mysql: (mocked) => onInput(mocked, (msg, done) => exchange(mocked, msg).finally(done)),
    sqlite: (mocked) =>
      onInput(mocked, (msg) => {
        const { sqlquery, sql: statement } = mocked.config;
        if (sqlquery === 'prepared' && statement === '' && typeof msg.params !== 'object')
          mocked.node.error('Prepared statement config not set up', msg);
        return exchange(mocked, msg);
      }),
    postgresql: (mocked) =>
      actWith(mocked, (reply, { config, msg }) => {
        // A recorded reply is split already.
        if (config.split && !('parts' in reply)) cannotFollow(mocked, 'the splitting of results');
        return [{ ...msg, ...reply }];
      }),
    MSSQL: (mocked) =>
      actWith(mocked, ({ payload, ...rest }, { config, msg }) => {
        mocked.util.setMessageProperty(msg, String(config.outField || 'payload'), payload, true);
        return [{ ...msg, ...rest }];
      }),
  },
};
