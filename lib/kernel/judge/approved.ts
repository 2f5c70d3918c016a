import type { Scenario } from '../../base/events/event';
import { approvedTraceOf } from '../../base/events/scenario-files';
import type { RunRequest } from '.';
import { workLimitOf } from './work-limit';

/** What a scenario's approval holds the original to. A campaign holds mutants to no more than this. */
export function approvedOracles(
  scenario: Scenario,
): Pick<RunRequest, 'expectedTrace' | 'knownErrors' | 'workLimit'> {
  const { errorKeys, work } = scenario.approval ?? {};
  return {
    expectedTrace: approvedTraceOf(scenario),
    knownErrors: errorKeys,
    workLimit: work === undefined ? undefined : workLimitOf({ work, scenario }),
  };
}
