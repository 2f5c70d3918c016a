import type { ScenarioLine } from '../../../lib/base/events/event';
import type { Generation } from '../../../lib/generate';
import type { JsonObject } from '../../../lib/base/input/json';
import { TURN_MS } from '../../../lib/base/time/pace';

export interface Sending {
  /** Empty for the name of the event type. */
  topic: string;
  interval: number;
  endless: boolean;
}

/** A line for each event, whose data is the message to send. While one takes long to make, lines with no data come. */
export function* messagesOf(
  generation: Generation,
  { topic, interval, endless }: Sending,
): Generator<ScenarioLine> {
  let index = 0;
  let turnEnd = performance.now() + TURN_MS;
  for (const made of generation.mixedInSteps(endless)) {
    if (!made) {
      if (performance.now() < turnEnd) continue;
      yield { time: Math.max(0, index - 1) * interval, line: index };
      turnEnd = performance.now() + TURN_MS;
      continue;
    }
    const { block, event } = made;
    const { name, prefix } = generation.routeOf(block);
    const message = prefix.length > 0 ? { payload: event } : (event as JsonObject);
    yield {
      time: index * interval,
      data: { topic: name, ...message, ...(topic && { topic }) },
      line: ++index,
    };
  }
}
