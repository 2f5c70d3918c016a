import { configNodes, pick, type Family, type NodeKind } from '../kind';
import { LIVE_TRACE } from './live-line';

const all = (kind: NodeKind, ...types: string[]): Record<string, NodeKind> =>
  Object.fromEntries(types.map((type) => [type, kind]));

/** They only read. They have a trace line only where the scenario scripts their answer, as a recording does. */
export const LOOKUPS: Record<string, NodeKind> = {
  ...all({ direction: 'request' }, 'api-current-state', 'ha-wait-until'),
  ...all(
    { direction: 'request', trace: (_config, msg) => pick(msg, 'payload') },
    'api-get-history',
    'ha-get-entities',
  ),
  'api-render-template': {
    direction: 'request',
    trace: (config, msg) => ({ template: msg.template ?? config.template ?? '' }),
  },
};

/** node-red-contrib-home-assistant-websocket */
export const homeAssistant: Family = {
  replacement: "a Home Assistant with the scenario's states",
  kinds: {
    ...configNodes('server', 'ha-entity-config', 'ha-device-config'),
    ...all({ direction: 'source' }, 'server-state-changed', 'trigger-state', 'poll-state', 'server-events'),
    ...all({ direction: 'source' }, 'ha-time', 'ha-zone', 'ha-tag', 'ha-webhook', 'ha-button'),
    ...all({ direction: 'source' }, 'ha-events-calendar'),
    ...LOOKUPS,
    ...all({ direction: 'request', ...LIVE_TRACE }, 'api-call-service', 'ha-fire-event', 'ha-api'),
    ...all({ direction: 'sink', ...LIVE_TRACE }, 'ha-sensor', 'ha-binary-sensor', 'ha-entity'),
    ...all({ direction: 'sink', ...LIVE_TRACE }, 'ha-update-config'),
    // These have an input or not, by their settings.
    ...all({ direction: 'source', ...LIVE_TRACE }, 'ha-switch', 'ha-device', 'ha-sentence'),
    ...all({ direction: 'source', ...LIVE_TRACE }, 'ha-number', 'ha-select', 'ha-text', 'ha-time-entity'),
  },
};
