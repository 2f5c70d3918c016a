import { readScenario } from '../../../../base/events/scenario';
import { isJsonObject } from '../../../../base/input/json';
import { InputError } from '../../../../base/input/input-error';
import { Replies, type Script } from '../../mocks/replies';
import type { FlowRun } from '..';
import { findNode } from '../inputs';
import { defineControl, DURATION, milliseconds, type Control } from '../../mocks/control';

function scriptControl(verb: Record<string, object>): Control<FlowRun> {
  return defineControl<Script, FlowRun>({
    setsScene: true,
    properties: { ...verb, delay: DURATION, once: { type: 'boolean' }, when: { type: 'object' } },
    apply(script, channel, run) {
      const node = findNode(channel, run.plan);
      if (!run.plan.mocks.some(({ types, isReal }) => !isReal && types.includes(node.type))) {
        throw new InputError(`${run.plan.placeOf(node.id)} runs for real, so it takes no scripted answer`);
      }
      milliseconds(script.delay ?? 0);
      run.shared(Replies).add(node.id, script);
    },
  });
}

export const replyControls: Record<string, Control<FlowRun>> = {
  reply: scriptControl({ reply: { type: ['object', 'array'], items: { type: ['object', 'null'] } } }),
  error: scriptControl({ error: { type: 'string' } }),
  timeout: scriptControl({ timeout: { enum: [true] } }),
};

/** Counts the lines that script a node. It reads the scenario a second time, and only when first asked. */
export function scriptCounter({ job: { scenario, settings }, plan }: FlowRun): (nodeId: string) => number {
  let counts: Map<string, number> | undefined;
  const count = (): Map<string, number> => {
    const found = new Map<string, number>();
    for (const { time, channel, control } of scenario ? readScenario(scenario, settings.timezone) : []) {
      if (time > (settings.until ?? Infinity)) break;
      if (channel === undefined || !isJsonObject(control)) continue;
      if (!Object.keys(replyControls).some((verb) => verb in control)) continue;
      for (const { id } of plan.candidates(channel)) found.set(id, (found.get(id) ?? 0) + 1);
    }
    return found;
  };
  return (nodeId) => (counts ??= count()).get(nodeId) ?? 0;
}
