import {
  type Accumulator,
  type Aggregate,
  type AggregateOptions,
  compileAggregate,
  createAccumulators,
  isAggregate,
  type Retainer,
  totalsCode,
  type Way,
} from '../aggregates';
import type { Frame, Scope } from '../expressions/scope';
import type { Archive } from '../state/archive';
import { inline } from '../expressions/inline';
import { type Code, js, literal } from '../values/code';
import { valueCode } from '../aggregates/code';

export type Totals = Accumulator[];

/** The aggregates in the expressions of a window or a subquery. They read whichever totals are `current`. */
export class Aggregation {
  current: Totals = [];
  private readonly aggregates: Aggregate[] = [];

  constructor(
    /** What the aggregates' arguments may name. */
    private readonly rows: Scope,
    private readonly options: AggregateOptions,
  ) {}

  readonly special: NonNullable<Scope['special']> = (expression) => {
    const aggregate = isAggregate(expression) && compileAggregate(expression, this.rows, this.options);
    if (!aggregate) return undefined;
    const index = this.aggregates.push(aggregate) - 1;
    const state = js`${this}.current[${literal(index)}]`;
    return {
      type: aggregate.type,
      evaluate: inline(aggregate.grows ? js`${state}.value()` : valueCode(aggregate.create(), state)),
    };
  };

  /** Statements by which the frame `f` enters or leaves `totals`. */
  code(totals: Code, way: Way, hasHost: boolean): Code {
    return totalsCode(this.aggregates, totals, way, hasHost);
  }

  create(host?: Retainer): Totals {
    return createAccumulators(this.aggregates, host);
  }
}

export function enter(totals: Totals, frame: Frame): void {
  for (const total of totals) total.enter(frame);
}

export function leave(totals: Totals, frame: Frame): void {
  for (const total of totals) total.leave(frame);
}

export function persistTotals(totals: Totals, archive: Archive): void {
  for (const total of totals) total.persist(archive);
}
