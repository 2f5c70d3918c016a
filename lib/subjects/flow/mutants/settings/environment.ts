import { objectsIn, textIn } from '../../model/flow-map';
import { phrase } from '../passage';
import type { Family } from './choices';
import { typedValue } from './values';

/** Texts are mostly addresses and secrets, which no scenario checks and no report should show. */
const MUTATED_TYPES = ['num', 'bool', 'jsonata'];

/** The environment variables of a tab, a group, a subflow or an instance. */
export const environmentLines: Family = (node, map) => {
  const overrides = new Map<string, number>();
  const instances = map.instances.get(node.id) ?? [];
  for (const { name } of instances.flatMap((instance) => objectsIn(instance.env))) {
    overrides.set(textIn(name), (overrides.get(textIn(name)) ?? 0) + 1);
  }
  return objectsIn(node.env).flatMap((variable, index) => {
    const [name, type] = [textIn(variable.name), textIn(variable.type)];
    if (!MUTATED_TYPES.includes(type) || overrides.get(name) === instances.length) return [];
    const typed = { value: textIn(variable.value), type, valuePath: ['env', index, 'value'] };
    return [phrase(`env.${name} =`, typedValue(node, map, typed, { operator: 'EnvironmentValue' }))];
  });
};
