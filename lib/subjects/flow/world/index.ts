import type { InputHints } from '../../../kernel/subject/hints';
import { withInputs, type World } from '../../../kernel/subject/world';
import type { MutationContext } from '../model/flow-map';
import type { FlowPlan } from '../plan';
import { describeInputs } from './inputs';
import { findObstacles } from './obstacles';
import { Roles } from './roles';
import { MessageTracer, type Reading } from './tracer';

const MAX_CONSTANTS = 1000;

export interface FlowWorld {
  world: World;
  /** About how many messages the flow's own timers cause in a millisecond. */
  pace: number;
}

/** What the text of a flow says about its inputs, found by following a message from each source. */
export function readWorld(
  plan: FlowPlan,
  context: MutationContext,
  known: Omit<Reading, 'roles'>,
): FlowWorld {
  const reading = { ...known, roles: new Roles(plan, context) };
  const { findings, memory, fanOut } = new MessageTracer(reading, new MessageTracer(reading));
  const { inputs, conditions } = describeInputs(findings, memory, plan);
  const ascending = (numbers: Set<number>): number[] => [...numbers].sort((one, other) => one - other);
  const world: World = {
    inputs,
    conditions,
    constants: [...findings.constants]
      .filter((value) => typeof value !== 'number' || Number.isFinite(value))
      .slice(0, MAX_CONSTANTS),
    durations: ascending(findings.durations),
    counts: ascending(findings.counts),
    wholes: [...findings.wholes.values()],
    moments: [...findings.moments.values()],
    restarts: memory.isWritten || findings.durations.size > 0 || findings.counts.size > 0,
    obstacles: { ...Object.fromEntries(findings.obstacles), ...findObstacles(reading.roles, inputs) },
  };
  const pace = [...findings.periods].reduce(
    (sum, [id, period]) => sum + (1 + (fanOut.get(id) ?? 0)) / period,
    0,
  );
  return { world, pace };
}

/** The events alone, which is what a generator writes. */
export function hintsIn(world: World): InputHints {
  const { inputs, conditions, constants, durations, counts, wholes } = withInputs(
    world,
    ({ kind }) => kind === 'event',
  );
  const events = inputs.map(({ channel, example }) => ({
    ...(channel !== undefined && { channel }),
    example,
  }));
  return { inputs: events, conditions, constants, durations, counts, wholes };
}
