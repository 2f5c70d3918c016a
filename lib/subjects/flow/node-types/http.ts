import { objectIn, type Json, type JsonObject } from '../../../base/input/json';
import type { HintContext, WayIn } from '../analysis/inputs/context';
import { partAt, withPart } from '../analysis/inputs/form';
import * as values from '../analysis/inputs/values';
import { memberOf, type Value } from '../analysis/inputs/values';
import type { FlowNode } from '../model/flow-node';
import { addTo } from '../../../base/structures/groups';
import { textIn } from '../model/flow-map';
import { eventForm, replyForm } from '../settings/inputs';
import { readTemplate } from '../settings/typed-values';
import type { NodeType } from './node-type';

const drawing = { fill: '#e7e7ae', icon: 'white-globe' };

const routeOf = ({ method, url }: FlowNode): string | undefined =>
  url ? `[${textIn(method)}] ${textIn(url)}` : undefined;

const knownRoutes = new WeakMap<object, Map<string, string[]>>();

/** By node, up to two of the routes from which wires lead to it. */
function routesTo(flow: ReadonlyMap<string, FlowNode>): Map<string, string[]> {
  const routes = knownRoutes.get(flow) ?? new Map<string, string[]>();
  if (knownRoutes.has(flow)) return routes;
  for (const start of [...flow.values()].filter(({ type, url }) => type === 'http in' && url)) {
    const reached = new Set([start.id]);
    for (const id of reached) {
      if (routes.get(id)?.length === 2) continue;
      addTo(routes, id, routeOf(start) as string);
      for (const next of flow.get(id)?.wires?.flat() ?? []) reached.add(next);
    }
  }
  knownRoutes.set(flow, routes);
  return routes;
}

function requestsTo(node: FlowNode): WayIn {
  const isGet = (node.method ?? 'get') === 'get';
  const route = textIn(node.url).replace(/^\/?/, '/');
  const names = [...route.matchAll(/:(\w+)/g)].map(([, name = '']) => name);
  const upload = {
    fieldname: 'file',
    originalname: 'example.txt',
    mimetype: 'text/plain',
    buffer: { $buffer: 'MQ==' },
    size: 1,
  };
  const usual = {
    ...(names.length > 0 && { params: Object.fromEntries(names.map((name) => [name, null])) }),
    ...(!isGet && { payload: {} }),
    ...(node.upload && { files: [upload] }),
  };
  // The mock works out the URL from its parameters.
  const address: JsonObject =
    names.length > 0 && !route.includes('*') ? {} : { url: route.replace(/:\w+\??|\*/g, 'example') };
  const parts = [
    'query',
    'headers',
    'cookies',
    ...(names.length > 0 ? ['params'] : []),
    ...(isGet ? [] : ['payload']),
  ];
  return {
    form: eventForm(node, {
      usual,
      line(value) {
        const given = Object.entries(objectIn(value)).map(([key, part]): [string, Json] =>
          /^(payload|files)$/.test(key) ? [key, part] : [key, objectIn(part)],
        );
        const request = { ...address, ...Object.fromEntries(given) };
        const lacking = names.filter((name) => partAt(request, ['params', name]) === undefined);
        return lacking.reduce<Json>((whole, name) => withPart(whole, ['params', name], 'example'), request);
      },
      finish(draft) {
        const fields = (part: string): string[] => Object.keys(objectIn(objectIn(draft.example)[part]));
        draft.slots = parts.flatMap((part) =>
          part === 'payload' ? { path: [part] } : fields(part).map((name) => ({ path: [part, name] })),
        );
      },
    }),
    send(given, context) {
      const at = (key: string): Value => memberOf(given, key);
      const request = ['query', 'headers', 'cookies', 'params', 'files'].map((key): [string, Value] => [
        key,
        at(key),
      ]);
      const req = values.object([...request, ['body', isGet ? [] : at('payload')]]);
      context.send(
        0,
        values.object(Object.entries({ req, res: [], payload: at(isGet ? 'query' : 'payload') })),
      );
    },
  };
}

function readRequest(node: FlowNode, msg: Value, context: HintContext): void {
  const { findings } = context;
  readTemplate(node.url, msg, context);
  if (!node.url) findings.expect(findings.member(msg, 'url'), 'http://example.com/');
  const failures = [404, 500].map((statusCode) => ({ reply: { statusCode, payload: 'Error' } }));
  const reply = context.ask(
    replyForm(node, {
      usual: { payload: node.ret === 'obj' ? {} : 'example' },
      takesObjects: true,
      empty: '',
      rough: failures,
      slots: [
        { path: ['reply', 'payload'] },
        { path: ['reply', 'headers'] },
        { path: ['reply', 'statusCode'], type: 'number', min: 200, max: 599, step: 1 },
      ],
      finish(draft, { members }) {
        // A test for failure must not make the usual answer one.
        if (members.has('statusCode')) draft.example = withPart(draft.example, ['reply', 'statusCode'], 200);
      },
    }),
  );
  if (node.ret === 'obj') findings.parsed(memberOf(reply, 'payload'));
  const given = ['payload', 'statusCode', 'headers'];
  context.send(
    0,
    given.reduce((sent, key) => values.withMember(sent, [key], memberOf(reply, key)), msg),
  );
}

export default [
  {
    names: ['http in'],
    describe: (node) => routeOf(node) ?? 'http in',
    source: { ways: (node) => (node.url ? [requestsTo(node)] : []) },
    drawing: { ...drawing, label: routeOf },
  },
  {
    names: ['http response'],
    describe(node, flow) {
      const [route, other] = routesTo(flow).get(node.id) ?? [];
      return route && !other ? `http response to ${route}` : 'http response';
    },
    drawing,
  },
  { names: ['http request'], read: readRequest, drawing },
] satisfies NodeType[];
