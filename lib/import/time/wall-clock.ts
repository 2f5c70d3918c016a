import { DateTime, IANAZone } from 'luxon';

const DAY = 86_400_000;

/** Turns a recording's wall times into instants, in the order of its rows. */
export class WallClock {
  private readonly zone: IANAZone;
  private readonly offsets = new Map<number, number>();
  private previous = NaN;
  private direction = 1;
  private rowsShareTimes = false;

  constructor(timezone: string) {
    this.zone = IANAZone.create(timezone);
  }

  /** `wall` counts as if in UTC. Undefined if the clocks skipped that time. */
  instantOf(wall: number): number | undefined {
    const day = Math.floor(wall / DAY);
    const offset = this.offsetOn(day - 1);
    if (offset !== this.offsetOn(day + 2)) return this.nearChange(wall);
    return this.certain(wall - offset * 60_000);
  }

  /** Minutes ahead of UTC. */
  offsetAt(instant: number): number {
    const day = Math.floor(instant / DAY);
    const offset = this.offsetOn(day);
    return offset === this.offsetOn(day + 1) ? offset : this.zone.offset(instant);
  }

  // The hour that happens twice is told apart by the rows before it.
  private nearChange(wall: number): number | undefined {
    const asWritten = DateTime.fromMillis(wall, { zone: 'utc' });
    const local = asWritten.setZone(this.zone, { keepLocalTime: true });
    if (local.hour !== asWritten.hour || local.minute !== asWritten.minute) return undefined;
    const instants = local.getPossibleOffsets().map((possible) => possible.toMillis());
    if (instants.length === 1) return this.certain(local.toMillis());
    instants.sort((a, b) => (a - b) * this.direction);
    const follows = (instant: number): boolean =>
      instant === this.previous ? this.rowsShareTimes : !((instant - this.previous) * this.direction < 0);
    return (this.previous = instants.find(follows) ?? instants.at(-1) ?? NaN);
  }

  private certain(instant: number): number {
    if (instant === this.previous) this.rowsShareTimes = true;
    else this.direction = instant < this.previous ? -1 : 1;
    return (this.previous = instant);
  }

  // Asking the zone is slow, and offsets seldom change.
  private offsetOn(day: number): number {
    let offset = this.offsets.get(day);
    if (offset === undefined) this.offsets.set(day, (offset = this.zone.offset(day * DAY)));
    return offset;
  }
}
