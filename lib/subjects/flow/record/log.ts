import type { ScenarioLine, TraceEvent } from '../../../base/events/event';

/** A recording stops, and is saved, at the first of these. */
export interface Limits {
  events: number;
  bytes: number;
  milliseconds: number;
}

export type Line = Omit<ScenarioLine, 'line'>;

export type Entry =
  /** `played` is what a press of an inject node sent, in case a replay cannot work that out. */
  | { kind: 'input'; line: Line; played?: { nodeId: string; line: Line } }
  | { kind: 'output'; line: TraceEvent }
  /** How a request was answered. It is logged when it is asked, to keep the order, and filled in later. */
  | { kind: 'answer'; line: Line }
  /** What a logic node sent, in case a replay cannot work that out. */
  | { kind: 'spare'; line: Line; nodeId: string };

/** All that a recording has seen so far, with its size. */
export class Log {
  readonly entries: Entry[] = [];
  /** Inputs and outputs. */
  events = 0;
  private bytes = 0;
  private readonly origin = performance.now();
  private lastLull = { length: 0, time: 0 };
  readonly start = Date.now();

  constructor(private readonly limits: Limits) {}

  get now(): number {
    return Math.round(performance.now() - this.origin);
  }

  get exceeded(): 'events' | 'bytes' | undefined {
    if (this.events > this.limits.events) return 'events';
    return this.bytes > this.limits.bytes ? 'bytes' : undefined;
  }

  add(entry: Entry): void {
    this.entries.push(entry);
    if (entry.kind === 'input' || entry.kind === 'output') this.events++;
    this.weigh(entry.line);
  }

  /** Adds what must already be so when the messages now on their way set out. */
  addBeforeCause(line: Omit<Line, 'time'>): void {
    const { length, time } = this.lastLull;
    this.entries.splice(length, 0, { kind: 'input', line: { ...line, time } });
    this.weigh(line);
  }

  weigh(value: object): void {
    this.bytes += Buffer.byteLength(JSON.stringify(value)) + 1;
  }

  markLull(): void {
    this.lastLull = { length: this.entries.length, time: this.now };
  }

  /** Drops what followed the last lull, whose effects are not all here. Gives the time up to which the log is whole. */
  cut(): number {
    const [dropped] = this.entries.splice(this.lastLull.length);
    return dropped ? this.lastLull.time : this.now;
  }
}
