import { TooManyRows } from '../errors';
import type { Frame } from '../expressions/scope';
import type { Host, Running, Update } from '../runtime/contracts';
import { type Events, joined, NONE } from '../windows/window';
import type { Step } from './join-plan';
import type { LookBack } from './look-back';
import { EventIndex } from './lookup';
import type { CompiledStream, OpenStream } from './stream';
import type { Archive } from '../state/archive';

export interface CompiledJoin {
  streams: CompiledStream[];
  plans: Step[][];
  where: ((frame: Frame) => boolean) | undefined;
  lookBack: LookBack;
  /** Whether the statement has any use for the rows that leave. */
  reportsLeaving: boolean;
}

/** One stream in a running join. */
interface Side {
  slot: number;
  /** Whether its events make rows, and do not only wait to be found. */
  drives: boolean;
  /** A stream with no window is forgotten after each event. */
  fleeting: boolean;
  indexes: Map<string, EventIndex>;
  route: (Step & { index: EventIndex })[];
  inserted: Events;
  removed: Events;
}

/** A row is found from both ends when several of its events change together. */
function withoutRepeats(rows: Frame[]): Frame[] {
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
  private due = false;

  constructor(
    private readonly join: CompiledJoin,
    private readonly host: Host,
    private readonly output: Update<Frame>,
  ) {
    const oneWay = join.streams.some((stream) => stream.tree.unidirectional);
    this.sides = join.streams.map((stream, slot) => ({
      slot,
      drives: !oneWay || stream.tree.unidirectional,
      fleeting: !stream.removes,
      indexes: new Map(),
      route: [],
      inserted: NONE,
      removed: NONE,
    }));
    for (const side of this.sides) {
      const steps = side.drives ? (join.plans[side.slot] as Step[]) : [];
      side.route = steps.map((step) => ({ ...step, index: this.indexFor(step) }));
    }
    this.inputs = this.sides.map((side) =>
      join.lookBack.open(side.slot, host, (inserted, removed) => this.collect(side, inserted, removed)),
    );
    for (const { slot, indexes } of this.sides) {
      const present = join.streams[slot]?.named ? [...(this.inputs[slot] as OpenStream).contents()] : NONE;
      for (const index of indexes.values()) index.update(present, NONE);
    }
  }

  contents(): Iterable<Frame> {
    return this.rowsOf((side) => side.indexes.values().next().value?.all() ?? NONE, this.join.where);
  }

  cancel(): void {
    this.due = false;
    for (const input of this.inputs) input.cancel();
  }

  persist(archive: Archive): void {
    for (const input of this.inputs) input.persist(archive);
    for (const { indexes } of this.sides) for (const index of indexes.values()) index.persist(archive);
  }

  private indexFor({ slot, lookup }: Step): EventIndex {
    const index = new EventIndex(lookup.columns);
    // Among unidirectional streams, none finds another's events.
    if (this.join.streams[slot]?.tree.unidirectional) return index;
    const { indexes } = this.sides[slot] as Side;
    const name = JSON.stringify(lookup.columns);
    if (!indexes.has(name)) indexes.set(name, index);
    return indexes.get(name) as EventIndex;
  }

  private collect(side: Side, inserted: Events, removed: Events): void {
    side.inserted = joined(side.inserted, inserted);
    side.removed = joined(side.removed, removed);
    if (this.due) return;
    this.due = true;
    this.host.afterBatch(this.flush);
  }

  private readonly flush = (): void => {
    if (!this.due) return;
    this.due = false;
    let left: Frame[];
    let entered: Frame[];
    try {
      try {
        left = this.join.reportsLeaving ? this.rowsOf((side) => side.removed) : [];
      } finally {
        for (const { indexes, inserted, removed } of this.sides) {
          for (const index of indexes.values()) index.update(inserted, removed);
        }
      }
      entered = this.rowsOf((side) => side.inserted, this.join.where);
    } finally {
      for (const side of this.sides) {
        if (side.fleeting) for (const index of side.indexes.values()) index.update(NONE, side.inserted);
        side.inserted = side.removed = NONE;
      }
    }
    const { leaving } = this.join.lookBack;
    if (leaving) for (const row of left) leaving.set(row, true);

    left = this.passing(left);
    if (entered.length > 0 || left.length > 0) this.output(entered, left);
  };

  private passing(rows: Frame[]): Frame[] {
    const { where } = this.join;
    return where ? rows.filter((row) => where(row)) : rows;
  }

  private rowsOf(eventsOf: (side: Side) => Events, where?: CompiledJoin['where']): Frame[] {
    const rows: Frame[] = [];
    const { maxRows } = this.host;
    let starts = 0;
    for (const side of this.sides) {
      const events = side.drives ? eventsOf(side) : NONE;
      if (events.length === 0) continue;
      starts++;
      const frame: Frame = this.sides.map(() => null);
      const found = (): void => {
        const row = frame.slice();
        if ((!where || where(row)) && rows.push(row) > maxRows) throw new TooManyRows();
      };
      for (const event of events) {
        frame[side.slot] = event;
        this.extend(side.route, 0, side.route.length, frame, found);
      }
    }
    return starts > 1 ? withoutRepeats(rows) : rows;
  }

  /** Calls `found` for each way to fill the frame by the steps from `from` up to `to`. */
  private extend(route: Side['route'], from: number, to: number, frame: Frame, found: () => void): void {
    if (from === to) return found();
    const { slot, index, lookup, optional, dependents } = route[from] as Side['route'][number];
    const next = from + 1 + dependents;
    let matched = false;
    const goOn = (): void => {
      matched = true;
      this.extend(route, next, to, frame, found);
    };
    for (const event of index.find(lookup, frame)) {
      frame[slot] = event;
      this.extend(route, from + 1, next, frame, goOn);
    }
    frame[slot] = null;
    if (optional && !matched) goOn();
  }
}
