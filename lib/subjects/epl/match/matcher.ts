// One running `match_recognize`.
import type { Host, Update } from '../runtime/contracts';
import type { MatchRecognize } from '../syntax/pattern-tree';
import type { EplEvent } from '../types';
import { type Interval, WaitingRoom } from './interval';
import type { Measures } from './measures';
import { History, Partitions } from './partitions';
import { rank } from './ranking';
import { Outcome, Row, type Stepper } from './stepper';
import type { Trail } from './trail';
import type { Variable } from './variables';
import type { Archive } from '../state/archive';
import { NONE } from '../values/lists';

export interface MatchPlan extends Pick<MatchRecognize, 'allMatches' | 'skip'> {
  variables: Variable[];
  stepper: Stepper;
  measures: Measures;
  partitionOf(event: EplEvent): unknown;
  /** How far back each `prev` looks. */
  distances: number[];
  interval: Interval | undefined;
  /** Whether a window comes before it, so that rows can leave. */
  windowed: boolean;
}

/** A row in the window. `turn` numbers those that some variable took, and is -1 for the others. */
interface HeldRow {
  row: Row;
  turn: number;
}

export class Matcher {
  private readonly partitions: Partitions;
  private readonly history: History | undefined;
  private readonly room: WaitingRoom | undefined;
  private readonly held = new Map<EplEvent, HeldRow>();
  private readonly outcome = new Outcome();
  private serial = 0;
  private oldestTurn = 0;
  private nextTurn = 0;

  constructor(
    private readonly plan: MatchPlan,
    private readonly host: Host,
    private readonly output: Update<EplEvent>,
  ) {
    this.partitions = new Partitions(host);
    this.history = plan.distances.length > 0 ? new History(host, plan.distances) : undefined;
    this.room =
      plan.interval &&
      new WaitingRoom(host, plan.interval, plan.variables, plan.stepper, (due) => this.emit(this.best(due)));
  }

  readonly update: Update<EplEvent> = (inserted, removed) => {
    const { outcome, room } = this;
    if (removed.length > 0) this.forget(removed);
    if (outcome.matches.length > 0) outcome.matches = [];
    if (this.plan.interval?.orTerminated) outcome.terminations = [];
    for (let index = 0; index < inserted.length; index++) this.take(inserted[index] as EplEvent);
    if (outcome.matches.length === 0 && !outcome.terminations?.length) return;
    const found = this.best(outcome.matches);
    const due = room ? this.hold(found, room) : this.skip(found);
    if (due.length > 0) this.emit(due);
  };

  /** The matches among the rows that are in the window now. */
  contents(): EplEvent[] {
    const matches = this.replay(new Partitions({ retain: () => undefined }));
    const { skip, allMatches, measures } = this.plan;
    return rank(matches, skip, allMatches).map((match) => measures.rowOf(match));
  }

  cancel(): void {
    this.partitions.clear();
    this.history?.clear();
    this.room?.clear();
    this.held.clear();
  }

  persist(archive: Archive): void {
    this.partitions.persist(archive);
    this.history?.persist(archive);
    this.room?.persist(archive);
    archive.map(this.held);
    this.serial = archive.value(this.serial);
    this.oldestTurn = archive.value(this.oldestTurn);
    this.nextTurn = archive.value(this.nextTurn);
  }

  private take(event: EplEvent): void {
    const { plan, partitions, outcome } = this;
    const partition = plan.partitionOf(event);
    const earlier = this.history ? this.history.add(partition, event) : null;
    const row = new Row(event, this.serial++, this.room ? this.host.now() : 0, partition, earlier);
    const own = partitions.of(partition);
    partitions.replace(own, plan.stepper.step(own.oldest, row, outcome));
    if (plan.windowed)
      this.held.set(event, {
        row: { event, serial: row.serial, time: row.time, partition, earlier },
        turn: outcome.taken ? this.nextTurn++ : -1,
      });
  }

  private best(matches: Trail[]): Trail[] {
    return this.plan.allMatches ? matches : rank(matches, this.plan.skip, false);
  }

  private skip(matches: Trail[]): Trail[] {
    const { skip } = this.plan;
    if (skip === 'to current row') return matches;
    let done: Trail | undefined;
    for (const match of matches) {
      // With `all matches` there can be as many matches as trails, nearly all with the same effect.
      if (done && done.last === match.last && (skip === 'past last row' || done.first >= match.first))
        continue;
      const past = skip === 'past last row' ? match.last : match.first;
      this.partitions.keepOnly(match.partition, (trail) => trail.first > past);
      done = match;
    }
    return matches;
  }

  /** With an interval, the skip rule only chooses among matches: no trail is dropped. */
  private hold(matches: Trail[], room: WaitingRoom): Trail[] {
    const due = matches.filter((match) => !room.holds(match));
    const { terminations } = this.outcome;
    if (!terminations?.length) return due;
    for (const termination of terminations) room.terminate(termination, due);
    return this.best(due);
  }

  private emit(matches: Trail[]): void {
    this.output(matches.map(this.plan.measures.rowOf), NONE);
  }

  /** A row that leaves takes its trails along. One that leaves out of turn makes neighbours of other rows. */
  private forget(events: readonly EplEvent[]): void {
    const { collects } = this.plan.stepper;
    let inTurn = true;
    for (const event of events) {
      const held = this.held.get(event);
      this.held.delete(event);
      if (!held || held.turn < 0) continue;
      inTurn &&= held.turn === this.oldestTurn++;
      const { partition, serial } = held.row;
      if (!inTurn) continue;
      this.partitions.keepOnly(partition, (trail) =>
        collects ? trail.first > serial : !trail.frame.includes(event),
      );
    }
    if (inTurn) return;
    this.partitions.clear();
    this.oldestTurn = this.nextTurn = 0;
    for (const held of this.held.values()) if (held.turn >= 0) held.turn = this.nextTurn++;
    this.replay(this.partitions);
  }

  private replay(partitions: Partitions): Trail[] {
    const outcome = new Outcome();
    for (const { row } of this.held.values()) {
      const own = partitions.of(row.partition);
      partitions.replace(own, this.plan.stepper.step(own.oldest, row, outcome));
    }
    return outcome.matches;
  }
}
