// Calls of services: which entities they reach, and how those follow.
import type { Message } from '../../../../runtime/internals';
import { EFFECTS, type Target } from './effects';
import type { EntityUpdate, Home } from './home';
import { listOf } from '../settings';
import { awaitFinish, runTimer } from './timers';

export const ENTITY_ID = /^[a-z\d_]+\.[a-z\d_]+$/;

/** The state that rules take a call to stand for. */
export const STATE_AFTER = new Map([
  ['turn_on', 'on'],
  ['turn_off', 'off'],
]);

/** Whose token Node-RED has. Flows look at this to tell their own changes from a person's. */
const USER = 'node-red';

const domainOf = (entityId: string): string => entityId.slice(0, entityId.indexOf('.'));

export function callService(home: Home, domain: string, service: string, data: Message): void {
  const context = home.context({ user_id: USER });
  home.fire('call_service', { domain, service, service_data: data }, context);
  for (const id of targetsOf(home, data)) {
    if (domain !== 'homeassistant' && domainOf(id) !== domain) continue;
    const entity: Target = home.states[id] ?? { entity_id: id, state: 'unknown', attributes: {} };
    if (entity.state === 'unavailable') continue;
    const services = Object.hasOwn(EFFECTS, domainOf(id)) ? EFFECTS[domainOf(id)] : undefined;
    const follows = (update: EntityUpdate): void =>
      follow(home, id, { ...update, context }, STATE_AFTER.get(service));
    if (!(services || domain === 'timer') || home.script.later(id)?.state) continue;
    if (domain === 'timer') runTimer(home, entity, service, data, follows);
    else if (services && Object.hasOwn(services, service)) follows(services[service]?.(data, entity) ?? {});
  }
}

/** Sets what the scenario does not script itself. */
export function follow(home: Home, id: string, update: EntityUpdate, stateSeen?: string): void {
  const scripted = home.script.later(id);
  if (scripted?.state) return;
  for (const name of scripted?.attributes ?? []) delete update.attributes?.[name];
  home.report(id, update, update.state !== stateSeen);
}

/** A restart of Node-RED ends every timer of the run, but not those of Home Assistant. */
export function resumeTimers(home: Home): void {
  for (const id in home.states)
    if (id.startsWith('timer.')) awaitFinish(home, id, (update) => follow(home, id, update));
}

/** With the members of groups. */
function targetsOf(home: Home, data: Message): Set<string> {
  const named = data.entity_id === 'all' ? Object.keys(home.states) : listOf(data.entity_id);
  const ids = new Set([...named.map((id) => id.toLowerCase()), ...home.registry.select(data)]);
  for (const id of ids) {
    if (!ENTITY_ID.test(id)) ids.delete(id);
    else if (domainOf(id) !== 'scene')
      for (const member of listOf(home.states[id]?.attributes.entity_id)) ids.add(member);
  }
  return ids;
}
