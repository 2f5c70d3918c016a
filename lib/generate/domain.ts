import { below } from '../base/random/draws';
import type { Random } from '../base/random/seeded';
import type { Json, JsonPath } from '../base/input/json';
import { eventBlocks, type Definition } from './definition';
import { drawEvent } from './generation';
import { Drawing, shapesAt } from './shape';

/** The events that a definition can give, for a search that makes and varies events of its own. */
export interface EventDomain {
  /** The event type's name, or the block's if several repeat. */
  name: string;
  /** A fresh event, which depends on `random` alone. */
  draw(random: Random): Json;
  /** Whether the field at `path` in an event may hold `value`. Each field is judged apart from the others. */
  allows(path: JsonPath, value: Json): boolean;
}

/** A domain for each block that repeats. */
export function domainsOf(definition: Definition): EventDomain[] {
  return eventBlocks(definition).map((block, _, all) => ({
    name: all.length === 1 ? definition.name : block.name,
    draw(random) {
      const count = Math.max(1, block.count);
      return drawEvent(block, new Drawing(random, count, below(random, count)));
    },
    allows: (path, value) => shapesAt(block.shape, path).some((shape) => shape.allows(value)),
  }));
}
