// The entities that a node names, in each form that the package has saved them.
import { isJsonObject, type Json, type JsonPath } from '../../../../base/input/json';
import { phrase, type Excerpt } from '../../analysis/mutations/excerpt';
import { textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { Mutate } from '../../settings/mutator';

export const OTHER_NAME = 'something_else';

export interface Selector {
  text: string;
  /** `entity`, `substring` or `regex`. */
  kind: string;
  path: JsonPath;
  /** What the setting at `path` holds once this selector reads `other`. */
  replaced: (other: string) => string;
}

/** The package renamed most settings. This is the first of these names that the node has. */
export const keyIn = (node: FlowNode, ...keys: [string, ...string[]]): string =>
  keys.find((key) => node[key] !== undefined) ?? keys[0];

/** From a list, or from one text with commas. */
export function selectorsIn(stored: Json | undefined, path: JsonPath, kind = 'entity'): Selector[] {
  if (Array.isArray(stored))
    return stored.flatMap((item, index) => selectorsIn(item, [...path, index], kind));
  const whole = textIn(stored);
  const parts =
    kind === 'regex' || whole.includes('{{') ? [whole] : whole.split(',').map((part) => part.trim());
  return parts
    .map((text, index) => ({
      text,
      kind,
      path,
      replaced: (other: string) => parts.with(index, other).join(','),
    }))
    .filter(({ text }) => text !== '');
}

export function selectorsOf(node: FlowNode): Selector[] {
  const { entities, target } = node;
  if (isJsonObject(entities))
    return Object.entries(entities).flatMap(([kind, stored]) =>
      selectorsIn(stored, ['entities', kind], kind),
    );
  if (isJsonObject(target)) return selectorsIn(target.entityId, ['target', 'entityId']);
  const key = keyIn(node, 'entityId', 'entityidfilter', 'entityid', 'entity_id', 'entities');
  const kind = textIn(node[keyIn(node, 'entityIdType', 'entityIdFilterType', 'entityidfiltertype')]);
  return selectorsIn(node[key], [key], kind === 'regex' || kind === 'substring' ? kind : 'entity');
}

/** Another entity of the same domain. */
export function selectorLines(words: string, selectors: Selector[], mutate: Mutate): Excerpt[] {
  const entities = mutate('HomeEntity');
  return selectors.map(({ text, kind, path, replaced }) => {
    if (kind === 'regex') return phrase(words, entities.typed({ value: text, type: 're', valuePath: path }));
    const other = (/^\w+\./.exec(text)?.[0] ?? '') + OTHER_NAME;
    return phrase(words, entities.choice(path, text, [[replaced(other), other]]));
  });
}
