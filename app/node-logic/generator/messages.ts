import type { ScenarioLine } from '../../../lib/base/events/event';
import type { Generation } from '../../../lib/generate';
import type { JsonObject } from '../../../lib/base/input/json';

export interface Sending {
  /** Empty for the name of the event type. */
  topic: string;
  interval: number;
  endless: boolean;
}

/** A line for each event, whose data is the message to send. */
export function* messagesOf(
  generation: Generation,
  { topic, interval, endless }: Sending,
): Generator<ScenarioLine> {
  let index = 0;
  for (const { block, event } of generation.mixed(endless)) {
    const { name, prefix } = generation.routeOf(block);
    const message = prefix.length > 0 ? { payload: event } : (event as JsonObject);
    yield {
      time: index * interval,
      data: { topic: name, ...message, ...(topic && { topic }) },
      line: ++index,
    };
  }
}
