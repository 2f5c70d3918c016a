// On whose behalf confined code runs. That decides who is blamed for an attempt, and never whether it is denied.
import { AsyncLocalStorage } from 'node:async_hooks';

/** A node, or the loading of a package's file. */
export interface Owner {
  readonly isDenied: boolean;
  /** `attempt` follows "tried to", as "start a process" does. */
  deny(attempt: string): void;
  /** Told of each timer that is set on its behalf. `fire` runs it ahead of its time. */
  timerSet?(fire: () => void): void;
}

export const owners = new AsyncLocalStorage<Owner | undefined>();

/** Notes an attempt, and throws. */
export type Deny = (attempt: string) => never;

export class AccessDenied extends Error {
  readonly code = 'ERR_ACCESS_DENIED';

  constructor(attempt: string) {
    super(`a node in a test may not ${attempt}`);
  }
}

/** Whether an uncaught error is what became of a denial, and so no fault of the flow. */
export const followsDenial = (error: unknown): boolean =>
  error instanceof AccessDenied || owners.getStore()?.isDenied === true;

/** Runs a callback of the owner, unless that has been replaced. */
export function runAs(owner: Owner, callback: () => void): void {
  try {
    if (!owner.isDenied) owners.run(owner, callback);
  } catch (error) {
    if (!owner.isDenied) throw error;
  }
}
