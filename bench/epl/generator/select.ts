import { aggregateTerms, collectingAggregate } from './aggregates';
import type { Dice } from './dice';
import { list, optional, render } from './draft';
import { Expressions, type Term } from './expressions';
import { period } from './streams';

export interface Source {
  from: string;
  terms: Term[];
  /** Terms for columns and `where` only, such as subqueries. */
  extras?: Term[];
  where?: string;
  windowed?: boolean;
  /** Whether properties go by their bare names. */
  bare?: boolean;
  /** Its rows come in no defined order. */
  unordered?: boolean;
  /** It lists what it holds in no defined order. */
  hashed?: boolean;
}

/** The probability of each clause. */
export interface Mix {
  aggregate: number;
  group: number;
  output: number;
  order: number;
  streams: number;
  where: number;
  depth: number;
}

export interface Query {
  text: string;
  /** False where Esper's order within an instant depends on hashing. */
  ordered: boolean;
  mostEvents?: number;
}

export const LIGHT: Mix = {
  aggregate: 0.3,
  group: 0.4,
  output: 0.08,
  order: 0.06,
  streams: 0.45,
  where: 0.2,
  depth: 1,
};

/** Where rows come in no defined order, there is no right answer to which is the first or the last. */
function output(dice: Dice, source: Source): { text: string; snapshot: boolean } {
  const rows = dice.pick(source.unordered ? ['', 'snapshot '] : ['', 'all ', 'first ', 'last ', 'snapshot ']);
  const after = dice.maybe(
    0.1,
    () => `after ${dice.chance(0.5) ? period(dice) : `${dice.between(1, 4)} events`} `,
  );
  const rate = dice.chance(0.92)
    ? `every ${dice.chance(0.6) ? period(dice) : `${dice.between(1, 4)} events`}`
    : dice.pick(['at (*, *, *, *, *, */4)', 'when count_insert >= 3']);
  return { text: optional(` output ${after}${rows}${rate}`), snapshot: rows === 'snapshot ' };
}

function grouping(dice: Dice, source: Source, mayRollUp: boolean): { keys: Term[]; text: string } {
  const coarse = source.terms.filter(({ type }) => ['string', 'boolean', 'int'].includes(type));
  const keys = dice
    .some(1, dice.chance(0.3) ? 2 : 1, coarse.length > 0 ? coarse : source.terms)
    .map((key): Term => {
      const text = key.type === 'int' && dice.chance(0.3) ? `(${key.text()} % 2)` : key.text();
      return { type: key.type, text: () => text };
    });
  const texts = keys.map((key) => key.text()).join(', ');
  const rolled = mayRollUp && dice.chance(0.12);
  return {
    keys,
    text: optional(` group by ${rolled ? `${dice.pick(['rollup', 'rollup', 'cube'])}(${texts})` : texts}`),
  };
}

export function select(dice: Dice, source: Source, mix: Mix): Query {
  const input = new Expressions(dice, source.terms);
  const rows = input.with(source.extras ?? []);
  const aggregated = dice.chance(mix.aggregate);
  const perEvent = !aggregated || dice.chance(0.3);
  const group = dice.chance(aggregated ? mix.group : 0.03) ? grouping(dice, source, !perEvent) : undefined;
  const limited = dice.chance(mix.output) ? output(dice, source) : undefined;
  const inOrder = !source.unordered;
  const totals = new Expressions(
    dice,
    aggregateTerms(input, { inOrder, windowed: !!source.windowed, bare: !!source.bare }),
  );
  const some = (from: Expressions, low: number, high: number): string[] =>
    dice.several(low, high, () =>
      from.of(from.anyType(), dice.between(0, from === totals && dice.chance(0.7) ? 0 : mix.depth)),
    );

  const values = [
    ...(group?.keys.filter(() => dice.chance(0.9)).map((key) => key.text()) ?? []),
    ...(perEvent
      ? [...some(rows, 1, 3), ...(source.extras ? some(new Expressions(dice, source.extras), 1, 2) : [])]
      : []),
    ...(aggregated ? some(totals, 1, 3) : []),
  ];
  const hashed = !inOrder || !!group || !!(source.hashed && limited?.snapshot);
  const sorted = dice.chance(mix.order);
  const columns = values.map((value, index) => `${value} as c${index}`);
  if (!sorted && aggregated && inOrder && source.windowed && source.bare && dice.chance(0.2)) {
    columns.push(`${collectingAggregate(input)} as held`);
  }
  if (!sorted && perEvent && dice.chance(0.08)) columns.unshift('*');

  const direction = (key: string): string => key + dice.pick(['', ' asc', ' desc']);
  // Rows in no defined order are sorted by every column, which leaves no tie that could show.
  const names = values.map((_, index) => `c${index}`);
  const orderKeys = hashed
    ? dice.some(names.length, names.length, names)
    : dice.some(1, 2, [...names, ...(perEvent ? some(input, 1, 1) : [])]);
  const order = sorted ? ` order by ${orderKeys.map(direction).join(', ')}` : '';
  const limit = dice.maybe(
    sorted ? (group ? 0.1 : 0.4) : hashed ? 0 : mix.order / 4,
    () => ` limit ${dice.pick(['1', '2', '2', '3', '1, 2', '2 offset 1'])}`,
  );

  const conditions = [
    source.where ?? '',
    dice.maybe(mix.where, () => `(${rows.condition(mix.depth)})`),
  ].filter(render);
  const text = [
    'select ',
    dice.maybe(mix.streams, () => dice.pick(['irstream ', 'irstream ', 'irstream ', 'rstream ', 'istream '])),
    dice.maybe(mix.order / 2, () => 'distinct '),
    hashed && sorted ? columns.join(', ') : list(columns),
    ` from ${source.from}`,
    conditions.length > 0 ? optional(` where ${conditions.join(' and ')}`) : '',
    group?.text ?? '',
    dice.maybe(
      aggregated ? 0.22 : 0.03,
      () => ` having ${(aggregated ? totals : input).condition(dice.between(0, 1))}`,
    ),
    limited?.text ?? '',
    hashed || !sorted ? order : optional(order),
    limit,
  ].join('');
  return { text, ordered: !hashed || (sorted && inOrder) };
}
