// Applies requests to a state, each whole or not at all.
import type { Json, JsonObject } from '../../../base/input/json';
import { describeViolation, Refusal, RunError, type Violation } from '../faults';
import { OverBudget, withBudget } from '../ocl/budget';
import type { Change } from '../state/system-state';
import type { Interpreter } from './interpreter';
import { attributesAsJson, toJson } from './json';
import { perform, type Request } from './requests';

export type Accepted = {
  accepted: true;
  /** The object's name, class and attributes afterwards, if the request had one. */
  object?: string;
  class?: string;
  attributes?: JsonObject;
  result?: Json;
};

export interface Rejected {
  accepted: false;
  reason: string;
  /** Empty if the request could not be carried out at all. */
  violations: Violation[];
  cause: Error;
}

interface Listeners {
  spent?: (steps: number) => void;
  /** Gets an accepted request's changes. If it throws, they are undone. */
  keep?: (changes: Change[]) => void;
}

const MOST_NAMED = 10;

/** Rejects what breaks a contract, or brings a violation that the state did not have. The state is then as it was. */
export function applyRequest(
  interpreter: Interpreter,
  request: Request,
  steps: number,
  { spent, keep }: Listeners = {},
): Accepted | Rejected {
  const { system, checker } = interpreter;
  const mark = system.journal.length;
  const attempt = (): Accepted => {
    const { object, result = null } = perform(system, request);
    const violations = checker.settle();
    if (violations.length > 0) throw new Refusal(violations.slice(0, MOST_NAMED));
    const accepted: Accepted = {
      accepted: true,
      ...(object && {
        object: object.name,
        class: object.type.name,
        attributes: attributesAsJson(system, object),
      }),
      ...(result !== null && { result: toJson(result) }),
    };
    keep?.(system.journal.slice(mark));
    return accepted;
  };
  try {
    const accepted = withBudget(steps, attempt, spent);
    interpreter.commit();
    return accepted;
  } catch (error) {
    system.rollBack(mark);
    restore(interpreter, steps);
    if (!(error instanceof Refusal || error instanceof RunError || error instanceof OverBudget)) throw error;
    const violations = error instanceof Refusal ? error.violations : [];
    return {
      accepted: false,
      reason: violations.map(describeViolation).join('; ') || error.message,
      violations,
      cause: error,
    };
  }
}

/** Checks again what the undoing touched. What does not fit in the steps stays due for the next request. */
function restore({ checker }: Interpreter, steps: number): void {
  try {
    withBudget(steps, () => checker.settle());
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
  }
}
