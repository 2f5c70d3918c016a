// A `check` step: how context, entities and devices stand.
import { isCondition, type Check } from '../../../base/events/yaml-tests/model';
import { fieldOf, isJsonObject, objectIn, type Json, type JsonObject } from '../../../base/input/json';
import { suggestion } from '../../../base/text/suggestion';
import type { KnownNames } from './names';
import type { Outputs } from './outputs';
import type { OutputTeller } from './report';
import { childOf, fits } from './values';

const SCOPES = ['global', 'flow', 'node'] as const;

/** A sentence for each value that is not as the step says. `context` has the values of its keys, by scope. */
export function objectionsTo(
  check: Check,
  context: JsonObject,
  outputs: Outputs,
  teller: OutputTeller,
): string[] {
  const found: string[] = [];
  const compare = (
    label: string,
    key: string,
    pattern: Json,
    actual: Json | undefined,
    isText = false,
  ): void => {
    if (!fits(pattern, actual, { isText })) found.push(`${label} is ${teller.value(key, actual)}`);
  };
  for (const scope of SCOPES) {
    for (const [key, pattern] of Object.entries(check.context?.[scope] ?? {}))
      compare(`${scope}.${key}`, key, pattern, childOf(context[scope], key));
  }
  for (const [id, given] of Object.entries(check.states ?? {})) {
    const latest = outputs.latestStates.get(id);
    const { state, attributes, ...others } =
      isJsonObject(given) && !isCondition(given) ? given : ({ state: given } as JsonObject);
    if (state !== undefined) compare(id, 'state', state, fieldOf(latest, 'payload'), true);
    for (const [name, pattern] of Object.entries({ ...others, ...objectIn(attributes) }))
      compare(`${name} of ${id}`, name, pattern, childOf(fieldOf(latest, 'attributes'), name));
  }
  for (const [device, fields] of Object.entries(check.devices ?? {})) {
    for (const [field, pattern] of Object.entries(objectIn(fields))) {
      const name = `${device}.${field}`;
      const { latestFields } = outputs;
      if (latestFields.has(name)) compare(name, field, pattern, latestFields.get(name));
      else found.push(`No device has reported "${name}"${suggestion(name, latestFields.keys())}`);
    }
  }
  return found;
}

/** `not` and `exists: false` would hold for a misspelt name. */
export function unknownNameIn({ context = {}, states = {} }: Check, known: KnownNames): string | undefined {
  return [
    ...SCOPES.flatMap((scope) => Object.keys(context[scope] ?? {})).map((key) => known.ofKey(key)),
    ...Object.keys(states).map((id) => known.ofId('entity', id)),
  ].find(Boolean);
}
