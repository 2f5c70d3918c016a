import type { Position } from '../../base/text/position';

/** A data expression has no value. Thrown on ordinary paths, so it is no Error and captures no stack. */
export class NoValue {
  constructor(
    readonly cause: 'unbound' | 'type' | 'range',
    readonly text: string,
    public at?: Position,
  ) {}
}

/** Judging one event took more work than the limit allows. */
export class LimitReached extends Error {}

/** Runs `attempt`, and gives back the NoValue that it throws, if any. */
export function orNoValue<T>(attempt: () => T): T | NoValue {
  try {
    return attempt();
  } catch (thrown) {
    if (thrown instanceof NoValue) return thrown;
    throw thrown;
  }
}

/** Which limit was reached, if that is what was thrown. Only a specification's own depth can fill the stack. */
export function limitIn(thrown: unknown): string {
  if (thrown instanceof LimitReached) return thrown.message;
  if (thrown instanceof RangeError) return 'the specification or the event is nested too deeply';
  throw thrown;
}
