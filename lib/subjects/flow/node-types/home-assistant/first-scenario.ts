// What `init` writes for Home Assistant nodes: states and events, so that a wrong entity or event fails the test.
import { isJsonObject, type Json, type JsonObject } from '../../../../base/input/json';
import { numberIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { entitiesOf, NUMERIC_ENTITY, operatorOf, OPPOSITE_STATES, type Condition } from './conditions';

type State = string | number;

const IN_CODE = /(?:states\s*\[|\$entities\()\s*\\?["'`](\w+\.\w+)/g;

const usualState = (entity: string): State => (NUMERIC_ENTITY.test(entity) ? 1 : 'on');

function otherThan(state: State): State {
  if (typeof state === 'number') return state + 1;
  return OPPOSITE_STATES.find((pair) => pair.includes(state))?.find((each) => each !== state) ?? 'unknown';
}

/** A state that meets the condition, if its value is a plain one. */
function meeting(condition: Condition): State | undefined {
  const { owner, keys } = condition;
  const type = textIn(owner[keys.type]) || 'str';
  if (!/^(str|num|list|bool|habool)$/.test(type)) return undefined;
  const operator = operatorOf(condition);
  const written = textIn(owner[keys.value]);
  const text = type.endsWith('bool')
    ? written === 'false'
      ? 'off'
      : 'on'
    : (written.split(',')[0] ?? '').trim();
  const value = numberIn(text) ?? text;
  if (operator === 'lt' && typeof value === 'number') return value - 1;
  return ['gt', 'is_not', 'does_not_include'].includes(operator) ? otherThan(value) : value;
}

function wantedState(entity: string, conditions: Condition[]): State | undefined {
  const condition = conditions.find(({ entities }) => entities.includes(entity));
  return condition && meeting(condition);
}

/** A state for each entity that the node reads, which meets its conditions. */
export function statesRead(node: FlowNode, conditions: Condition[]): JsonObject {
  const entities = [...entitiesOf(node), ...conditions.flatMap((each) => each.entities)];
  return Object.fromEntries(entities.map((id) => [id, wantedState(id, conditions) ?? usualState(id)]));
}

export function statesInCode(flow: FlowNode[]): JsonObject {
  return Object.fromEntries(
    [...JSON.stringify(flow).matchAll(IN_CODE)].map(([, id = '']) => [id, usualState(id)]),
  );
}

/** A node hears only of a change, so the state first leaves the value. */
export function changesFor(node: FlowNode, conditions: Condition[], payload: Json): Json[] | undefined {
  const [entity] = entitiesOf(node);
  if (entity === undefined) return undefined;
  const state =
    wantedState(entity, conditions) ?? (typeof payload === 'string' ? payload : usualState(entity));
  return [otherThan(state), state].map((each) => ({ states: { [entity]: each } }));
}

export function eventsFor(type: string, filter: string, payload: Json): Json[] | undefined {
  if (type === '' || type === 'state_changed' || type === 'home_assistant_client') return undefined;
  const read = isJsonObject(payload) && isJsonObject(payload.event) ? payload.event : {};
  try {
    return [{ event: type, data: { ...read, ...(JSON.parse(filter || '{}') as JsonObject) } }];
  } catch {
    return undefined;
  }
}
