// Counts the work of OCL and SOIL, so that no loop, recursion or huge collection can hang the host.

/** More work than one command or message may take. */
export class OverBudget extends Error {}

const MAX_SIZE = 1_000_000;

// Evaluation is synchronous, so one meter serves every model in the process.
let left = Infinity;
let granted = Infinity;

export function spend(steps: number): void {
  left -= steps;
  if (left < 0) throw new OverBudget(`it takes more than the limit of ${granted} steps`);
}

/** Pays for a collection or a text before it is made. */
export function reserve(size: number, cost = size): void {
  if (size > MAX_SIZE) throw new OverBudget(`it makes a collection or text of more than ${MAX_SIZE} items`);
  spend(cost);
}

/** `spent` hears the steps that the work took, however it ended. */
export function withBudget<Result>(
  steps: number,
  work: () => Result,
  spent?: (steps: number) => void,
): Result {
  const outer = { left, granted };
  left = granted = steps;
  try {
    return work();
  } catch (error) {
    throw error instanceof RangeError ? new OverBudget('its calls or values are nested too deeply') : error;
  } finally {
    spent?.(steps - left);
    ({ left, granted } = outer);
  }
}
