// Home Assistant's nodes, with the settings that the editor gives new ones.
import { node } from './flows';

export const SERVER = {
  id: 'ha',
  type: 'server',
  name: 'Home Assistant',
  version: 6,
  ha_boolean: ['on', 'open'],
  connectionDelay: false,
  enableGlobalContextStore: true,
};

export const sets = (properties) => ({
  outputProperties: Object.entries(properties).map(([property, valueType]) => ({
    property,
    propertyType: 'msg',
    value: '',
    valueType,
  })),
});

export const entities = (...entity) => ({ entities: { entity, substring: [], regex: [] } });

const FOR = { for: '0', forType: 'num', forUnits: 'seconds' };
const IF = { stateType: 'str', ifState: '', ifStateType: 'str', ifStateOperator: 'is' };
const USUAL = {
  'server-state-changed': {
    version: 6,
    ...IF,
    ...FOR,
    outputOnlyOnStateChange: true,
    ...sets({ payload: 'entityState' }),
  },
  'api-current-state': {
    version: 3,
    ...{ state_type: 'str', halt_if: '', halt_if_type: 'str', halt_if_compare: 'is' },
    ...FOR,
    ...sets({ payload: 'entityState' }),
  },
  'api-call-service': { version: 7, data: '', dataType: 'json', queue: 'none' },
  'server-events': { version: 3, eventType: '', ...sets({ payload: 'eventData' }) },
  'ha-fire-event': { version: 0, data: '', dataType: 'json' },
  'trigger-state': { version: 5, stateType: 'str', constraints: [], customOutputs: [] },
  'ha-wait-until': {
    version: 3,
    ...{ property: 'state', comparator: 'is', value: 'on', valueType: 'str', checkCurrentState: false },
    ...{ timeout: '0', timeoutType: 'num', timeoutUnits: 'seconds', blockInputOverrides: true },
  },
  'api-render-template': {
    version: 0,
    ...{ template: '', resultsLocation: 'payload', resultsLocationType: 'msg', templateLocationType: 'none' },
    templateLocation: 'template',
  },
  'ha-get-entities': {
    version: 1,
    ...{ outputType: 'count', outputLocationType: 'msg', outputLocation: 'payload', outputResultsCount: 1 },
    outputEmptyResults: false,
  },
};

export const ha = (id, type, settings, ...wires) =>
  node(id, type, { server: 'ha', version: 99, ...USUAL[type], ...settings }, ...wires);

export const entityConfig = (id, entityType) => ({
  id,
  type: 'ha-entity-config',
  server: 'ha',
  version: 6,
  entityType,
  haConfig: [{ property: 'name', value: id }],
});

export const states = (time, states) => ({ time, control: { states } });
export const input = (time, channel, data = {}) => ({ time, channel, data });
