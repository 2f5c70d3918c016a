import type { EngineOptions } from '../engine';
import type { EplEvent } from '../types';
import type { Deployed } from './instance';

/** Holds rows until every statement has seen an event. The listener then hears from each statement once. */
export class Outbox {
  /** Called before each delivery, also of nothing. */
  onStep: (() => void) | undefined = undefined;
  private readonly waiting: Deployed[] = [];

  constructor(private readonly options: EngineOptions) {}

  add(statement: Deployed, inserted: readonly EplEvent[], removed: readonly EplEvent[]): void {
    if (inserted.length === 0 && removed.length === 0) return;
    if (statement.inserted === undefined) {
      statement.inserted = inserted;
      statement.removed = removed;
      statement.merged = false;
      this.waiting.push(statement);
      return;
    }
    if (!statement.merged) {
      statement.inserted = statement.inserted.slice();
      statement.removed = statement.removed.slice();
      statement.merged = true;
    }
    for (const row of inserted) (statement.inserted as EplEvent[]).push(row);
    for (const row of removed) (statement.removed as EplEvent[]).push(row);
  }

  deliver(): void {
    this.onStep?.();
    const { waiting } = this;
    if (waiting.length > 1) waiting.reverse();
    while (waiting.length > 0) {
      const statement = waiting.pop() as Deployed;
      const { inserted = [], removed } = statement;
      statement.inserted = undefined;
      this.options.onRows(statement.info, inserted, removed);
    }
  }
}
