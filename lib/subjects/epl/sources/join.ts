import type { Frame } from '../expressions/scope';
import type { Host, Running, Update } from '../runtime/contracts';
import type { Events } from '../windows/window';
import type { Step } from './join-plan';
import type { LookBack } from './look-back';
import { type Buckets, EventIndex } from './event-index';
import type { Frames, Route } from './join-route';
import type { EplEvent } from '../types';
import { Gathering, NONE } from '../values/lists';
import type { CompiledStream, OpenStream } from './stream';
import type { Archive } from '../state/archive';
import { type UpdateOne, withOne } from '../values/updates';

export interface CompiledJoin {
  streams: CompiledStream[];
  routes: Route[];
  /** Gives those rows that pass `where`. */
  passing: ((rows: Frames) => Frames) | undefined;
  lookBack: LookBack;
  /** Whether the statement has any use for the rows that leave. */
  reportsLeaving: boolean;
  /** Whether no event can reach two of its streams, so that it need not wait for the others. */
  isDisjoint(): boolean;
}

/** One stream in a running join. */
interface Side {
  slot: number;
  /** Whether its events make rows, and do not only wait to be found. */
  drives: boolean;
  /** A stream with no window is forgotten after each event. */
  fleeting: boolean;
  /** Of its own events, with their names. */
  indexes: EventIndex[];
  names: string[];
  route: Route;
  /** One for each step of the route. */
  consulted: Buckets[];
  inserted: Gathering<EplEvent>;
  removed: Gathering<EplEvent>;
}

/** A row is found from both ends when several of its events change together. */
function withoutRepeats(rows: Frames): Frames {
  const numbers = new Map<unknown, number>();
  const numberOf = (event: unknown): number =>
    numbers.get(event) ?? numbers.set(event, numbers.size).size - 1;
  const seen = new Set<string>();
  return rows.filter((row) => {
    const key = row.map(numberOf).join();
    return !seen.has(key) && seen.add(key);
  });
}

export class Join implements Running<Frame> {
  private readonly sides: Side[];
  private readonly inputs: OpenStream[];
  private readonly maxRows: number;
  private due = false;

  constructor(
    private readonly join: CompiledJoin,
    private readonly host: Host,
    private readonly output: Update<Frame>,
  ) {
    this.maxRows = host.maxRows;
    const oneWay = join.streams.some((stream) => stream.tree.unidirectional);
    this.sides = join.streams.map((stream, slot) => ({
      slot,
      drives: !oneWay || stream.tree.unidirectional,
      fleeting: !stream.removes,
      indexes: [],
      names: [],
      route: join.routes[slot] as Route,
      consulted: [],
      inserted: new Gathering(),
      removed: new Gathering(),
    }));
    for (const side of this.sides)
      if (side.drives) side.consulted = side.route.steps.map((step) => this.indexFor(step));
    this.inputs = this.sides.map((side) => {
      const lists: Update<EplEvent> = (inserted, removed) => this.collect(side, inserted, removed);
      const one: UpdateOne<EplEvent> = (entering, leaving) => this.updateOne(side, entering, leaving);
      return join.lookBack.open(side.slot, host, join.isDisjoint() ? withOne(lists, one) : lists);
    });
    for (const { slot, indexes } of this.sides) {
      const present = join.streams[slot]?.named ? [...(this.inputs[slot] as OpenStream).contents()] : NONE;
      for (const index of indexes) index.update(present, NONE);
    }
  }

  contents(): readonly Frame[] {
    return this.rowsOf('all');
  }

  cancel(): void {
    this.due = false;
    for (const input of this.inputs) input.cancel();
  }

  persist(archive: Archive): void {
    for (const input of this.inputs) input.persist(archive);
    for (const { indexes } of this.sides) for (const index of indexes) index.persist(archive);
  }

  private indexFor({ slot, lookup }: Step): Buckets {
    const table = this.join.streams[slot]?.table;
    if (table) return table(this.host, lookup);
    const index = new EventIndex(lookup.columns);
    // Among unidirectional streams, none finds another's events.
    if (this.join.streams[slot]?.tree.unidirectional) return index;
    const { indexes, names } = this.sides[slot] as Side;
    const name = JSON.stringify(lookup.columns);
    if (!names.includes(name)) indexes[names.push(name) - 1] = index;
    return indexes[names.indexOf(name)] as EventIndex;
  }

  private updateOne(side: Side, entering: EplEvent, leaving: EplEvent | undefined): void {
    const { indexes, drives } = side;
    let left: Frames = NONE;
    try {
      if (leaving !== undefined && drives && this.join.reportsLeaving)
        left = this.follow(side, [leaving], NONE, true);
    } finally {
      if (!side.fleeting)
        for (let index = 0; index < indexes.length; index++)
          (indexes[index] as EventIndex).updateOne(entering, leaving);
    }
    const entered = drives ? this.follow(side, [entering], NONE, true) : NONE;
    if (entered.length > 0 || left.length > 0) this.output(entered, left);
  }

  private follow({ route, consulted }: Side, events: Events, rows: Frames, testsWhere: boolean): Frames {
    return route.follower(testsWhere)(events, consulted, rows, this.maxRows);
  }

  private collect(side: Side, inserted: Events, removed: Events): void {
    side.inserted.add(inserted);
    side.removed.add(removed);
    if (this.due) return;
    this.due = true;
    this.host.afterBatch(this.flush);
  }

  private readonly flush = (): void => {
    if (!this.due) return;
    this.due = false;
    const { sides, join } = this;
    let left: Frames = NONE;
    let entered: Frames;
    try {
      try {
        if (join.reportsLeaving) left = this.rowsOf('removed');
      } finally {
        for (const side of sides) change(side, side.inserted.items, side.removed.take());
      }
      entered = this.rowsOf('inserted');
    } finally {
      for (const side of sides) {
        const inserted = side.inserted.take();
        if (side.fleeting) change(side, NONE, inserted);
      }
    }
    if (join.lookBack.marks && left.length > 0) {
      left = left.map((row) => [...row, true]);
      left = join.passing?.(left) ?? left;
    }
    if (entered.length > 0 || left.length > 0) this.output(entered, left);
  };

  /** If `where` may use `prev`, the rows that are removed have yet to be marked, and then tested. */
  private rowsOf(which: 'inserted' | 'removed' | 'all'): Frames {
    let rows: Frames = NONE;
    let starts = 0;
    for (const side of this.sides) {
      if (!side.drives) continue;
      const events =
        which === 'inserted'
          ? side.inserted.items
          : which === 'removed'
            ? side.removed.items
            : (side.indexes[0]?.all() ?? NONE);
      if (events.length === 0) continue;
      starts++;
      const testsWhere = which !== 'removed' || !this.join.lookBack.marks;
      rows = this.follow(side, events, rows, testsWhere);
    }
    return starts > 1 ? withoutRepeats(rows) : rows;
  }
}

function change({ indexes }: Side, inserted: Events, removed: Events): void {
  if (inserted.length > 0 || removed.length > 0) for (const index of indexes) index.update(inserted, removed);
}
