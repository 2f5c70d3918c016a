import type { Frame } from '../expressions/scope';
import type { Host } from '../runtime/contracts';
import type { Collector } from './collectors';
import type { Gate } from './conditions';
import { type Frames, type Grouped, GroupRows } from './processors';

/** `output first` with `group by`: each group has a gate of its own. */
export function firstPerGroup(
  processor: Grouped,
  host: Host,
  hasHaving: boolean,
  newGate: () => Gate,
): Collector {
  const { plan, groups } = processor;
  const gates = new Map<unknown, Gate>();
  let sweepAt = 64;
  const gateOf = (key: unknown): Gate => {
    let gate = gates.get(key);
    if (gate) return gate;
    if (gates.size >= sweepAt) {
      const before = gates.size;
      for (const [other, { spent }] of gates) if (spent?.()) gates.delete(other);
      host.retain(gates.size - before);
      sweepAt = 2 * gates.size + 64;
    }
    gates.set(key, (gate = newGate()));
    host.retain(1);
    return gate;
  };
  return {
    update(inserted, removed, rows) {
      const passed = new Map<unknown, Frame>();
      const offer = (frames: Frames, entering: boolean): void => {
        for (const frame of frames) {
          const key = processor.keyOf(frame);
          if (hasHaving && !plan.passes(frame, groups.peek(key, frame), entering)) continue;
          if (!gateOf(key).opens(Number(entering), Number(!entering))) continue;
          if (!passed.has(key) && plan.wantsRemoved && processor instanceof GroupRows) {
            processor.produce(rows.removed, frame, false, key);
          }
          passed.set(key, frame);
        }
      };
      // `having` is tested on the new values, and so Esper's removed rows then have them too.
      if (hasHaving) processor.apply(inserted, removed);
      offer(inserted, true);
      offer(removed, false);
      if (!hasHaving) processor.apply(inserted, removed);
      for (const [key, frame] of passed) processor.produce(rows.inserted, frame, true, key);
    },
    flush() {},
  };
}
