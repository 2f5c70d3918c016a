import type { Scenario } from '../../base/events/event';

// A run has run away when it works this many times harder than the original, plus an allowance for short runs.
const RUNAWAY_FACTOR = 20;
const WORK_ALLOWANCE = 5000;

/** Never under the limit that the scenario's approval sets, so that a test stops whatever a campaign does. */
export const workLimitOf = ({ work, scenario }: { work: number; scenario: Scenario }): number =>
  Math.max(work, scenario.approval?.work ?? 0) * RUNAWAY_FACTOR + WORK_ALLOWANCE;
