import { isJsonObject, type Json } from '../../../base/input/json';
import * as values from '../analysis/inputs/values';
import { textIn } from '../model/flow-map';
import { replacePayload, type NodeType } from './node-type';

const drawing = { fill: '#e7e7ae', icon: 'white-globe' };

export default [
  {
    names: ['http in'],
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
    drawing: {
      ...drawing,
      label: ({ method, url }) => (url ? `[${textIn(method)}] ${textIn(url)}` : undefined),
    },
  },
  { names: ['http response'], drawing },
  { names: ['http request'], read: replacePayload, drawing },
] satisfies NodeType[];
