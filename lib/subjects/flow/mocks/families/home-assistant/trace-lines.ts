import type { Message } from '../../../runtime/internals';
import { pick } from '../kind';

/** A request as it would cross the wire. */
export const asSent = (request: Message): Message => JSON.parse(JSON.stringify(request)) as Message;

/** What the trace holds for a request that a node sends to Home Assistant. */
export function lineOf(request: Message): Message {
  const { type, domain, service, target, service_data, event_type, event_data } = request;
  if (type === 'call_service') return { domain, service, target, data: service_data };
  if (type === 'fire_event') return { event: event_type, data: event_data };
  if (type === 'http') return pick(request, 'method', 'path', 'data');
  const isCompanion = String(type).startsWith('nodered/');
  return isCompanion ? pick(request, 'state', 'attributes', 'action', 'config', 'response') : request;
}
