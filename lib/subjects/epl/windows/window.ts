import type { Alarm, Host, Running, Update } from '../runtime/contracts';
import type { EplEvent } from '../types';
import { persistTimer } from '../runtime/persist-timer';
import type { Archive } from '../state/archive';

export type Events = readonly EplEvent[];

export type WindowHost = Pick<Host, 'now' | 'schedule' | 'takeTurn' | 'retain'>;

/** The events that `prev` counts through: the newest first, or in the order of a sorted window. */
export interface History {
  readonly size: number;
  at(index: number): EplEvent | undefined;
  /** Where `prev` starts counting for this event, if not at the first. Negative if the event is not there. */
  positionOf?(event: EplEvent): number;
}

/** A view at work. Events are taken out of it from outside only in a named window, or beside another window. */
export interface OpenView extends Running<EplEvent> {
  update(inserted: Events, removed: Events): void;
  /** A quicker way to insert one event. */
  insertOne?(event: EplEvent): void;
  /** Quicker still, where an event always enters and pushes out at most one. It gives that, and the caller tells of both. */
  swap?: ((event: EplEvent) => EplEvent | undefined) | undefined;
  history?(): History | undefined;
  /** For a batch window, the events that it has released and will take back. */
  lastBatch?(): Events;
  /** Whether a new one would behave the same from here on. */
  idle?(): boolean;
}

export type OpenWindow = (host: WindowHost, output: Update<EplEvent>) => OpenView;

/** What all windows share: one timer, and the count of what they keep. */
export abstract class Window implements OpenView {
  private counted = 0;
  private turn: number;

  private timer: Alarm | undefined = undefined;
  private readonly ring = (): void => {
    this.timer = undefined;
    this.wake();
  };

  constructor(
    protected readonly host: WindowHost,
    private readonly output: Update<EplEvent>,
  ) {
    this.turn = host.takeTurn();
  }

  abstract update(inserted: Events, removed: Events): void;
  abstract contents(): readonly EplEvent[];
  protected abstract kept(): number;

  cancel(): void {
    this.clearTimer();
    this.host.retain(-this.counted);
    this.counted = 0;
  }

  persist(archive: Archive): void {
    this.counted = archive.value(this.counted);
    this.turn = archive.value(this.turn);
    this.timer = persistTimer(archive, this.host, this.timer, this.ring);
  }

  /** Runs when the timer is due. */
  protected wake(): void {
    this.clearTimer();
  }

  protected get waiting(): boolean {
    return this.timer !== undefined;
  }

  protected wakeAt(time: number): void {
    this.timer?.cancel();
    this.timer = this.host.schedule(time, this.ring, this.turn);
  }

  protected clearTimer(): void {
    this.timer?.cancel();
    this.timer = undefined;
  }

  protected account(): void {
    const change = this.kept() - this.counted;
    if (change === 0) return;
    this.counted += change;
    this.host.retain(change);
  }

  protected post(inserted: Events, removed: Events): void {
    this.account();
    this.output(inserted, removed);
  }

  protected countOne(): void {
    this.counted += 1;
    this.host.retain(1);
  }

  protected postIfAny(inserted: Events, removed: Events): void {
    if (inserted.length > 0 || removed.length > 0) this.post(inserted, removed);
  }
}

export function joined<Item>(first: readonly Item[], second: readonly Item[]): readonly Item[] {
  if (first.length === 0) return second;
  return second.length === 0 ? first : first.concat(second);
}
