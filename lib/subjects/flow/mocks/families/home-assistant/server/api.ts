// Home Assistant's answers to the requests of its WebSocket and REST APIs.
import type { Message } from '../../../../runtime/internals';
import { fieldsOf } from '../../../fields';
import type { Entity, EntityUpdate, Home } from './home';
import { callService, follow } from './services';
import { listOf } from '../settings';
import type * as template from './template';

const DAY = 86_400_000;

/** Undefined where only the scenario can know the answer. */
export function answer(home: Home, request: Message): unknown {
  const type = String(request.type);
  const [, registry] = /^config\/(\w+)_registry\/list$/.exec(type) ?? [];
  if (registry) return home.registry.list(registry);
  switch (type) {
    case 'call_service': {
      const data = { ...fieldsOf(request.service_data), ...fieldsOf(request.target) };
      callService(home, String(request.domain), String(request.service), data);
      return null;
    }
    case 'fire_event':
      home.fire(String(request.event_type), fieldsOf(request.event_data));
      return {};
    case 'get_states':
      return Object.values(home.states);
    case 'http':
      return answerHttp(home, String(request.method), String(request.path), fieldsOf(request.data));
    default:
      return type.startsWith('nodered/') ? null : undefined;
  }
}

function answerHttp(home: Home, method: string, path: string, data: Message): unknown {
  const { pathname, searchParams } = new URL(path, 'http://home-assistant.invalid');
  const [resource, first = '', second = ''] = decodeURIComponent(pathname).slice(1).split('/');
  const query = { ...Object.fromEntries(searchParams), ...data };
  switch (`${method} ${resource}`) {
    case 'get states':
      return first ? home.states[first] : Object.values(home.states);
    case 'post states':
      follow(home, first, data as EntityUpdate);
      return home.states[first] ?? null;
    case 'post services':
      callService(home, first, second, data);
      return [];
    case 'post events':
      home.fire(first, data);
      return { message: `Event ${first} fired.` };
    case 'post template':
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- few flows need the parser
      return (require('./template') as typeof template).renderTemplate(
        String(data.template),
        home,
        fieldsOf(data.variables),
      );
    case 'get history':
      return history(home, second, query);
    case 'get calendars':
      return calendarEvents(home.states[first]);
    default:
      return undefined;
  }
}

/** For each entity, its state at the start, and its changes from there. By default that is the last day. */
function history(home: Home, from: string, { filter_entity_id, end_time }: Message): Entity[][] {
  const start = from ? Date.parse(from) : Date.now() - DAY;
  const end = end_time ? Date.parse(String(end_time)) : start + DAY;
  return listOf(filter_entity_id)
    .map((id) => {
      const changes = (home.history?.get(id) ?? []).filter(
        ({ state }, index, all) => state !== all[index - 1]?.state || id.startsWith('climate.'),
      );
      const timeOf = (entity: Entity): number =>
        Date.parse(entity === changes[0] ? entity.last_changed : entity.last_updated);
      const before = changes.findLast((entity) => timeOf(entity) <= start);
      const time = new Date(start).toISOString();
      return [
        ...(before ? [{ ...before, last_changed: time, last_reported: time, last_updated: time }] : []),
        ...changes.filter((entity) => timeOf(entity) > start && timeOf(entity) <= end),
      ];
    })
    .filter((states) => states.length > 0);
}

/** A calendar's attributes hold its current or next event. */
function calendarEvents(calendar: Entity | undefined): Message[] {
  const { message, start_time, end_time, all_day, description, location } = calendar?.attributes ?? {};
  if (!start_time) return [];
  const at = (time: unknown): Message =>
    all_day ? { date: String(time).slice(0, 10) } : { dateTime: String(time).replace(' ', 'T') };
  return [
    { summary: message, start: at(start_time), end: at(end_time ?? start_time), description, location },
  ];
}
