// What the running probes have to tell the sidebar. A flood of violations costs it little time and no more memory.
import type { Refusal } from '../../../lib/probe/link';
import { explain } from './explain';
import type { Explanation, LiveNews, ProbeRow } from './protocol';

export const MOST_KEPT = 50;
/** A probe may add this many at once, and then one in each `REFILL_MS`. */
export const BURST = 10;
export const REFILL_MS = 1000;

/** A running probe's place on the board. */
export interface Listing {
  violation(refusal: Refusal): void;
  remove(): void;
}

export class Board {
  /** With how many of its latest violations came too fast to be kept. */
  private readonly probes = new Map<() => ProbeRow, number>();
  private kept: Explanation[] = [];
  private total = 0;
  private lastId = 0;

  constructor(private readonly now: () => number = Date.now) {}

  list(row: () => ProbeRow): Listing {
    let allowance = BURST;
    let countedAt = this.now();
    this.probes.set(row, 0);
    return {
      remove: () => void this.probes.delete(row),
      violation: (refusal) => {
        const heard = this.now();
        const skipped = this.probes.get(row) ?? 0;
        this.total += 1;
        // The system's clock may have been set back.
        allowance = Math.min(BURST, allowance + Math.max(0, heard - countedAt) / REFILL_MS);
        countedAt = heard;
        if (this.probes.has(row)) this.probes.set(row, allowance < 1 ? skipped + 1 : 0);
        if (allowance < 1) return;
        allowance -= 1;
        const { id, node, name } = row();
        // From the clock, so that an editor left open is not confused when Node-RED restarts.
        this.lastId = Math.max(this.lastId + 1, heard);
        this.keep({ ...explain(refusal), id: this.lastId, probe: { id, node, name }, heard, skipped });
      },
    };
  }

  /** `after` is the id of the last violation that the editor has. */
  news(after: number): LiveNews {
    return {
      probes: [...this.probes.keys()].map((row) => row()),
      total: this.total,
      kept: this.kept.map(({ id }) => id),
      added: this.kept.filter(({ id }) => id > after),
    };
  }

  clear(): void {
    [this.kept, this.total] = [[], 0];
    for (const row of this.probes.keys()) this.probes.set(row, 0);
  }

  /** The noisiest probe makes room, so that it cannot push out another's only violation. */
  private keep(explanation: Explanation): void {
    if (this.kept.push(explanation) <= MOST_KEPT) return;
    const counts = new Map<string, number>();
    for (const { probe } of this.kept) counts.set(probe.id, (counts.get(probe.id) ?? 0) + 1);
    const most = Math.max(...counts.values());
    this.kept.splice(
      this.kept.findIndex(({ probe }) => counts.get(probe.id) === most),
      1,
    );
  }
}

export const board = new Board();
