// A context key is an input only if nothing in the flow can write it.
import type { Clue } from '../../../kernel/subject/clues';
import { contextInCode, contextInSettings, type ContextUse } from '../dependencies/focus/context-use';
import { nodeTypeOf } from '../node-types';
import type { FlowPlan } from '../plan';

const writesOfPlans = new WeakMap<FlowPlan, ContextUse[]>();

function writesIn(plan: FlowPlan): ContextUse[] {
  const writes =
    writesOfPlans.get(plan) ??
    plan.flow
      .flatMap((node) =>
        nodeTypeOf(node).code
          ? [...contextInCode(node, 'func'), ...contextInCode(node, 'initialize')]
          : contextInSettings(node, plan.runsForReal(node)),
      )
      .filter((use) => use.writes);
  writesOfPlans.set(plan, writes);
  return writes;
}

/** Drops a clue that asks for a key of the flow's own, and says whose flow context any other is in. */
export function withContextChecked(clue: Clue, plan: FlowPlan): Clue[] {
  const { need, element } = clue;
  if (need.kind !== 'input' || need.input.kind !== 'context') return [clue];
  const [, scope, name] = need.input.key ?? [];
  const mayWrite = ({ scope: written, prefix }: ContextUse): boolean =>
    written === scope && (`${name}.`.startsWith(prefix) || prefix.startsWith(`${name}.`));
  if (name === '$parent' || writesIn(plan).some(mayWrite)) return [];
  if (scope === 'global') return [clue];
  return [{ ...clue, need: { ...need, input: { ...need.input, channel: plan.channels.of(element) } } }];
}
