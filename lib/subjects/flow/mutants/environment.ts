import { phrase, type Excerpt } from '../analysis/mutations/excerpt';
import { objectsIn, textIn, type FlowMap } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { Mutate } from '../settings/mutator';

/** Texts are mostly addresses and secrets, which no scenario checks and no report should show. */
const MUTATED_TYPES = ['num', 'bool', 'jsonata'];

/** The environment variables of a tab, a group, a subflow or an instance. */
export function environmentLines(node: FlowNode, map: FlowMap, mutate: Mutate): Excerpt[] {
  const overrides = new Map<string, number>();
  const instances = map.instances.get(node.id) ?? [];
  for (const { name } of instances.flatMap((instance) => objectsIn(instance.env))) {
    overrides.set(textIn(name), (overrides.get(textIn(name)) ?? 0) + 1);
  }
  return objectsIn(node.env).flatMap((variable, index) => {
    const [name, type] = [textIn(variable.name), textIn(variable.type)];
    if (!MUTATED_TYPES.includes(type) || overrides.get(name) === instances.length) return [];
    const typed = { value: textIn(variable.value), type, valuePath: ['env', index, 'value'] };
    return [phrase(`env.${name} =`, mutate('EnvironmentValue').typed(typed))];
  });
}
