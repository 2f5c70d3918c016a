import { type Archive, persistNothing, type Stateful } from '../state/archive';

/** A window's length of time. Months and years have no fixed length. */
export interface Period extends Stateful {
  after(time: number): number;
  /** The first end of a period after `time`, where periods follow each other through `reference`. */
  nextEnd(time: number, reference: number): number;
}

export class FixedPeriod implements Period {
  constructor(private length: number) {}

  after(time: number): number {
    return time + this.length;
  }

  nextEnd(time: number, reference: number): number {
    return reference + (Math.floor((time - reference) / this.length) + 1) * this.length;
  }

  /** It may have come from a variable. */
  persist(archive: Archive): void {
    this.length = archive.value(this.length);
  }
}

export function calendarPeriod(shift: (time: number, direction: 1 | -1) => number): Period {
  return {
    persist: persistNothing,
    after: (time) => shift(time, 1),
    nextEnd(time, reference) {
      let end = reference;
      while (end > time) end = shift(end, -1);
      while (end <= time) end = shift(end, 1);
      return end;
    },
  };
}
