// What a scenario's settings say is to run, and to be traced.
import { scenarioLabel } from '../../../base/events/scenario';
import { InputError } from '../../../base/input/input-error';
import type { SubjectRun } from '../../../kernel/subject';
import type { FocusedPart, Focuses } from '../dependencies/focus';
import type { FlowPlan } from '../plan';
import { findNode } from './inputs';

export interface RunScope {
  /** Absent: the whole flow runs. */
  part?: FocusedPart;
  /** Whether a mutant's edit had a say in the part. */
  isWider?: boolean;
  /** The ids of the debug nodes that are traced. Absent: they all are. */
  debug?: Set<string>;
}

export function scopeOf(
  { scenario, settings, mutant }: SubjectRun,
  plan: FlowPlan,
  focuses: () => Focuses,
): RunScope {
  // A debug node may be deleted without failing the tests that were approved with it.
  const mayBeGone = scenario?.approval?.errorKeys !== undefined;
  const debugIds = (channel: string): string[] => {
    const ids = plan.channels.candidates(channel).flatMap(({ id, type }) => (type === 'debug' ? id : []));
    if (ids.length > 0 || mayBeGone) return ids;
    throw new InputError(`debug: the flow has no debug node with the name or id "${channel}"`);
  };
  try {
    const entries = settings.focus?.map((channel) => findNode(channel, plan, 'focus: '));
    return {
      ...(entries && focuses().partFor(entries, mutant)),
      debug: settings.debug && new Set(settings.debug.flatMap(debugIds)),
    };
  } catch (error) {
    if (!(error instanceof InputError) || !scenario) throw error;
    throw new InputError(error.reason, { file: scenarioLabel(scenario), line: 1, column: 1 });
  }
}
