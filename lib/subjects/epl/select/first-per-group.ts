import type { Frame } from '../expressions/scope';
import type { Host } from '../runtime/contracts';
import type { Collector } from './collectors';
import type { Gate } from './conditions';
import { type Grouped, GroupRows } from './processors';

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
      const offer = (frame: Frame, entering: boolean): void => {
        const key = processor.keyOf(frame);
        if (hasHaving && !plan.passes(frame, groups.peek(key, frame), entering)) return;
        if (!gateOf(key).opens(Number(entering), Number(!entering))) return;
        if (!passed.has(key) && plan.wantsRemoved && processor instanceof GroupRows) {
          processor.produce(rows.removed, frame, false, key);
        }
        passed.set(key, frame);
      };
      if (hasHaving) {
        // `having` is tested on the new values, and so Esper's removed rows then have them too.
        processor.apply(inserted, removed);
        for (const frame of inserted) offer(frame, true);
        for (const frame of removed) offer(frame, false);
      } else processor.applyInTurn(inserted, removed, offer);
      for (const [key, frame] of passed) processor.produce(rows.inserted, frame, true, key);
    },
    flush() {},
    persist(archive) {
      sweepAt = archive.value(sweepAt);
      archive.map(gates, (gate = newGate()) => {
        gate.persist(archive);
        return gate;
      });
    },
  };
}
