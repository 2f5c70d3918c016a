// Databases, e-mail, OPC UA and zigbee2mqtt. Their mocks store nothing, so each read needs an answer.
import type { Json } from '../../../base/input/json';
import type { HintContext } from '../analysis/inputs/context';
import { CERTAINTY } from '../analysis/inputs/shape';
import { ANY, constant, memberOf, object, textsOf, withMember, type Value } from '../analysis/inputs/values';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { anyMessage, asksFor, mayFail, payloadWay, replyForm } from '../settings/inputs';
import { readTemplate, writeValue } from '../settings/typed-values';
import { isWired, sendOnEachOutput, type NodeType } from './node-type';

const ROWS = { usual: { payload: [{ id: 1 }] }, empty: [] };

/** The names of the columns that a plain SELECT gives. */
function columnsIn(query: string): string[] {
  const selected = /^\s*select\s+(?:distinct\s+)?([^]{1,2000}?)\s+from\s/i.exec(query)?.[1] ?? '';
  return selected
    .split(',')
    .flatMap((column) => /(?:^|[\s.])["`]?([a-z_]\w*)["`]?\s*$/i.exec(column.trim())?.[1] ?? []);
}

function readQuery(node: FlowNode, msg: Value, context: HintContext): void {
  const { findings } = context;
  const written = node.sqlquery === 'msg.topic' ? '' : (node.query ?? node.sql);
  if (!written && /^(mysql|sqlite)$/.test(node.type))
    findings.expect(findings.member(msg, 'topic'), 'SELECT 1', CERTAINTY.guessed);
  if (!isWired(node)) return mayFail(node, context);
  const rows = memberOf(context.ask(replyForm(node, ROWS)), 'payload');
  const queries = textsOf(
    written ? readTemplate(written, object([['msg', msg]], msg), context) : memberOf(msg, 'topic'),
  );
  for (const column of queries.flatMap(columnsIn)) findings.member(rows, ANY, column);
  context.send(0, writeValue(node.outField || 'payload', 'msg', rows, msg, context));
}

/** Only what is wired after the node waits for its answer. */
const answeredWith =
  (payload: Json, empty?: Json): NodeType['read'] =>
  (node, msg, context) =>
    isWired(node)
      ? asksFor(() => ({ usual: { payload }, empty }))(node, msg, context)
      : mayFail(node, context);

function readSink(node: FlowNode, msg: Value, context: HintContext): void {
  mayFail(node, context);
  sendOnEachOutput(node, msg, context);
}

export default [
  { names: ['mysql', 'sqlite', 'postgres', 'postgresql', 'MSSQL', 'influxdb in'], read: readQuery },
  { names: ['mongodb in', 'mongodb4'], read: answeredWith([{ _id: 1 }], []) },
  { names: ['redis-command', 'redis-lua-script'], read: answeredWith('example', null) },
  {
    names: ['OpcUa-Client', 'OpcUa-Browser', 'OpcUa-Method', 'zigbee2mqtt-get', 's7 control'],
    read: answeredWith(null),
  },
  {
    names: ['OpcUa-Item'],
    read: (node, msg, context) => context.send(0, withMember(msg, ['topic'], constant(textIn(node.item)))),
  },
  {
    names: ['influxdb out', 'influxdb batch', 'mongodb out', 'redis-out', 'e-mail', 'modbus-flex-write'],
    read: readSink,
  },
  {
    names: ['redis-in'],
    source: {
      ways: (node) => [
        payloadWay(node, { takesObjects: true }, object([['topic', constant(textIn(node.topic))]])),
      ],
    },
  },
  {
    names: ['e-mail in', 'e-mail mta'],
    source: {
      ways: (node, context) =>
        anyMessage(node, context, {
          usual: { payload: 'example', topic: 'example', from: 'user@example.com', attachments: [] },
        }),
    },
  },
  {
    names: ['zigbee2mqtt-in'],
    source: {
      ways: (node) => [
        payloadWay(node, {
          usual: { payload: node.state && node.state !== '0' ? null : { linkquality: 1 } },
        }),
      ],
    },
  },
] satisfies NodeType[];
