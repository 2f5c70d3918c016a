import type { EngineOptions } from '../engine';
import type { EplEvent } from '../types';
import type { Deployed } from './instance';

/** Holds rows until every statement has seen an event. The listener then hears from each statement once. */
export class Outbox {
  /** Called before each delivery, also of nothing. */
  onStep: (() => void) | undefined = undefined;
  private first: Deployed | undefined = undefined;
  private last: Deployed | undefined = undefined;
  private readonly onRows: EngineOptions['onRows'];

  constructor(options: EngineOptions) {
    this.onRows = options.onRows;
  }

  add(statement: Deployed, inserted: readonly EplEvent[], removed: readonly EplEvent[]): void {
    if (inserted.length === 0 && removed.length === 0) return;
    if (statement.inserted !== undefined) return merge(statement, inserted, removed);
    statement.inserted = inserted;
    statement.removed = removed;
    statement.merged = false;
    if (this.first === undefined) this.first = statement;
    else (this.last as Deployed).nextWaiting = statement;
    this.last = statement;
  }

  deliver(): void {
    this.onStep?.();
    for (let statement = this.first; statement !== undefined; statement = this.first) {
      const { inserted, removed } = statement;
      this.first = statement.nextWaiting;
      statement.inserted = statement.nextWaiting = undefined;
      this.onRows(statement.info, inserted as readonly EplEvent[], removed);
    }
  }
}

function merge(statement: Deployed, inserted: readonly EplEvent[], removed: readonly EplEvent[]): void {
  if (!statement.merged) {
    statement.inserted = statement.inserted?.slice();
    statement.removed = statement.removed.slice();
    statement.merged = true;
  }
  for (const row of inserted) (statement.inserted as EplEvent[]).push(row);
  for (const row of removed) (statement.removed as EplEvent[]).push(row);
}
