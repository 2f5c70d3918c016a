// Reads a flow's live values, but never where that could run the flow's own code.
import { types } from 'node:util';
import { isNullish, primitive, unknown } from './term';

export function ownProperty(owner: unknown, key: unknown): PropertyDescriptor | undefined {
  if (owner === null || owner === undefined || types.isProxy(owner)) return unknown();
  return Object.getOwnPropertyDescriptor(owner, String(primitive(key)));
}

export function readProperty(owner: unknown, key: unknown): unknown {
  if (key === 'length' && types.isTypedArray(owner)) return owner.length;
  for (let holder = owner; ;) {
    const property = ownProperty(holder, key);
    if (property) return 'value' in property ? property.value : unknown();
    holder = Object.getPrototypeOf(holder);
    if (holder === null) return undefined;
  }
}

export const valueAt = (root: unknown, keys: string[]): unknown =>
  keys.reduce((owner, key) => (isNullish(owner) ? undefined : readProperty(owner, key)), root);
