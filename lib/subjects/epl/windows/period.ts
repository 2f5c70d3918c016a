/** A window's length of time. Months and years have no fixed length. */
export interface Period {
  after(time: number): number;
  /** The first end of a period after `time`, where periods follow each other through `reference`. */
  nextEnd(time: number, reference: number): number;
}

export function fixedPeriod(length: number): Period {
  return {
    after: (time) => time + length,
    nextEnd: (time, reference) => reference + (Math.floor((time - reference) / length) + 1) * length,
  };
}

export function calendarPeriod(shift: (time: number, direction: 1 | -1) => number): Period {
  return {
    after: (time) => shift(time, 1),
    nextEnd(time, reference) {
      let end = reference;
      while (end > time) end = shift(end, -1);
      while (end <= time) end = shift(end, 1);
      return end;
    },
  };
}
