// A variant has run away when it works this many times harder than the original, plus an allowance for short runs.
const RUNAWAY_FACTOR = 20;
const WORK_ALLOWANCE = 5000;

export const workLimitOf = (original: { work: number }): number =>
  original.work * RUNAWAY_FACTOR + WORK_ALLOWANCE;
