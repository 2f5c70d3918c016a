import { aggregateTerms } from './aggregates';
import type { Dice } from './dice';
import { optional } from './draft';
import { COMPARISONS, Expressions, propertiesOf, PROPERTY, TYPES, type Term, type Type } from './expressions';
import type { Source } from './select';
import {
  aliased,
  anyWindow,
  chained,
  continuousWindow,
  filter,
  NO_WINDOW,
  period,
  slidingWindow,
  type Window,
} from './streams';

export function single(dice: Dice, window: Window, type = 'A', outer: Term[] = []): Source {
  return {
    from: filter(dice, type, outer.length > 0 ? 0.6 : 0.2, outer) + window.text,
    terms: propertiesOf(),
    windowed: window !== NO_WINDOW,
    bare: true,
    hashed: window.hashed ?? window.text.includes('groupwin'),
    unordered: window.mixed,
  };
}

export function withHistory(dice: Dice): Source {
  const window = dice.chance(0.4) ? slidingWindow(dice) : dice.chance(0.15) ? NO_WINDOW : anyWindow(dice);
  const prior = (type: Type): string => `prior(${dice.between(0, 3)}, ${PROPERTY[type]})`;
  const previous = (type: Type): string =>
    `${dice.pick(['prev', 'prev', 'prevtail'])}(${dice.pick(['', '0, ', '1, ', '1, ', '2, ', 'k, '])}${PROPERTY[type]})`;
  const extras = TYPES.map((type): Term => ({
    type,
    text: () => (window.indexed && dice.chance(0.75) ? previous : prior)(type),
  }));
  if (window.indexed) {
    extras.push(
      { type: 'long', text: () => 'prevcount(k)' },
      { type: 'int', text: () => `prevwindow(k).${dice.pick(['firstOf', 'lastOf', 'sumOf', 'countOf'])}()` },
    );
  }
  return { ...single(dice, window), extras };
}

function related(dice: Dice, left: string, right: string, equalsOnly: boolean): string {
  const equal = (property: string): string => `${left}.${property} = ${right}.${property}`;
  if (equalsOnly || dice.chance(0.7)) {
    const first = dice.chance(0.1)
      ? `${left}.k = ${right}.${dice.pick(['n', 'x'])}`
      : equal(dice.pick(['id', 'id', 'k']));
    return first + dice.maybe(0.15, () => ` and ${equal('ok')}`);
  }
  return dice.oneOf(
    () => `${left}.k ${dice.pick(COMPARISONS)} ${right}.k`,
    () => `${equal('id')} and ${left}.x ${dice.pick(COMPARISONS)} ${right}.x`,
    () => `${left}.x between ${right}.k and ${right}.x`,
    () => `(${new Expressions(dice, [...propertiesOf(left), ...propertiesOf(right)]).condition(1)})`,
  );
}

export function join(dice: Dice): Source {
  const aliases = dice.chance(0.2) ? ['a', 'b', 'c'] : ['a', 'b'];
  const driver = dice.chance(0.2) ? dice.pick(aliases) : undefined;
  const stream = (alias: string): string => {
    const events = filter(dice, dice.chance(0.1) ? 'A' : alias.toUpperCase(), 0.15);
    if (alias === driver) return `${events} as ${alias} unidirectional`;
    const window = (dice.chance(0.6) ? continuousWindow : anyWindow)(dice);
    return aliased(events + window.text, dice.pick(['', 'as ']) + alias);
  };
  const link = (alias: string, index: number, equalsOnly: boolean): string =>
    related(dice, dice.pick(aliases.slice(0, index + 1)), alias, equalsOnly);
  const source = { terms: aliases.flatMap(propertiesOf), unordered: true };
  const later = aliases.slice(1);
  if (dice.chance(0.4)) {
    const where = dice.chance(0.85)
      ? later.map((alias, index) => link(alias, index, false)).join(' and ')
      : undefined;
    return { ...source, from: aliases.map(stream).join(', '), where };
  }
  const kinds = ['', 'inner ', 'left outer ', 'left outer ', 'right outer ', 'full outer '];
  const joins = later.map(
    (alias, index) => ` ${dice.pick(kinds)}join ${stream(alias)} on ${link(alias, index, true)}`,
  );
  return { ...source, from: stream('a') + joins.join('') };
}

/** Subqueries of every form, as seen from a stream with the alias `o`. */
export function subqueryTerms(dice: Dice, namedWindow?: string): Term[] {
  const [outer, inner] = [new Expressions(dice, propertiesOf('o')), new Expressions(dice, propertiesOf('s'))];
  const totals = new Expressions(
    dice,
    aggregateTerms(inner, { inOrder: false, windowed: true, bare: false }),
  );
  const from = (
    column: string,
    window = dice.chance(0.8) ? continuousWindow(dice) : anyWindow(dice),
  ): string => {
    const stream = namedWindow ?? filter(dice, dice.pick(['A', 'B', 'B']), 0.2) + window.text;
    const where = dice.maybe(
      0.6,
      () => ` where ${dice.chance(0.75) ? related(dice, 's', 'o', false) : inner.condition(0)}`,
    );
    return `(select ${column} from ${aliased(stream, 'as s')}${where})`;
  };
  const scalar = (type: Type): string =>
    dice.oneOf(
      () => from(inner.of(type, dice.between(0, 1))),
      () => from(inner.leaf(type), { text: dice.pick(['#lastevent', '#unique(id)', '#length(1)']) }),
      ...(type === 'boolean' ? [] : [() => from(totals.leaf(type)), () => from(totals.leaf(type))]),
    );
  const test = (): string => {
    const type = dice.pick<Type>(['int', 'int', 'double', 'string']);
    const not = dice.pick(['', '', 'not ']);
    return dice.oneOf(
      () => `(${not}exists ${from('*')})`,
      () => `(${outer.leaf(type)} ${not}in ${from(inner.leaf(type))})`,
      () =>
        `(${outer.leaf(type)} ${dice.pick(COMPARISONS)} ${dice.pick(['any', 'all', 'some'])} ${from(inner.leaf(type))})`,
    );
  };
  const tests = Array.from({ length: 3 }, (): Term => ({ type: 'boolean', text: test }));
  return [...TYPES.map((type) => ({ type, text: () => scalar(type) })), ...tests];
}

export function withSubqueries(dice: Dice): Source {
  const window = dice.chance(0.25) ? slidingWindow(dice) : NO_WINDOW;
  const extras = subqueryTerms(dice);
  const condition = dice.maybe(0.15, () => `(${new Expressions(dice, extras).condition(0)})`);
  return { from: `A${condition}${window.text} as o`, terms: propertiesOf('o'), extras };
}

export function statistics(dice: Dice): Source {
  const window = dice.pick([
    '',
    '#length(3)',
    `#time(${period(dice)})`,
    '#length_batch(3)',
    `#time_batch(${period(dice)})`,
  ]);
  const names = ['average', 'total', 'stddev', 'stddevpa', 'variance'];
  return {
    from: `${filter(dice, 'A', 0.2)}${chained(optional(window), dice.pick(['#uni', '.stat:uni']))}(${dice.pick(['x', 'k', 'x * 2'])})`,
    terms: [
      { type: 'long', text: () => 'datapoints' },
      ...names.map((name): Term => ({ type: 'double', text: () => name })),
    ],
  };
}
