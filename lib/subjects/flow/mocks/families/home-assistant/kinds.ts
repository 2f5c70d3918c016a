import { configNodes, fieldsOf, pick, type Family, type NodeKind } from '../kind';
import { MISSING_FUNCTIONS } from './expressions';
import { dataOf, serviceCall } from './service-call';
import { text } from './settings';

const unsupported: NodeKind['unsupported'] = (config) => {
  const [, name] = MISSING_FUNCTIONS.exec(JSON.stringify(config)) ?? [];
  return name && `$${name}()`;
};

const source: NodeKind = { direction: 'source', unsupported };
/** It asks the package's own copy of the states, so nothing goes out. */
const lookup: NodeKind = { direction: 'request', unsupported };

/** node-red-contrib-home-assistant-websocket */
export const homeAssistant: Family = {
  replacement: "a Home Assistant with the scenario's states",
  kinds: {
    ...configNodes('server', 'ha-entity-config', 'ha-device-config'),
    'server-state-changed': source,
    'trigger-state': source,
    'poll-state': source,
    'server-events': source,
    'api-current-state': lookup,
    'ha-wait-until': lookup,
    'api-call-service': { direction: 'request', trace: serviceCall, acknowledge: () => ({}), unsupported },
    'ha-fire-event': {
      direction: 'request',
      async trace(config, msg, scope) {
        const { event = config.event, data } = fieldsOf(msg.payload);
        return { event, data: data ?? (await dataOf(config, msg, scope)) };
      },
      acknowledge: () => ({}),
      unsupported,
    },
    'api-render-template': {
      direction: 'request',
      trace: (config, msg) => ({ template: msg.template ?? text(config, 'template') }),
    },
    'api-get-history': { direction: 'request', trace: (_config, msg) => pick(msg, 'payload') },
    'ha-get-entities': { direction: 'request', trace: (_config, msg) => pick(msg, 'payload') },
    ...Object.fromEntries(
      ['time', 'zone', 'tag', 'webhook', 'button', 'events-calendar'].map((name): [string, NodeKind] => [
        `ha-${name}`,
        name === 'time' ? { direction: 'source', unsupported: () => 'its schedule' } : source,
      ]),
    ),
  },
};
