// A table, what writes to it, and what reads it.
import type { Dice } from './dice';
import { list } from './draft';
import { Expressions, propertiesOf, PROPERTY, term, type Term, type Type } from './expressions';
import { combined, named, statement } from './modules';
import { LIGHT, select, type Query } from './select';
import { continuousWindow, filter, period } from './streams';

interface Column {
  declared: string;
  type: Type;
  /** The aggregate that feeds it. */
  fed?: string;
}

function aggregateColumn(dice: Dice, windowed: boolean): Column {
  const own = new Expressions(dice, propertiesOf());
  const of = (name: string, input: Type, type = input): Column => ({
    declared: `${name}(${input})`,
    type,
    fed: `${name}(${own.leaf(input)})`,
  });
  const number = dice.pick<Type>(['int', 'long', 'double']);
  return dice.oneOf(
    () => ({ declared: 'count(*)', type: 'long', fed: 'count(*)' }),
    () => ({ declared: 'count(distinct string)', type: 'long', fed: "count(distinct coalesce(id, ''))" }),
    () => ({ declared: 'sum(int, boolean)', type: 'int', fed: `sum(k, ${own.condition(0)})` }),
    () => of('sum', number),
    () => of(dice.pick(['avg', 'median', 'stddev']), 'double'),
    () => of(dice.pick(['min', 'max']) + (windowed ? dice.pick(['', 'ever']) : 'ever'), number),
    () => of(dice.pick(['firstever', 'lastever']), dice.pick<Type>(['string', 'int', 'boolean'])),
  );
}

export function table(dice: Dice): Query {
  const keys = dice.some(dice.chance(0.15) ? 0 : 1, dice.chance(0.25) ? 2 : 1, [
    'string',
    'int',
    'boolean',
  ] as Type[]);
  const names = keys.map((type) => PROPERTY[type]);
  const window = dice.chance(0.5) ? continuousWindow(dice).text : '';
  const aggregates = dice.chance(0.75) ? dice.several(1, 3, () => aggregateColumn(dice, window !== '')) : [];
  const columns: Column[] = [...aggregates, { declared: 'int', type: 'int' }];
  const note = `t${aggregates.length}`;
  const termsOf = (row: string): Term[] => columns.map(({ type }, index) => term(type, `${row}.t${index}`));
  const both = new Expressions(dice, [...termsOf('s'), ...propertiesOf('o')]);
  const byKey =
    names.length > 0 ? ` where ${names.map((name) => `s.${name} = o.${name}`).join(' and ')}` : '';
  const where = (): string => (dice.chance(0.6) ? byKey : ` where ${both.condition(0)}`);
  // `=` finds no row for a null key, and a second such row would be an error.
  const trigger = (type: string): string =>
    `on ${type}(${[...names.map((name) => `${name} is not null`), 'ts >= 0'].join(', ')}) as o`;
  const merge = (type: string): string =>
    `${trigger(type)} merge S as s${byKey} when not matched then insert select ${[...names, `k as ${note}`].join(', ')}` +
    dice.maybe(0.3, () => ` when matched and ${both.condition(0)} then delete`) +
    dice.maybe(
      aggregates.length > 0 && !window ? 0.3 : 0,
      () => ` when matched and o.ok then update set t0.reset()`,
    ) +
    ` when matched then update set ${note} = ${both.of('int', dice.between(0, 1))}`;
  const grouping = dice.chance(0.15)
    ? `${dice.pick(['rollup', 'cube'])}(${names.join(', ')})`
    : names.join(', ');
  const feed = `into table S select ${aggregates.map(({ fed }, index) => `${fed} as t${index}`).join(', ')} from ${filter(dice, 'A', 0.2)}${window}${names.length > 0 ? ` group by ${grouping}` : ''}`;
  const change = dice.oneOf(
    () => merge('B'),
    () => `${trigger('B')} delete from S as s${where()}`,
    () => `${trigger('B')} update S as s set ${note} = ${both.of('int', 1)}${where()}`,
  );
  const row = names.length > 0 ? `S[${names.map((name) => `o.${name}`).join(', ')}]` : 'S';
  const joined = {
    terms: both.terms,
    where: `(${where().slice(' where '.length) || 'true'})`,
    unordered: true,
  };
  const read = dice.oneOf<Query>(
    () =>
      select(
        dice,
        { from: 'C as o', terms: propertiesOf('o'), extras: termsOf(row) },
        { ...LIGHT, aggregate: 0, output: 0 },
      ),
    () => ({ text: `select ${row} as whole from C as o`, ordered: true }),
    () => ({
      text: `select ${list([`(select count(*) from S as s${where()}) as c0`, `exists (select * from S as s${where()}) as c1`, `(select s.t0 from S as s${byKey}) as c2`])} from C as o`,
      ordered: true,
    }),
    () => select(dice, { ...joined, from: 'C as o, S as s' }, { ...LIGHT, output: 0 }),
    () => {
      const query = select(dice, { ...joined, from: 'S as s' }, { ...LIGHT, output: 0, streams: 0 });
      return { ...query, text: `on C as o ${query.text}` };
    },
    () => ({ text: `select * from S output snapshot every ${period(dice)}`, ordered: false }),
  );
  const declared = [
    ...keys.map((type) => `${PROPERTY[type]} ${type} primary key`),
    ...columns.map((column, index) => `t${index} ${column.declared}`),
  ];
  return combined(
    statement(`create table S(${declared.join(', ')})`),
    statement(aggregates.length > 0 ? feed : merge('A')),
    // An event that leaves a window after its row was deleted has no right answer.
    ...(dice.chance(0.6) && !(window && change.includes('delete')) ? [statement(change)] : []),
    named(read),
  );
}
