import type { Json, JsonObject } from '../../base/input/json';
import type { Starter } from '../../kernel/subject';
import { guessProperties, inputTypes, Schemas } from './inputs';
import type { TypeName } from './syntax/expression-tree';
import type { Module } from './syntax/statement-tree';

const GAP_MS = 1000;
const LAST_TICK_MS = 60_000;
const MAX_DEPTH = 3;

/** One event of each type that the module waits for, and a tick that lets timers fire. */
export function starterFor(module: Module): Starter {
  const schemas = new Schemas(module);
  const events = inputTypes(module).map((channel, index) => ({
    time: (index + 1) * GAP_MS,
    channel,
    data: exampleOf(channel, module, schemas),
  }));
  const tick = {
    time: events.length * GAP_MS + LAST_TICK_MS,
    comment: 'The run ends here. Timers fire up to this time.',
  };
  return { lines: [...events, tick], undecidedTypes: [] };
}

export function exampleOf(type: string, module: Module, schemas: Schemas): JsonObject {
  if (schemas.has(type)) return sampleEvent(type, schemas, 0);
  return Object.fromEntries(guessProperties(module, type).map((name) => [name, 1]));
}

function sampleEvent(type: string, schemas: Schemas, depth: number): JsonObject {
  return Object.fromEntries(
    schemas.fieldsOf(type).map((field) => [field.name.text, sampleValue(field.type, schemas, depth)]),
  );
}

function sampleValue({ name, dimensions }: TypeName, schemas: Schemas, depth: number): Json {
  if (dimensions > 0 || /(List|Collection|Set)$/.test(name)) return [];
  if (schemas.has(name)) return depth < MAX_DEPTH ? sampleEvent(name, schemas, depth + 1) : null;
  if (/string$/i.test(name)) return 'text';
  if (/bool(ean)?$/i.test(name)) return true;
  return /(int|integer|long|short|byte|float|double)$/i.test(name) ? 1 : null;
}
