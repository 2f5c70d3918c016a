import { isJsonObject, type Json } from '../input/json';

export interface Heading {
  name?: string;
  topic?: string;
  value?: Json;
}

/** Of a probe's event, a line of a scenario or a trace, or a bare message. */
export function headingOf(event: Json): Heading {
  if (!isJsonObject(event)) return {};
  const message = isJsonObject(event.data) && !('event' in event) ? event.data : event;
  const name = event.channel ?? event.event;
  return {
    name: typeof name === 'string' ? name : undefined,
    topic: typeof message.topic === 'string' ? message.topic : undefined,
    value: message.payload ?? message.value,
  };
}
