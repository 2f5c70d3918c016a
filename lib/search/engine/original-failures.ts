// What the original did wrong on the search's tries, and is itself to blame for.
import { allStepsOf, type Script } from '../inputs/script';
import type { OriginalFailure, Trial } from './trial-runner';

export type FoundFailure = OriginalFailure & { script: Script };

const MOST_REPORTED = 10;
const SOUNDS_MISFED = /\b(Type|Syntax)Error\b|\bpars(e|ing)\b|\bJSON\b|\binvalid\b/i;

/** Whether the shape of the search's own input may be the cause, or the source itself refused that input. */
function mayBeMisfed({ element, reason }: OriginalFailure, script: Script): boolean {
  const made = allStepsOf(script).flatMap(({ kind }) =>
    kind && kind.input.slots?.length !== 0 ? kind.input : [],
  );
  if (element === undefined || made.length === 0) return false;
  return (
    SOUNDS_MISFED.test(reason) ||
    made.some(({ kind = 'event', fires }) => kind === 'event' && fires?.includes(element))
  );
}

export class OriginalFailures {
  /** The keys of those that are no find, as the user's own scenarios have them. */
  readonly excused = new Set<string>();
  private readonly found = new Map<string, FoundFailure>();
  /** The parts that have wanted input of another shape, which the search may have guessed wrongly. */
  private readonly misfed = new Set<string | undefined>();

  /** Each with the shortest script that showed it. */
  get all(): FoundFailure[] {
    return [...this.found.values()]
      .filter(({ element }) => !this.misfed.has(element))
      .slice(0, MOST_REPORTED);
  }

  learn({ script, originalFailures, clues }: Trial): void {
    for (const { element, need } of originalFailures.length > 0 ? clues : [])
      if (need.kind !== 'comparison') this.misfed.add(element);
    for (const failure of originalFailures) {
      const isShorter = script.steps.length < (this.found.get(failure.key)?.script.steps.length ?? Infinity);
      if (isShorter && !this.excused.has(failure.key) && !mayBeMisfed(failure, script))
        this.found.set(failure.key, { ...failure, script });
    }
  }
}
