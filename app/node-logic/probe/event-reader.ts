import type { Node, NodeAPI } from 'node-red';
import { toTagged } from '../../../lib/base/events/tagged';
import { InputError } from '../../../lib/base/input/input-error';
import type { Json } from '../../../lib/base/input/json';
import type { Message } from '../shared/define-node';
import { typedInput } from '../shared/typed-input';
import type { ProbeSettings } from './settings';
import type { Origin } from './taps';

export type EventReader = (msg: Message, origin?: Origin) => Promise<Json>;

/** `{event, value, topic}` as in the paper, or the value alone if the event has no name. */
export function eventReader(RED: NodeAPI, node: Node, settings: ProbeSettings): EventReader {
  const named = settings.eventType !== 'none' && settings.event !== '';
  const nameOf = typedInput(RED, node, settings.event, settings.eventType);
  const valueOf = typedInput(RED, node, settings.value, settings.valueType);
  return async (msg, origin) => {
    const value = await valueOf(msg);
    const event = named ? await nameOf(msg) : value;
    if (event === undefined) {
      throw new InputError(
        `there is no event to check: ${named ? settings.event : settings.value} is not set`,
      );
    }
    return toTagged(named ? { event, value, topic: msg.topic || undefined, ...origin } : value);
  };
}
