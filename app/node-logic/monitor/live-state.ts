// What a live monitor knows, and how that is stored and read again, perhaps under edited rules.
import type { Json } from '../../../lib/base/input/json';
import { inTurns } from '../../../lib/base/time/pace';
import type { Specification, Views, Violation } from '../../../lib/spec';
import { Joiner, type Piece } from '../../../lib/spec/engine/pieces';
import { createMonitor, type FastMonitor } from '../../../lib/spec/engines';
import { editBetween, identitiesOf, namesOf, type Identity } from '../../../lib/spec/rules/identity';
import { partsInHeap } from '../../../lib/spec/state/footprint';
import type { Saved } from '../shared/keep';

export type Part = { rules: Identity[] } | { unreported: Violation } | Piece;

/** The clock has moved, and perhaps a legal event has come. `events` counts those so far, this one too. */
export type Change = { time: number; events: number; event?: Json; views?: Views };

const MEMORY = partsInHeap();
/** All the monitors of a Node-RED share one limit. */
const running = new Set<LiveState>();

function room(): number {
  let parts = MEMORY;
  for (const { monitor } of running) parts -= monitor.footprint;
  return parts;
}

export class LiveState {
  monitor: FastMonitor;
  /** Missed deadlines that no probe has sent yet. */
  unreported: Violation[] = [];
  /** Whether the last snapshot has some of those. */
  hasSavedUnreported = false;
  private readonly rules: Identity[];

  constructor(
    private readonly specification: Specification,
    private readonly warn: (warning: string) => void,
  ) {
    this.rules = identitiesOf(specification);
    this.monitor = this.create(0);
    running.add(this);
  }

  release(): void {
    running.delete(this);
  }

  describe(event?: Json, views?: Views): Change {
    const { time, events } = this.monitor;
    return { time, events, event, views };
  }

  *snapshot(): Generator<Part> {
    this.hasSavedUnreported = this.unreported.length > 0;
    yield { rules: this.rules };
    for (const unreported of this.unreported) yield { unreported };
    yield* this.monitor.pieces();
  }

  /** Says whether the state is now just what was saved. */
  async restore(saved: Saved<Part, Change> | undefined, now: number): Promise<boolean> {
    [this.monitor, this.unreported] = [this.create(now), []];
    if (!saved) return false;
    const joiner = new Joiner();
    let before: Identity[] = [];
    for await (const part of saved.parts) {
      if (Array.isArray(part)) joiner.add(part);
      else if ('rules' in part) before = part.rules;
      else this.unreported.push(part.unreported);
    }
    this.hasSavedUnreported = this.unreported.length > 0;
    const { added, fitsSnapshot } = editBetween(before, this.rules);
    if (fitsSnapshot) {
      await inTurns(this.monitor.restore(joiner.snapshot));
      const unseen = Object.fromEntries(added.map(({ key }) => [key, null]));
      for await (const change of saved.changes) this.replay(change, unseen);
    }
    if (added.length > 0) {
      const verb = added.length > 1 ? 'are new or edited, and start' : 'is new or edited, and starts';
      this.warn(`${namesOf(added)} ${verb} afresh${fitsSnapshot ? '; the other rules go on' : ''}`);
    }
    return added.length === 0;
  }

  /** Its violations were reported when it was new. `unseen` keeps it from the rules that start afresh. */
  private replay({ time, events, event, views }: Change, unseen: Views): void {
    const { monitor } = this;
    monitor.advance(time);
    if (event !== undefined) {
      monitor.events = events - 1;
      monitor.check(event, { ...views, ...unseen });
    }
    monitor.events = events;
  }

  private create(start: number): FastMonitor {
    return createMonitor(this.specification, { start, room, onWarning: this.warn });
  }
}
