// The values in context that a test's `check` step asks for.
import type { ScenarioLine } from '../../../base/events/event';
import { toTagged } from '../../../base/events/tagged';
import { InputError, messageOf } from '../../../base/input/input-error';
import type { JsonObject } from '../../../base/input/json';
import type { FlowRun } from '.';
import { scopeIds } from './controls/context';

export function checkedContext({ step }: ScenarioLine, { plan, nodeRed }: FlowRun): JsonObject {
  const { of, tab, store, instance, ...scopes } = (step && 'check' in step && step.check.context) || {};
  const read = (scopeId: string, key: string): unknown => {
    try {
      return nodeRed.stores.get(store, scopeId, key);
    } catch (error) {
      throw new InputError(`cannot read "${key}": ${messageOf(error)}`);
    }
  };
  const values = Object.entries(scopes).map(([scope, patterns]) => {
    const [scopeId = '', other] = scopeIds(scope as keyof typeof scopes, plan, tab, of, instance);
    if (other !== undefined)
      throw new InputError(`"${of}" is in several subflow instances; give one as "instance"`);
    return [scope, Object.fromEntries(Object.keys(patterns).map((key) => [key, read(scopeId, key)]))];
  });
  return toTagged(Object.fromEntries(values)) as JsonObject;
}
