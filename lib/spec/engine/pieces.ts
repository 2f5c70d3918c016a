// A snapshot in small pieces, so that a host can do other work while a large state is stored.
import type { Json, JsonPath } from '../../base/input/json';

/** Items to add to the list at a path. The first piece adds the snapshot itself, at the empty path. */
export type Piece = [path: JsonPath, items: Json[]];

export class Joiner {
  private readonly root: Json[] = [];

  get snapshot(): Json {
    return this.root[0] as Json;
  }

  add([path, items]: Piece): void {
    const list = path.reduce<Json>((value, step) => (value as Record<string, Json>)[step] as Json, this.root);
    (list as Json[]).push(...items);
  }
}

export function joined(pieces: Iterable<Piece>): Json {
  const joiner = new Joiner();
  for (const piece of pieces) joiner.add(piece);
  return joiner.snapshot;
}

/** Does work that could have paused between its steps. */
export function atOnce(steps: Iterable<void>): void {
  for (const step of steps) void step;
}
