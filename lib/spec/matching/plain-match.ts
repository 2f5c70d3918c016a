import { isJsonObject, type Json } from '../../base/input/json';
import { isSameScalar, LongInteger } from '../../base/input/long-integer';
import type { Argument, Declaration, Pattern, Use } from '../syntax/tree';
import type { UseMatcher } from './event-type';
import { covers, lookUp, type Bindings } from '../values/bindings';

/**
 * A short cut for the commonest event type: one object of constants and parameters, with no guard. It has no
 * alternative to go back to, so it needs none of the general matcher's cells. Undefined for any other type.
 */
export function compilePlainUse(use: Use, declarations: Declaration[]): UseMatcher | undefined {
  const [declaration, other] = declarations;
  if (!declaration || other || declaration.negated || declaration.guard) return undefined;
  const [pattern, alternative] = declaration.alternatives;
  if (pattern?.kind !== 'object' || alternative) return undefined;
  const constants: { key: string; value: Json }[] = [];
  const variables: { key: string; name: string | undefined }[] = [];
  const met = new Set<string>();
  for (const [position, key] of pattern.keys.entries()) {
    const part = pattern.parts[position] as Pattern;
    const meant: Pattern | Argument | undefined =
      part.kind === 'variable' ? use.args[declaration.parameters.indexOf(part.name)] : part;
    if (key in Object.prototype || (part.kind === 'variable' && met.has(part.name))) return undefined;
    if (part.kind === 'variable') met.add(part.name);
    if (meant?.kind === 'literal') constants.push({ key, value: meant.value });
    else if (meant?.kind === 'variable') variables.push({ key, name: meant.name });
    else if (meant?.kind === 'wildcard') variables.push({ key, name: undefined });
    else return undefined;
  }
  if (met.size < use.args.length) return undefined;

  return (event, bindings) => {
    if (!isJsonObject(event)) return undefined;
    for (const { key, value } of constants) if (!isSameScalar(value, event[key])) return undefined;
    let found: Bindings = null;
    for (const { key, name } of variables) {
      const value = event[key];
      if (value === undefined) return undefined;
      if (name === undefined) continue;
      const bound = lookUp(bindings, name);
      const known = bound === undefined ? lookUp(found, name) : bound;
      if (known === undefined)
        found = {
          name,
          value:
            typeof value === 'object' && !(value instanceof LongInteger) ? structuredClone(value) : value,
          rest: found,
        };
      else if (!covers(known, value)) return undefined;
    }
    return found;
  };
}
