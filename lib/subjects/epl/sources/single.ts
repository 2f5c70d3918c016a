// A `from` clause of one stream, with its `where`.
import { ofEvent } from '../expressions/inline';
import type { Frame } from '../expressions/scope';
import type { Host, Running, Update } from '../runtime/contracts';
import type { EplEvent } from '../types';
import { type Code, declareFrame, generate, js } from '../values/code';
import { appended, Gathering, NONE } from '../values/lists';
import type { Events } from '../windows/window';
import { filterOf } from './filtering';
import type { LookBack } from './look-back';
import { oneOf, type UpdateOne, withOne } from '../values/updates';

type Test = (frame: Frame) => boolean;

export interface Single {
  lookBack: LookBack;
  where: Test | undefined;
  /** Whether the statement has any use for the rows that leave. */
  reportsLeaving: boolean;
  /** Whether all the rows of one event or instant go on together, from however many groups or matches, for `order by`. */
  gathers: boolean;
}

function gathering<Item>(host: Host, update: Update<Item>): Update<Item> {
  const [entering, leaving] = [new Gathering<Item>(), new Gathering<Item>()];
  let due = false;
  const flush = (): void => {
    due = false;
    update(entering.take(), leaving.take());
  };
  return (inserted, removed) => {
    if (!due) host.afterBatch(flush);
    due = true;
    entering.add(inserted);
    leaving.add(removed);
  };
}

/** `itemsOf` gives an item for each event that passes `where`. */
function open<Item>(
  { lookBack, where, reportsLeaving, gathers }: Single,
  host: Host,
  output: Update<Item>,
  itemsOf: ((events: Events, leaving: boolean) => readonly Item[]) | undefined,
  oneFor?: (update: Update<Item>) => UpdateOne<EplEvent>,
): Running<Item> {
  const update = gathers ? gathering(host, output) : output;
  const stream = lookBack.open(
    0,
    host,
    itemsOf
      ? withOne((inserted, removed) => {
          const entered = inserted.length > 0 ? itemsOf(inserted, false) : NONE;
          const left = reportsLeaving && removed.length > 0 ? itemsOf(removed, true) : NONE;
          if (!where || entered.length > 0 || left.length > 0) update(entered, left);
        }, oneFor?.(update))
      : (update as Update<EplEvent>),
  );
  return {
    contents: () => (itemsOf ? itemsOf(stream.contents(), false) : (stream.contents() as readonly Item[])),
    cancel: () => stream.cancel(),
    persist: (archive) => stream.persist(archive),
  };
}

export function eventOpener(single: Single): (host: Host, update: Update<EplEvent>) => Running<EplEvent> {
  const { where, reportsLeaving } = single;
  if (!where) return (host, update) => open<EplEvent>(single, host, update, undefined);
  const passing = filterOf<EplEvent>(where, declareFrame([js`item`]));
  const test = ofEvent(where);
  const passes = (event: Code): Code => js`${test}(${event})`;
  const leaves = reportsLeaving ? js`leaving !== undefined && ${passes(js`leaving`)}` : js`false`;
  const oneFor = generate<(update: Update<EplEvent>, one: UpdateOne<EplEvent>) => UpdateOne<EplEvent>>(
    js`entering, leaving`,
    js`const enters = ${passes(js`entering`)}, leaves = ${leaves};
    if (enters) one(entering, leaves ? leaving : undefined);
    else if (leaves) update(${NONE}, [leaving]);`,
    js`update, one`,
  );
  return (host, output) => open(single, host, output, passing, (update) => oneFor(update, oneOf(update)));
}

export function openFrames(single: Single, host: Host, update: Update<Frame>): Running<Frame> {
  const { where, lookBack } = single;
  return open(single, host, update, (events, leaving) => {
    let frames: readonly Frame[] = NONE;
    for (let index = 0; index < events.length; index++) {
      const event = events[index] as EplEvent;
      const frame = leaving && lookBack.marks ? [event, true] : [event];
      if (!where || where(frame)) frames = appended(frames, frame);
    }
    return frames;
  });
}
