import type { Input } from './layout';
import type { Host } from '../runtime/contracts';
import type { Collector } from './collectors';
import type { Gate } from './conditions';
import type { Before, Processor, Rows } from './processors';
import { KeyMap } from '../values/key-map';

/** `output first` with `group by`: each group has a gate of its own. */
export function firstPerGroup(
  processor: Processor,
  host: Host,
  hasHaving: boolean,
  newGate: () => Gate,
): Collector {
  const { plan } = processor;
  const gates = new KeyMap<unknown, Gate>();
  let sweepAt = 64;
  const gateOf = (key: unknown): Gate => {
    let gate = gates.get(key);
    if (gate) return gate;
    if (gates.size >= sweepAt) {
      const before = gates.size;
      for (const [other, its] of gates) if (its.spent?.()) gates.delete(other);
      host.retain(gates.size - before);
      sweepAt = 2 * gates.size + 64;
    }
    gates.set(key, (gate = newGate()));
    host.retain(1);
    return gate;
  };
  /** The groups that give a row at the next flush. Mostly there is one at most, which needs no Map. */
  let first: { key: unknown; input: Input } | undefined;
  let others: Map<unknown, Input> | undefined;
  const offer: Before = (key, input, entering, rows) => {
    if (hasHaving && !processor.passes(input, entering, key)) return;
    if (!gateOf(key).opens(entering ? 1 : 0, entering ? 0 : 1)) return;
    const isFirst = first === undefined || Object.is(first.key, key);
    const isNew = isFirst ? first === undefined : !others?.has(key);
    if (isNew && plan.wantsRemoved && plan.shape === 'group')
      processor.produce(rows.removed, input, false, key);
    if (isFirst) first = { key, input };
    else (others ??= new Map()).set(key, input);
  };

  const report = ({ inserted }: Rows): void => {
    if (first) processor.produce(inserted, first.input, true, first.key);
    others?.forEach((input, key) => processor.produce(inserted, input, true, key));
  };
  return {
    update(inserted, removed, rows) {
      if (hasHaving) {
        // `having` is tested on the new values, and so Esper's removed rows then have them too.
        processor.apply(inserted, removed);
        for (const input of inserted) offer(processor.keyOf(input), input, true, rows);
        for (const input of removed) offer(processor.keyOf(input), input, false, rows);
      } else processor.applyInTurn(inserted, removed, rows, offer);
      // Updates that waited for `output after` give one row for each group. If rows are for events, Esper gives
      // those of all the groups so far for each update.
      if (plan.shape !== 'group') report(rows);
    },
    flush(rows) {
      try {
        if (plan.shape === 'group') report(rows);
      } finally {
        first = others = undefined;
      }
    },
    persist(archive) {
      sweepAt = archive.value(sweepAt);
      archive.map(gates, (gate = newGate()) => {
        gate.persist(archive);
        return gate;
      });
    },
  };
}
