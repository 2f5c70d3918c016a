/** The two clocks differ by less than this from rounding alone. */
const LEAST_STEP_MS = 500;

/** A clock's time, beside that of the system's clock at the same moment. */
export interface ClockReading {
  time: number;
  wall: number;
  /** `performance.now()`, and the process that it holds for. */
  uptime: number;
  process: string;
}

export interface Clock {
  /** Whole milliseconds. Durations are measured on this. */
  now(): number;
  /** How far the system's clock is ahead of `now`. Add it to a time that people see. */
  offset(): number;
}

/** For a headless run, where `Date` is virtual. */
export const systemClock: Clock = { now: () => Date.now(), offset: () => 0 };

const thisProcess = `${process.pid} ${performance.timeOrigin}`;

/** `Date.now()` drops the part of a millisecond. `timeOrigin` has it, unless the clock was set since. */
function systemOrigin(): number {
  const rounded = Date.now() - performance.now();
  const dropped = performance.timeOrigin - rounded;
  return dropped > 0 && dropped < 1.1 ? performance.timeOrigin : rounded;
}

/** Starts at the system's time, and then goes on evenly, however that is set. */
export class SteadyClock implements Clock {
  private origin = systemOrigin();
  private stepped = 0;

  now(): number {
    return Math.floor(this.origin + performance.now());
  }

  offset(): number {
    const offset = Date.now() - this.now();
    if (Math.abs(offset - this.stepped) >= LEAST_STEP_MS) this.stepped = offset;
    return this.stepped;
  }

  read(): ClockReading {
    const uptime = performance.now();
    return { time: this.origin + uptime, wall: Date.now(), uptime, process: thisProcess };
  }

  /** Goes on from an earlier clock. Only the system's clock can tell how long no process ran. */
  resume({ time, wall, uptime, process }: ClockReading): void {
    const now = performance.now();
    const passed = process === thisProcess ? now - uptime : Math.max(0, Date.now() - wall);
    this.origin = time + passed - now;
  }
}
