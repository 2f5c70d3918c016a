import { memoized } from '../../../../../base/structures/memo';
import type { FlowNode } from '../../../model/flow-node';
import { fieldsOf } from '../../fields';
import { migrate } from './package';
import { copy } from './shortcuts';

const NO_ENTITIES = { entity: [], substring: [], regex: [] };
const IF_STATE = { stateType: 'str', ifState: '', ifStateType: 'str', ifStateOperator: 'is' };
const FOR = { for: '0', forType: 'num', forUnits: 'minutes' };

const outputs = (valueTypes: Record<string, string>): object => ({
  outputProperties: Object.entries(valueTypes).map(([property, valueType]) => ({
    property,
    propertyType: 'msg',
    value: '',
    valueType,
  })),
});

/** The editor always saves these, but a flow that was written by hand may lack them. */
const DEFAULTS: Record<string, object> = {
  server: {
    name: 'Home Assistant',
    ha_boolean: ['y', 'yes', 'true', 'on', 'home', 'open'],
    enableGlobalContextStore: true,
  },
  'server-state-changed': {
    ...IF_STATE,
    ...FOR,
    ...outputs({ payload: 'entityState', data: 'eventData', topic: 'triggerId' }),
  },
  'poll-state': {
    ...IF_STATE,
    updateIntervalType: 'num',
    ...outputs({ payload: 'entityState', data: 'entity', topic: 'triggerId' }),
  },
  'api-current-state': {
    state_type: 'str',
    halt_if: '',
    halt_if_type: 'str',
    halt_if_compare: 'is',
    ...FOR,
    ...outputs({ payload: 'entityState', data: 'entity' }),
  },
  'trigger-state': { stateType: 'str', constraints: [], customOutputs: [] },
  'server-events': { eventType: '', ...outputs({ payload: 'eventData' }) },
  'api-call-service': { data: '', dataType: 'json', queue: 'none' },
};

/** A node's settings as the package's current version has them. */
export function currentSettings(saved: FlowNode): FlowNode {
  return copy(migrated(JSON.stringify(saved)));
}

/** Each deploy asks again, and migrating was a sixth of a short run. */
const migrated = memoized((text: string) => upToDate(JSON.parse(text) as FlowNode), 5000);

function upToDate(saved: FlowNode): FlowNode {
  const config: Record<string, unknown> = { ...migrate(saved) };
  for (const [name, value] of Object.entries(DEFAULTS[saved.type] ?? {})) config[name] ??= value;
  // A zone node keeps a plain list.
  if (config.entities && !Array.isArray(config.entities))
    config.entities = { ...NO_ENTITIES, ...config.entities };
  if (saved.type === 'server')
    Object.assign(config, { addon: false, heartbeat: false, rejectUnauthorizedCerts: true });
  return config as FlowNode;
}

export function listOf(value: unknown): string[] {
  const items = Array.isArray(value) ? value.map(String) : String(value ?? '').split(',');
  return items.map((item) => item.trim()).filter(Boolean);
}

const filters = new WeakMap<FlowNode, (entityId: string) => boolean>();

/** Whether a node's settings select an entity. */
export function selects(node: FlowNode, entityId: string): boolean {
  const filter = filters.get(node) ?? entityFilter(node);
  filters.set(node, filter);
  return filter(entityId);
}

function entityFilter(node: FlowNode): (entityId: string) => boolean {
  const { entities, entityId } = migrate(node);
  const { entity = entityId, substring, regex } = fieldsOf(entities);
  const [ids, parts, patterns] = [listOf(entity), listOf(substring), listOf(regex)];
  return (id) =>
    ids.includes(id) ||
    parts.some((part) => id.includes(part)) ||
    patterns.some((pattern) => new RegExp(pattern).test(id));
}
