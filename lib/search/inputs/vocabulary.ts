// The inputs and values that matter to one part of a subject.
import type { Json, JsonPath } from '../../base/input/json';
import { pick, roulette } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import type { Comparison } from '../../kernel/subject/hints';
import type { Moment } from '../../kernel/subject/world';
import type { Catalogue } from './catalogue';
import { DistinctValues } from './distinct-values';
import { endsWith, numberIn } from './fields';
import type { InputKind } from './kind';

export interface KindCondition {
  kind?: InputKind;
  terms: Comparison[];
}

/** Of a part. What is left out is that of the whole subject. */
export interface Scope {
  /** The kinds that new steps are made of, each with how much it matters. */
  weights?: Map<InputKind, number>;
  durations?: number[];
  moments?: Moment[];
}

const MOST_REPEATS = 1000;
const MOST_COMPARED = 200;

export class Vocabulary {
  readonly numbers = new DistinctValues<number>();
  readonly texts = new DistinctValues<string>();
  readonly gaps: readonly number[];
  readonly counts: number[];
  readonly durations: number[];
  readonly moments: Moment[];
  readonly conditions: KindCondition[];
  readonly restarts: boolean;
  /** It is one of many parts, which share the time. */
  readonly isOfAPart: boolean;
  /** Whether the time of day may matter at all. */
  readonly hasClock: boolean;
  /** Met at comparisons. They are kept apart, or they would crowd the constants out. */
  compared: readonly Json[] = [];
  private readonly weights: [InputKind, number][];
  private readonly comparisons: Comparison[];

  constructor(catalogue: Catalogue, { weights, durations, moments }: Scope = {}) {
    const { world, kinds, looseConditions } = catalogue;
    const all = [...(weights ?? kinds.map((kind): [InputKind, number] => [kind, 1]))];
    this.weights = all.filter(([kind]) => catalogue.isWanted(kind) && !kind.isConstant);
    this.conditions = [
      ...this.weights.flatMap(([kind]) => kind.conditions.map((terms) => ({ kind, terms }))),
      ...looseConditions.map((terms) => ({ terms })),
    ];
    this.comparisons = [...all.flatMap(([kind]) => kind.conditions), ...looseConditions].flat();
    this.gaps = catalogue.gaps.all;
    this.durations = durations ?? world.durations;
    this.moments = moments ?? world.moments ?? [];
    this.hasClock = world.moments !== undefined;
    this.isOfAPart = weights !== undefined;
    this.restarts = world.restarts ?? false;
    // In a part of a large subject, most of the constants are of other parts.
    for (const constant of [
      ...this.comparisons.map(({ value }) => value),
      ...(weights ? [] : world.constants),
    ]) {
      const number = numberIn(constant);
      if (number !== undefined) this.numbers.add(number);
      else if (typeof constant === 'string') this.texts.add(constant);
    }
    const small = this.numbers.all.filter((number) => number <= 30);
    this.counts = [...new Set([...world.counts, ...small])].filter(
      (count) => Number.isInteger(count) && count >= 2 && count <= MOST_REPEATS,
    );
  }

  get isEmpty(): boolean {
    return this.weights.length === 0;
  }

  drawKind(random: Random): InputKind {
    const index = roulette(
      random,
      this.weights.map(([kind, weight]) => weight * kind.usefulness),
    );
    return (this.weights[index] ?? pick(random, this.weights))[0];
  }

  noteCompared(values: Json[]): void {
    if (values.length > 0)
      this.compared = [...new Set([...values, ...this.compared])].slice(0, MOST_COMPARED);
  }

  comparisonsOf(path: JsonPath): Comparison[] {
    return this.comparisons.filter((comparison) => endsWith(path, comparison.path));
  }
}
