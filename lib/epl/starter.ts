import type { Json, JsonObject } from '../input/json';
import type { Starter } from '../mutation/subject';
import { guessProperties, inputTypes } from './inputs';
import type { TypeName } from './syntax/expression-tree';
import type { Module, Statement } from './syntax/statement-tree';

type Schema = Statement & { kind: 'schema' };

const GAP_MS = 1000;
const LAST_TICK_MS = 60_000;
const MAX_DEPTH = 3;

/** One event of each type that the module waits for, and a tick that lets timers fire. */
export function starterFor(module: Module): Starter {
  const schemas = new Map<string, Schema>();
  for (const statement of module.statements) {
    if (statement.kind === 'schema') schemas.set(statement.name.text, statement);
  }

  function sampleEvent(schema: Schema, depth: number): JsonObject {
    // A Set visits what is added on the way, and each ancestor once.
    const lineage = new Set([schema]);
    for (const { inherits, copyFrom } of lineage) {
      for (const { text } of [...inherits, ...copyFrom]) lineage.add(schemas.get(text) ?? schema);
    }
    const fields = [...lineage].reverse().flatMap((ancestor) => ancestor.fields);
    return Object.fromEntries(fields.map(({ name, type }) => [name.text, sampleValue(type, depth)]));
  }

  function sampleValue({ name, dimensions }: TypeName, depth: number): Json {
    if (dimensions > 0 || /(List|Collection|Set)$/.test(name)) return [];
    const schema = schemas.get(name);
    if (schema) return depth < MAX_DEPTH ? sampleEvent(schema, depth + 1) : null;
    if (/string$/i.test(name)) return 'text';
    if (/bool(ean)?$/i.test(name)) return true;
    return /(int|integer|long|short|byte|float|double)$/i.test(name) ? 1 : null;
  }

  const events = inputTypes(module).map((channel, index) => {
    const schema = schemas.get(channel);
    const data = schema
      ? sampleEvent(schema, 0)
      : Object.fromEntries(guessProperties(module, channel).map((name) => [name, 1]));
    return { time: (index + 1) * GAP_MS, channel, data };
  });
  const tick = {
    time: events.length * GAP_MS + LAST_TICK_MS,
    comment: 'The run ends here. Timers fire up to this time.',
  };
  return { lines: [...events, tick], undecidedTypes: [] };
}
