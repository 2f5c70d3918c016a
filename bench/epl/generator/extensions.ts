// Declared expressions, events that last or contain others, `update istream`, groupings, schedules and nested contexts.
import type { Dice } from './dice';
import { list } from './draft';
import { Expressions, NUMERIC, propertiesOf, PROPERTY, term, TYPES } from './expressions';
import { combined, named, statement } from './modules';
import { LIGHT, select, type Query } from './select';
import { single } from './sources';
import { filter, NO_WINDOW, period, slidingWindow } from './streams';

const columnsOf = (values: string[]): string => list(values.map((value, index) => `${value} as c${index}`));
const maybeWindow = (dice: Dice): typeof NO_WINDOW => (dice.chance(0.3) ? NO_WINDOW : slidingWindow(dice));

export function declared(dice: Dice): Query {
  const [first, second] = [dice.pick(TYPES), dice.pick(TYPES)];
  const ofEvent = new Expressions(dice, propertiesOf('e'));
  const ofValues = new Expressions(dice, [term('int', 'v'), term('double', 'w')]);
  const own = new Expressions(dice, propertiesOf('a'));
  const declarations = [
    `expression one { e => ${ofEvent.of(first, dice.between(0, 2))} }`,
    `expression two { (v, w) => ${ofValues.of(second, dice.between(1, 2))} }`,
    `expression three { e => (select count(*) from B#length(3) as a where a.${dice.pick(['id = e.id', 'k < e.k'])}) }`,
  ];
  const extras = [
    term(first, 'one(a)'),
    { type: second, text: () => `two(${own.of('int', dice.between(0, 1))}, ${own.leaf('double')})` },
    term('long', 'three(a)'),
  ];

  const source = { from: `A${maybeWindow(dice).text} as a`, terms: own.terms, extras };
  const query = dice.chance(0.2)
    ? {
        text: `select new { p = one(a), r = ${own.of(own.anyType(), 1)} } as made from A as a`,
        ordered: true,
      }
    : select(dice, source, { ...LIGHT, aggregate: 0, order: 0, streams: 0, output: 0 });
  return dice.chance(0.5)
    ? combined(...declarations.map((each) => statement(`create ${each}`)), named(query))
    : named(query, 'q', `${declarations.join(' ')} `);
}

const RELATIONS: [names: string, mostLimits: number][] = [
  ['before after coincides overlaps overlappedBy during includes', 2],
  ['meets metBy starts startedBy finishes finishedBy', 1],
];

export function intervals(dice: Dice): Query {
  const relation = (): string => {
    const [names, mostLimits] = dice.pick(RELATIONS);
    const limits = dice.several(0, mostLimits, () => `, ${dice.pick(['0', '500', '1000', period(dice)])}`);
    return `${dice.pick(['a', 'a', 'a', 'a.ts'])}.${dice.pick(names.split(' '))}(${dice.pick(['b', 'b', 'b', 'b.ended'])}${limits.join('')})`;
  };
  const job = (name: string, from: string): Query[] => [
    statement(`create schema ${name}(ts long, ended long) starttimestamp ts endtimestamp ended`),
    statement(
      `insert into ${name} select ts - coalesce(n % 4, 0) * 500 as ts, ts + coalesce(k % 5, 0) * 500 as ended from ${from}`,
    ),
  ];
  return combined(
    ...job('Fill', 'A'),
    ...job('Drain', dice.pick(['A', 'B'])),
    named({
      text: `select ${columnsOf(dice.several(2, 5, relation))} from Fill#length(3) as a, Drain#length(2) as b`,
      ordered: false,
    }),
  );
}

export function contained(dice: Dice): Query {
  const stop = new Expressions(dice, [term('string', 'bin'), term('int', 'kg')]);
  const withTag = dice.chance(0.4);
  const where = dice.maybe(0.4, () => ` where ${stop.with([term('string', 'tag')]).condition(0)}`);
  const from = `T${dice.maybe(0.2, () => "(tag != 'a')")}[${withTag ? 'select tag, bin, kg from ' : ''}${dice.chance(0.25) ? 'home' : `stops${where}`}]`;
  const window = dice.pick(['', slidingWindow(dice).text, '#length_batch(3)']);
  const terms = withTag ? [...stop.terms, term('string', 'tag')] : stop.terms;
  return named(select(dice, { from: from + window, terms, windowed: window !== '' }, LIGHT));
}

export function updates(dice: Dice): Query {
  const own = new Expressions(dice, propertiesOf());
  const stream = dice.pick(['A', 'Mid']);
  const prioritised = dice.chance(0.4);
  const changes = dice.several(1, 3, (index) => {
    const assignments = dice
      .some(1, 2, TYPES)
      .map((type) => `${PROPERTY[type]} = ${own.of(type, dice.between(0, 1))}`);
    const annotations = prioritised ? `@Priority(${(index * 2) % 3}) ${dice.maybe(0.2, () => '@Drop ')}` : '';
    return statement(
      `${annotations}update istream ${stream} set ${list(assignments)}${dice.maybe(0.7, () => ` where ${own.condition(0)}`)}`,
    );
  });
  return combined(
    statement(`insert into Mid select ${Object.values(PROPERTY).join(', ')}, ts from A`),
    ...changes,
    named(select(dice, single(dice, maybeWindow(dice), stream), LIGHT)),
  );
}

export function groupings(dice: Dice): Query {
  const keys = dice.some(2, 3, ['id', 'k', 'ok']);
  const own = new Expressions(dice, propertiesOf());
  const total = (more = ''): string =>
    `${dice.pick(['sum', 'avg', 'max', 'count'])}(${own.leaf(dice.pick(NUMERIC))}${more})`;
  const from = `from A${dice.pick([maybeWindow(dice).text, '#length_batch(3)'])}`;
  const output = dice.maybe(
    0.3,
    () => ` output ${dice.pick(['', 'last ', 'snapshot '])}every ${period(dice)}`,
  );
  if (dice.chance(0.5)) {
    const local = dice.several(1, 3, () => total(`, group_by: ${dice.pick([...keys, '()'])}`));
    const group = dice.maybe(0.5, () => ` group by ${keys.join(', ')}`);
    return named({
      text: `select ${columnsOf([...keys, total(), ...local])} ${from}${group}${output}`,
      ordered: false,
    });
  }
  const [a, b] = keys;
  const sets = dice.oneOf(
    () =>
      `grouping sets(${dice
        .some(1, 3, [`${a}`, `${b}`, '()'])
        .concat(`(${keys.join(', ')})`)
        .join(', ')})`,
    () => `${a}, grouping sets(${keys.slice(1).join(', ')}, ())`,
    () => `${dice.pick(['rollup', 'cube'])}((${a}, ${b})${keys[2] ? `, ${keys[2]}` : ''})`,
    () => `grouping sets(${a}, rollup(${keys.slice(1).join(', ')}))`,
  );
  const columns = columnsOf([...keys, total(), `grouping_id(${a}, ${b})`]);
  return named({
    text: `select ${dice.maybe(0.4, () => 'irstream ')}${columns} ${from} group by ${sets}${output}`,
    ordered: false,
  });
}

function schedule(dice: Dice): string {
  const count = dice.pick(['', '', '1', '3']);
  const date = `1970-01-01T00:00:0${dice.between(0, 9)}Z`;
  const seconds = dice.between(1, 4);
  const parts = dice.pick([
    `iso: 'R${count}/PT${seconds}S'`,
    `iso: 'R${count}/${date}/PT${seconds}S'`,
    `iso: '${dice.pick([date, `PT${seconds}S`, `${date}/PT${seconds}S`])}'`,
    `period: ${seconds} sec, repetitions: ${count || -1}${dice.maybe(0.5, () => `, date: '${date}'`)}`,
  ]);
  return `timer:schedule(${parts})`;
}

export function schedulesAndConsuming(dice: Dice): Query {
  const taking = (tag: string, outer = propertiesOf('a')): string =>
    `${tag}=${filter(dice, 'A', 0.6, tag === 'a' ? [] : outer)}${dice.maybe(0.6, () => `@consume${dice.pick(['', '(2)', '(3)'])}`)}`;
  const pattern = dice.oneOf(
    () => `every ${schedule(dice)} -> a=A -> b=A`,
    () => `every a=A -> ${dice.pick(['', 'every '])}${schedule(dice)} -> b=B`,
    () => `every ${taking('a')} -> ${taking('b')}`,
    () => `every ${taking('a')} or every ${taking('b', [])}`,
    () => `every (${taking('a')} and ${taking('b', [])})`,
  );
  return named({
    text: `select a.ts as c0, a.k as c1, b.ts as c2 from pattern [${pattern}]`,
    ordered: false,
  });
}

export function nestedContext(dice: Dice): Query {
  const own = new Expressions(dice, propertiesOf());
  const key = (): string => dice.pick(['id', 'k', 'ok']);
  const level = (): string =>
    dice.oneOf(
      () => `partition by ${key()} from A`,
      () =>
        `coalesce by ${dice.pick(['hash_code', 'consistent_hash_crc32'])}(${dice.pick(['id', 'k', 'n', 'id, k'])}) from A granularity ${dice.between(1, 4)}${dice.maybe(0.4, () => ' preallocate')}`,
      () => `group ${own.condition(0)} as one, group ${own.condition(0)} as two from A`,
      () => `start ${dice.pick(['@now', 'B'])} end ${dice.pick(['C', `after ${period(dice)}`])}`,
      () => `initiated by ${filter(dice, 'B', 0.5)} terminated after ${period(dice)}`,
    );
  const levels = dice.several(1, dice.chance(0.2) ? 3 : 2, level);
  const definition =
    levels.length > 1 ? levels.map((each, index) => `context L${index} ${each}`).join(', ') : levels[0];
  const query = select(dice, single(dice, maybeWindow(dice)), {
    ...LIGHT,
    aggregate: 0.7,
    output: 0,
    order: 0,
  });
  return combined(
    statement(`create context Part ${definition}`),
    named({ text: query.text, ordered: false }, 'q', 'context Part '),
  );
}
