import { compareDoubles } from '../expressions/values';
import type { EplEvent, Value } from '../types';
import { type Ranked, rankOrder, SortedList } from '../values/sorted-list';
import { propertyReader } from '../values/records';

const ASCENDING = rankOrder<number, EplEvent | undefined>(compareDoubles, 'oldest first');

export const isPlainNumber = (value: Value): value is number =>
  typeof value === 'number' && !Number.isNaN(value);

/** Events in the order of a number that they hold, so that those in a range are found without a look at the others. */
export class Ranking {
  /** How many events hold something else, other than null. While there are any, it cannot be searched. */
  strangers = 0;
  private readonly entries = new SortedList<Ranked<number, EplEvent | undefined>>(ASCENDING);
  private arrivals = 0;
  private high = 0;

  private readonly read: (event: EplEvent) => Value;

  constructor(readonly property: string) {
    this.read = propertyReader(property);
  }

  add(event: EplEvent): void {
    const rank = this.read(event);
    if (isPlainNumber(rank)) this.entries.add({ rank, event, arrival: this.arrivals++ });
    else if (rank !== null) this.strangers++;
  }

  /** It has to be here. */
  remove(event: EplEvent): void {
    const { entries } = this;
    const rank = this.read(event);
    if (!isPlainNumber(rank)) return void (this.strangers -= Number(rank !== null));
    entries.seek({ rank, event, arrival: -1 });
    let entry = entries.next();
    while (entry && entry.event !== event) entry = entries.next();
    if (entry) entries.remove(entry);
  }

  /** Has `next` give the events from `low` to `high`, with both ends. */
  seek(low: number, high: number): this {
    this.entries.seek({ rank: low === 0 ? -0 : low, event: undefined, arrival: -1 });
    this.high = high;
    return this;
  }

  next(): EplEvent | undefined {
    const entry = this.entries.next();
    return entry !== undefined && entry.rank <= this.high ? entry.event : undefined;
  }
}
