import type { Random } from '../base/random/seeded';
import type { Json } from '../base/input/json';

/** The values that one place in an event may hold. They are tagged JSON, so a Long keeps every digit. */
export interface Shape {
  /** About how many characters its longest value takes. */
  size: number;
  draw(drawing: Drawing): Json;
  allows(value: Json): boolean;
  /** Values of its own that show how a comparison with `target` can go: the nearest ones, and its ends. */
  near?(target: Json): Json[];
  /** A random value of its own from `low` to `high`. */
  between?(low: Json, high: Json, random: Random): Json | undefined;
  /** Every field that one of its values may have. */
  fields?: Field[];
  /** Whether every value is an object. */
  isRecord?: boolean;
  /** Whether `draw` heeds its own aim, because other fields have to agree with it. */
  heedsAim?: boolean;
}

export interface Field {
  name: string;
  /** IoT-TEG's name for its type. */
  type: string;
  quoted: boolean;
  /** Whether it is a place in a list. */
  isItem?: boolean;
  shape: Shape;
}

/** The values that some shapes are to take in one event. */
export type Aim = ReadonlyMap<Shape, Json>;

export const NO_AIM: Aim = new Map();

/** The state of one stream of events. Shapes have none, so a definition can feed any number of streams. */
export class Drawing {
  /** The event's place in the stream. */
  index: number;
  aim = NO_AIM;
  private readonly lasting = new Map<object, unknown>();
  private readonly inEvent = new Map<object, unknown>();

  constructor(
    readonly random: Random,
    /** How many events the stream has. */
    readonly count: number,
    /** The index of its first event. */
    readonly first = 0,
    /** What drew the header blocks, whose choices hold for every event. */
    private readonly header?: Drawing,
  ) {
    this.index = first - 1;
  }

  /** Draws the next event. */
  next(shape: Shape, aim = NO_AIM): Json {
    this.index += 1;
    return this.again(shape, aim);
  }

  /** Draws another event in place of the last. */
  again(shape: Shape, aim = NO_AIM): Json {
    this.aim = aim;
    if (this.inEvent.size > 0) this.inEvent.clear();
    return this.take(shape);
  }

  /** An aimed shape is drawn too, so that sequences and behaviours go on beneath the aim. */
  take(shape: Shape): Json {
    const drawn = shape.draw(this);
    const aimed = shape.heedsAim ? undefined : this.aim.get(shape);
    return aimed === undefined ? drawn : aimed;
  }

  /** Whether the shape, or one inside it, is aimed. */
  needs(shape: Shape): boolean {
    if (this.aim.size === 0) return false;
    return this.aim.has(shape) || (shape.fields ?? []).some((field) => this.needs(field.shape));
  }

  perEvent<Value>(owner: object, make: () => Value): Value {
    return remembered(this.header?.inEvent.has(owner) ? this.header.inEvent : this.inEvent, owner, make);
  }

  perStream<Value>(owner: object, make: () => Value): Value {
    return remembered(this.lasting, owner, make);
  }

  /** Counts how often a sequence has been drawn. */
  turn(owner: object): number {
    return this.perStream(owner, () => ({ turn: this.first })).turn++;
  }
}

function remembered<Value>(memory: Map<object, unknown>, owner: object, make: () => Value): Value {
  if (!memory.has(owner)) memory.set(owner, make());
  return memory.get(owner) as Value;
}

/** The name under which a list's shape has its items. */
export const ITEM = '*';

/** The shapes that the value at `path` may have. A choice can give several. */
export function shapesAt(shape: Shape, [name, ...rest]: readonly (string | number)[]): Shape[] {
  if (name === undefined) return [shape];
  return (shape.fields ?? [])
    .filter((field) => field.name === String(name) || (field.name === ITEM && /^\d+$/.test(String(name))))
    .flatMap((field) => shapesAt(field.shape, rest));
}
