// Notes which checks have read which parts of the state, so that a change stirs only those.

import { spend } from '../ocl/budget';

/** In steps: a listing takes memory, and has to be taken back. */
const LISTING_COST = 10;

export interface Reader {
  /** The sets that it is listed in. */
  sources: Set<Reader>[];
}

export interface ReadTracked {
  /** By the part that was read, such as an attribute. */
  readers: Map<object, Set<Reader>> | undefined;
}

export class Readers {
  /** Those that have to run again. */
  readonly stale = new Set<Reader>();
  private current?: Reader;

  /** Runs `work`, and makes what it reads all that `reader` depends on. */
  record<Result>(reader: Reader, work: () => Result): Result {
    this.release(reader);
    this.current = reader;
    try {
      return work();
    } finally {
      this.current = undefined;
    }
  }

  release(reader: Reader): void {
    for (const source of reader.sources) source.delete(reader);
    reader.sources = [];
  }

  read(holder: ReadTracked, part: object): void {
    const reader = this.current;
    if (!reader) return;
    holder.readers ??= new Map();
    let listed = holder.readers.get(part);
    if (!listed) holder.readers.set(part, (listed = new Set()));
    if (listed.has(reader)) return;
    spend(LISTING_COST);
    listed.add(reader);
    reader.sources.push(listed);
  }

  changed(holder: ReadTracked, part: object): void {
    const listed = holder.readers?.get(part);
    if (!listed) return;
    for (const reader of listed) this.stale.add(reader);
    // They list themselves again when they run, and until then another change need not visit them.
    listed.clear();
  }
}
