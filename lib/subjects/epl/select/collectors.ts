// What `output every`, `output all` and `output last` gather between two outputs, for each shape of select.
import type { Input } from './layout';
import type { Host } from '../runtime/contracts';
import type { EplEvent } from '../types';
import type { Plan } from './plan';
import { type Before, type Inputs, noRows, type Processor, type Rows } from './processors';
import { persistNothing, type Stateful } from '../state/archive';
import type { UpdateOne } from '../values/updates';

export interface Collector extends Stateful {
  /** Rows that are settled already go to `rows`. */
  update(inserted: Inputs, removed: Inputs, rows: Rows): void;
  /** A quicker way, for one that adds no rows until it is flushed. */
  updateOne?: UpdateOne<Input>;
  /** Completes `rows` for output, and starts anew. */
  flush(rows: Rows): void;
}

interface Setting {
  plan: Plan;
  host: Host;
  /** Esper works differently when there is an `order by`. */
  sorted: boolean;
}

export function createCollector(
  which: 'default' | 'all' | 'last',
  processor: Processor,
  setting: Setting,
): Collector {
  if (setting.plan.shape === 'total') {
    return which === 'last'
      ? lastTotal(processor, setting.sorted)
      : everyTotal(processor, which === 'all' && !setting.sorted);
  }
  if (setting.plan.shape === 'group' && which !== 'default') {
    const { wantsRemoved, resets, hints } = setting.plan;
    return (wantsRemoved || resets || hints.reclaim ? latestGroups : notedGroups)(
      processor,
      which === 'all',
      setting,
    );
  }
  if (setting.plan.shape === 'grouped-event' && which !== 'default') {
    return which === 'all' ? allGroupedEvents(processor, setting) : lastGroupedEvents(processor);
  }
  if (which === 'last') return setting.plan.shape === 'plain' ? lastPlain(processor) : lastEvent(processor);
  return {
    update: (inserted, removed, rows) => processor.process(inserted, removed, rows),
    flush() {},
    persist: persistNothing,
  };
}

/** With nothing to report, the aggregates are reported as they stand. */
function everyTotal(total: Processor, whenNoRows: boolean): Collector {
  let idle = true;
  return {
    update(inserted, removed, rows) {
      idle = false;
      total.process(inserted, removed, rows);
    },
    flush(rows) {
      const repeats = idle || whenNoRows;
      if (repeats && rows.inserted.length === 0) total.current(rows.inserted, true);
      if (repeats && rows.removed.length === 0 && total.plan.wantsRemoved) total.current(rows.removed, false);
      idle = true;
    },
    persist(archive) {
      idle = archive.value(idle);
    },
  };
}

/** If it is `sorted`, a removed row that `having` refused at each update is not tried again at the output. */
function lastTotal(total: Processor, sorted: boolean): Collector {
  // Such rows are made in one go, so this is never saved while it is false.
  let idle = true;
  const before = (rows: Rows): void => {
    if (total.plan.wantsRemoved && rows.removed.length === 0) total.current(rows.removed, false);
  };
  return {
    update(inserted, removed, rows) {
      idle = false;
      before(rows);
      total.apply(inserted, removed);
    },
    flush(rows) {
      if (idle || !sorted) before(rows);
      idle = true;
      total.current(rows.inserted, true);
    },
    persist: persistNothing,
  };
}

function lastPlain(processor: Processor): Collector {
  let lastInserted: Input | undefined;
  let lastRemoved: Input | undefined;
  return {
    update(inserted, removed) {
      lastInserted = processor.lastPassing(inserted, true) ?? lastInserted;
      lastRemoved = processor.lastPassing(removed, false) ?? lastRemoved;
    },
    flush(rows) {
      const [inserted, removed] = [lastInserted, lastRemoved];
      lastInserted = lastRemoved = undefined;
      processor.process(inserted ? [inserted] : [], removed ? [removed] : [], rows);
    },
    persist(archive) {
      lastInserted = archive.value(lastInserted);
      lastRemoved = archive.value(lastRemoved);
    },
  };
}

function lastEvent(processor: Processor): Collector {
  return {
    update(inserted, removed, rows) {
      processor.process(inserted, removed, rows);
      rows.inserted = rows.inserted.slice(-1);
      rows.removed = rows.removed.slice(-1);
    },
    flush() {},
    persist: persistNothing,
  };
}

/** A row for each group that changed or, with `all`, that there has ever been. */
function notedGroups(processor: Processor, all: boolean): Collector {
  return {
    update: (inserted, removed) => processor.applyNoting(inserted, removed),
    updateOne: (entering, leaving) => processor.applyNotingOne(entering, leaving),
    flush: (rows) => processor.produceNoted(rows.inserted, all),
    persist: persistNothing,
  };
}

/** The same by key, for groups that may be gone by then, and for removed rows, which are the earlier values. */
function latestGroups(processor: Processor, all: boolean, { plan, host, sorted }: Setting): Collector {
  let known = new Map<unknown, Input>();
  /** The groups whose removed row is settled. Here, a group that `having` refused is tried again at each event. */
  let settled = new Set<unknown>();
  const triesAgain = !sorted && (plan.levels.length > 1 ? !all : all);
  let begun = false;
  const earlier = (key: unknown, input: Input, { removed }: Rows): void => {
    if (!plan.wantsRemoved || settled.has(key)) return;
    const count = removed.length;
    processor.produce(removed, input, false, key);
    if (!triesAgain || removed.length > count) settled.add(key);
  };
  const begin = (rows: Rows): void => {
    if (!begun && plan.wantsRemoved) for (const [key, input] of known) earlier(key, input, rows);
    begun = true;
  };
  const note: Before = (key, input, entering, rows) => {
    if ((entering || !plan.showsLastEntered) && known.size < known.set(key, input).size) host.retain(1);
    earlier(key, input, rows);
  };
  return {
    update(inserted, removed, rows) {
      begin(rows);
      processor.applyInTurn(inserted, removed, rows, note);
    },
    flush(rows) {
      begin(rows);
      begun = false;
      settled.clear();
      const reported = known;
      if (!all) {
        host.retain(-known.size);
        known = new Map();
      }
      reported.forEach((input, key) => processor.produce(rows.inserted, input, true, key));
    },
    persist(archive) {
      archive.map(known);
      settled = archive.value(settled);
      begun = archive.value(begun);
    },
  };
}

/** Every row, and then the last event of each group that had none. */
function allGroupedEvents(processor: Processor, { host, sorted }: Setting): Collector {
  const latest = new Map<unknown, Input>();
  let reported = new Set<unknown>();
  return {
    update(inserted, removed, rows) {
      for (const input of inserted) {
        const key = processor.keyOf(input);
        if (!latest.has(key)) host.retain(1);
        latest.set(key, input);
        reported.add(key);
      }
      processor.process(inserted, removed, rows);
      if (sorted) return;
      for (const key of new Set(removed.map((input) => processor.keyOf(input)))) {
        const input = latest.get(key);
        if (input) processor.produce(rows.inserted, input, true, key);
        reported.add(key);
      }
    },
    flush(rows) {
      for (const [key, input] of latest)
        if (!reported.has(key)) processor.produce(rows.inserted, input, true, key);
      reported.clear();
    },
    persist(archive) {
      archive.map(latest);
      reported = archive.value(reported);
    },
  };
}

function lastGroupedEvents(processor: Processor): Collector {
  const places = { inserted: new Map<unknown, number>(), removed: new Map<unknown, number>() };
  const keep = (inputs: Inputs, side: keyof Rows, rows: EplEvent[]): void => {
    for (const input of inputs) {
      const key = processor.keyOf(input);
      const end = rows.length;
      processor.produce(rows, input, side === 'inserted', key);
      if (rows.length === end) continue;
      const place = places[side].get(key);
      if (place === undefined) places[side].set(key, end);
      else rows[place] = rows.pop() as EplEvent;
    }
  };
  return {
    update(inserted, removed, rows) {
      processor.apply(inserted, removed);
      if (processor.plan.wantsRemoved) keep(removed, 'removed', rows.removed);
      keep(inserted, 'inserted', rows.inserted);
    },
    flush() {
      places.inserted.clear();
      places.removed.clear();
    },
    persist(archive) {
      archive.map(places.inserted);
      archive.map(places.removed);
    },
  };
}

/** The rows of one update, from all levels. */
export function processAll(processors: Processor[], inserted: Inputs, removed: Inputs): Rows {
  const rows = noRows();
  for (const processor of processors) processor.process(inserted, removed, rows);
  return rows;
}
