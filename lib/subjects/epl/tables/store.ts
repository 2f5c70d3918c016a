// A table's rows in one partition. Nobody is told of a change: readers look when they have an event of their own.
import { type Accumulator, createAccumulators, dropAccumulators } from '../aggregates';
import { EvaluationError } from '../errors';
import type { Frame } from '../expressions/scope';
import { direct } from '../expressions/inline';
import { shown } from '../expressions/values';
import type { Handle, Host } from '../runtime/contracts';
import { EventIndex } from '../sources/event-index';
import type { Lookup } from '../sources/lookup';
import type { Holder } from '../sources/named-window-store';
import type { Archive } from '../state/archive';
import type { EplEvent, Value } from '../types';

import { NONE } from '../values/lists';
import type { Events } from '../windows/window';
import type { TableShape } from './contracts';
import { wasReset } from './resets';
import { UniqueKeys } from '../sources/unique-keys';
import { KeyMap } from '../values/key-map';

export interface Row {
  /** Its keys and plain columns. Indexes hold this. */
  plain: EplEvent;
  totals: Accumulator[];
  /** With the aggregates' values, until they change. */
  whole: EplEvent | undefined;
}

export class TableStore implements Holder {
  /** That of the `create table` statement. */
  host!: Host;
  readonly unique = new UniqueKeys();
  private readonly rows = new KeyMap<unknown, Row>();
  private readonly indexes = new Map<string, EventIndex>();
  private lastKey: unknown = undefined;
  private lastRow: Row | undefined = undefined;

  constructor(private readonly shape: TableShape) {}

  get(key: unknown): Row | undefined {
    // A statement asks for one row again and again, for each of its aggregates.
    if (key !== this.lastKey || this.lastRow === undefined)
      this.lastRow = this.rows.get((this.lastKey = key));
    return this.lastRow;
  }

  /** A row with nothing but these values of its primary key. */
  begin(keys: readonly Value[]): Row {
    const row = Object.fromEntries(this.shape.keys.map((name, index) => [name, keys[index] ?? null]));
    return this.add(this.shape.rowOf(row, undefined), this.freshTotals());
  }

  eventOf(row: Row): EplEvent {
    return row.totals.length === 0 ? row.plain : (row.whole ??= this.shape.rowOf(row.plain, row.totals));
  }

  keys(): Value[][] {
    return [...this.rows.values()].map(({ plain }) => this.keysOf(plain));
  }

  contents(): EplEvent[] {
    return [...this.rows.values()].map((row) => this.eventOf(row));
  }

  read(): Handle {
    return { cancel() {} };
  }

  /** Nothing changes if two rows would then have one key. An updated row keeps the aggregates that are not reset. */
  change(inserted: Events, removed: Events): void {
    const { keyOf } = this.shape;
    this.unique.check(inserted, removed);
    if (
      inserted.length === 1 &&
      removed.length === 1 &&
      this.replace(inserted[0] as EplEvent, removed[0] as EplEvent)
    )
      return;
    const leaving = removed.flatMap((event) => this.get(keyOf(event)) ?? []);
    this.refuseRepeats(inserted, new Set(leaving));
    for (const row of leaving) this.remove(row);
    const heirs = new Map(leaving.map((row) => [keyOf(row.plain), row]));
    for (const [place, event] of inserted.entries()) {
      // A row whose key was changed is known by its place.
      const moved = inserted.length === leaving.length ? leaving[place] : undefined;
      const before = moved ?? heirs.get(keyOf(event));
      this.add(this.withoutAggregates(event), this.totalsAfter(before, event));
      if (before) before.totals = [];
    }
    for (const { totals } of leaving) dropAccumulators(totals, this.host);
  }

  finder(lookup: Lookup): (frame: Frame) => Events {
    const { columns } = lookup;
    if (columns.some(({ property }) => this.shape.columns.some(({ name }) => name === property))) {
      return (frame) => {
        const index = new EventIndex(columns);
        index.update(this.contents(), NONE);
        return index.find(lookup, frame);
      };
    }
    if (columns.length === 0) return (frame) => lookup.narrow(this.contents(), frame);
    const { keys, keyOf } = this.shape;
    if (
      columns.length === keys.length &&
      columns.every(({ property, loose }) => !loose && keys.includes(property))
    ) {
      const readKey = direct(lookup.key);
      return (frame) => {
        const row = this.get(readKey(frame));
        return row ? lookup.narrow([this.eventOf(row)], frame) : NONE;
      };
    }
    const name = JSON.stringify(columns);
    const index = this.indexes.get(name) ?? new EventIndex(columns);
    if (!this.indexes.has(name)) index.update(this.plainRows(), NONE);
    this.indexes.set(name, index);
    const whole = (plain: EplEvent): EplEvent => this.eventOf(this.get(keyOf(plain)) as Row);
    const narrow: Lookup['narrow'] = (found, frame) => lookup.narrow(Array.from(found, whole), frame);
    const ofWholeRows = { ...lookup, narrow };
    return (frame) => index.find(ofWholeRows, frame);
  }

  persist(archive: Archive): void {
    archive.map(this.rows, (row = { plain: {}, totals: this.freshTotals(), whole: undefined }) => {
      row.plain = archive.value(row.plain);
      for (const total of row.totals) total.persist(archive);
      return row;
    });
    if (!archive.loading) return;
    this.lastRow = undefined;
    for (const index of this.indexes.values()) index.restore(archive, this.plainRows());
    this.unique.replace(this.plainRows());
  }

  private plainRows(): EplEvent[] {
    return [...this.rows.values()].map(({ plain }) => plain);
  }

  private keysOf(event: EplEvent): Value[] {
    return this.shape.keys.map((name) => event[name] ?? null);
  }

  /** The commonest change: one row is updated, and keeps its key. Says whether it was that. */
  private replace(after: EplEvent, before: EplEvent): boolean {
    const key = this.shape.keyOf(before);
    const row = key === this.shape.keyOf(after) ? this.get(key) : undefined;
    if (!row) return false;
    const old = row.plain;
    row.plain = this.withoutAggregates(after);
    row.whole = undefined;
    if (row.totals.length > 0) row.totals = this.totalsAfter(row, after);
    this.tell([row.plain], [old]);
    return true;
  }

  private withoutAggregates(event: EplEvent): EplEvent {
    return this.shape.columns.length === 0 ? event : this.shape.rowOf(event, undefined);
  }

  private freshTotals(columns = this.shape.columns): Accumulator[] {
    return createAccumulators(
      columns.map(({ aggregate }) => aggregate),
      this.host,
    );
  }

  private totalsAfter(before: Row | undefined, event: EplEvent): Accumulator[] {
    return this.shape.columns.flatMap((column, index) => {
      const total = before?.totals[index];
      if (total && !wasReset(event, column.name)) return total;
      if (total) dropAccumulators([total], this.host);
      return this.freshTotals([column]);
    });
  }

  private refuseRepeats(inserted: Events, leaving: Set<Row>): void {
    const seen = new Set<unknown>();
    for (const event of inserted) {
      const [key, keys] = [this.shape.keyOf(event), this.keysOf(event)];
      const other = this.get(key);
      if (seen.has(key) || (other && !leaving.has(other))) {
        const which = keys.length > 0 ? ` with the key ${keys.map(shown).join(', ')}` : '';
        throw new EvaluationError(`the table ${this.shape.type.name} already has a row${which}; use merge`);
      }
      seen.add(key);
    }
  }

  private add(plain: EplEvent, totals: Accumulator[]): Row {
    const row = { plain, totals, whole: undefined };
    this.lastRow = undefined;
    this.rows.set(this.shape.keyOf(plain), row);
    this.tell([plain], NONE);
    return row;
  }

  private remove({ plain }: Row): void {
    this.lastRow = undefined;
    if (this.rows.delete(this.shape.keyOf(plain))) this.tell(NONE, [plain]);
  }

  private tell(inserted: Events, removed: Events): void {
    if (this.indexes.size > 0) for (const index of this.indexes.values()) index.update(inserted, removed);
    this.unique.update(inserted, removed);
    this.host.retain(inserted.length - removed.length);
  }
}
