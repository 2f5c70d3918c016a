import type { EplEvent } from '../types';
import { generate, js, markOf } from '../values/code';
import type { Dispatcher } from './dispatcher';
import type { Channel } from './filter-index';

/**
 * Reads data as an event of one type, and sends it. Most types have a single subscription, and then the way from the
 * data to its rows is code of that statement's own, which V8 can make one function of.
 */
export function senderFor(
  dispatcher: Dispatcher,
  channel: Channel,
  read: (data: unknown) => EplEvent,
): (data: unknown) => void {
  const { test, callback } = channel.root.first ?? {};
  return generate(
    js`data`,
    js`${markOf(test)} ${markOf(callback)}
    const event = ${read}(data), only = ${dispatcher}.beginSole(${channel});
    if (only === undefined) return ${dispatcher}.send(${channel}, event);
    const { test, callback } = only;
    let taken = false;
    try {
      if ((taken = test === undefined || test(event, only.frame))) callback(event);
    } catch (error) {
      return ${dispatcher}.failSole(only, taken, error);
    }
    ${dispatcher}.endSole(only, taken);`,
  );
}
