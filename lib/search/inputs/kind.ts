// One kind of line that a search can make: what it may hold, and what it has been seen to hold.
import { isJsonObject, valueAt, type Json, type JsonPath } from '../../base/input/json';
import { topicMatches } from '../../base/mqtt/topic';
import { pick } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import type { Comparison } from '../../kernel/subject/hints';
import type { Slot, WorldInput } from '../../kernel/subject/world';
import { DistinctValues } from './distinct-values';
import { endsWith, fieldsOf, keyOfPath, numberIn } from './fields';

/** The events of one kind, as a generator definition or a JSON Schema gives them. */
export interface InputDomain {
  draw(random: Random): { channel?: string; data?: Json };
  /** `path` is within `data`. */
  allows(path: JsonPath, value: Json): boolean;
}

const MOST_EXAMPLES = 20;

const startsWith = (path: JsonPath, start: JsonPath): boolean =>
  start.length <= path.length && start.every((name, at) => String(path[at]) === String(name));

export class InputKind {
  /** Comparisons that one line has to meet together to take a branch. */
  readonly conditions: Comparison[][] = [];
  domain?: InputDomain;
  /** The user's scenarios or definitions show its shape, so that is no guess. */
  isKnown = false;
  private readonly examples = new DistinctValues<Json>(MOST_EXAMPLES);
  private readonly seen = new Map<string, DistinctValues<Json>>();
  private readonly outcomes = { tried: 1, usable: 1 };
  private plainest?: Json;

  constructor(
    public input: WorldInput,
    /** The fields that the subject takes only as whole numbers. */
    private readonly wholes: string[][] = [],
  ) {}

  get isEvent(): boolean {
    return (this.input.kind ?? 'event') === 'event';
  }

  /** It holds until another line replaces it, so a script opens with one. */
  get isStanding(): boolean {
    return !this.isEvent && this.input.kind !== 'signal';
  }

  /** Nothing changes it while the subject runs. */
  get isConstant(): boolean {
    return this.input.kind === 'context' || this.input.kind === 'variable';
  }

  /** Its channel, and its topic or what its control line sets, as far as it has them. */
  get names(): string[] {
    const { channel, example, key = [] } = this.input;
    const own = this.isEvent ? valueAt(example, ['topic']) : key.slice(1).at(-1);
    return [channel, own].filter((name) => typeof name === 'string');
  }

  get label(): string {
    return this.input.label ?? this.names.at(-1) ?? 'an event';
  }

  get usual(): Json {
    return this.plainest ?? this.input.example;
  }

  /** The lines of a good day that are known so far. */
  get ordinary(): readonly Json[] {
    return this.examples.all;
  }

  /** From 0 to 1. It is low for a kind that keeps spoiling its scripts, as a button that breaks the rules on purpose does. */
  get usefulness(): number {
    return (this.outcomes.usable / this.outcomes.tried) ** 2;
  }

  noteOutcome(wasUsable: boolean): void {
    this.outcomes.tried += 1;
    this.outcomes.usable += Number(wasUsable);
  }

  /** The first line that it learns becomes the usual one, and so does a later one that is `better`. */
  learn(data: Json, better = false): void {
    if (better || this.plainest === undefined) this.plainest = data;
    if (!this.examples.add(data) && !this.isKnown) return;
    for (const { path, value } of fieldsOf(data)) {
      const values = this.seen.get(keyOfPath(path)) ?? new DistinctValues();
      this.seen.set(keyOfPath(path), values);
      values.add(value);
    }
  }

  draw(random: Random): Json | undefined {
    return this.domain ? this.domain.draw(random).data : pick(random, this.examples.all);
  }

  isRough(data: Json | undefined): boolean {
    const { rough = [] } = this.input;
    return rough.length > 0 && rough.map((line) => JSON.stringify(line)).includes(JSON.stringify(data));
  }

  /** The first is the plainest. */
  seenAt(path: JsonPath): readonly Json[] {
    return this.seen.get(keyOfPath(path))?.all ?? [];
  }

  /** Undefined where nothing may be changed. */
  slotAt(path: JsonPath): Slot | undefined {
    const { slots, key = [] } = this.input;
    if (!slots) return startsWith(path, key) ? { path: key } : undefined;
    let closest: Slot | undefined;
    for (const slot of slots)
      if (startsWith(path, slot.path) && slot.path.length >= (closest?.path.length ?? 0)) closest = slot;
    return closest;
  }

  /** Whether the real world could give this value at this path. */
  allows(path: JsonPath, value: Json): boolean {
    const isFraction = !Number.isInteger(numberIn(value) ?? 0);
    if (isFraction && this.wholes.some((ending) => endsWith(path, ending))) return false;
    const slot = this.slotAt(path);
    if (!slot || !fits(slot, path, value)) return false;
    return this.domain?.allows(path, value) ?? true;
  }
}

function fits(
  { path: own, type, values, min, max, step, filter }: Slot,
  path: JsonPath,
  value: Json,
): boolean {
  const isRange = (min ?? max ?? step) !== undefined;
  // Text and bytes may hold JSON.
  if (path.length > own.length)
    return !values && !isRange && filter === undefined && type !== 'number' && type !== 'boolean';
  if (values) return values.some((each) => JSON.stringify(each) === JSON.stringify(value));
  if (filter !== undefined)
    return typeof value === 'string' && /^[^+#]+$/.test(value) && topicMatches(filter, value);
  if (type === 'bytes') return typeof value === 'string' || (isJsonObject(value) && '$buffer' in value);
  if (type !== undefined && typeof value !== type) return false;
  if (!isRange) return true;
  const number = numberIn(value);
  if (number === undefined || number < (min ?? -Infinity) || number > (max ?? Infinity)) return false;
  const steps = step ? (number - (min ?? 0)) / step : 0;
  return Math.abs(steps - Math.round(steps)) < 1e-6;
}
