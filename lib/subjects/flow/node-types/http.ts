import { isJsonObject, type Json } from '../../../base/input/json';
import * as values from '../analysis/inputs/values';
import type { FlowNode } from '../model/flow-node';
import { addTo } from '../../../base/structures/groups';
import { textIn } from '../model/flow-map';
import { replacePayload, type NodeType } from './node-type';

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

export default [
  {
    names: ['http in'],
    describe: (node) => routeOf(node) ?? 'http in',
    source: {
      event(node, payload, channel) {
        const url = textIn(node.url)
          .replace(/:\w+\??|\*/g, 'example')
          .replace(/^\/?/, '/');
        const fields = isJsonObject(payload) ? payload : {};
        const data: Json = node.method === 'get' ? { url, query: fields } : { url, payload };
        return { channel, data };
      },
      message(node, at) {
        const [query, body] = [at('query'), at('payload')];
        return values.object([
          ['payload', node.method === 'get' ? query : body],
          ['req', values.object(Object.entries({ query, body, headers: at('headers') }))],
        ]);
      },
    },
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
  { names: ['http request'], read: replacePayload, drawing },
] satisfies NodeType[];
