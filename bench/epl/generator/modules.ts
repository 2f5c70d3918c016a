// Modules of several statements: streams that feed streams, named windows, variables and contexts.
import type { Dice } from './dice';
import { list, optional } from './draft';
import { Expressions, propertiesOf, PROPERTY, term, TYPES, type Term, type Type } from './expressions';
import { PatternWriter } from './patterns';
import { LIGHT, select, type Query, type Source } from './select';
import { single, subqueryTerms } from './sources';
import { anyWindow, continuousWindow, filter, NO_WINDOW, period, slidingWindow } from './streams';

export const named = ({ text, ordered }: Query, name = 'q', before = ''): Query => ({
  text: `@name('${name}') ${before}${text};`,
  ordered,
});
export const statement = (text: string): Query => ({ text: `${text};`, ordered: true });
export const combined = (...parts: Query[]): Query => ({
  text: list(
    parts.map(({ text }) => text),
    '\n',
  ),
  ordered: parts.every(({ ordered }) => ordered),
});
const someWindow = (dice: Dice): typeof NO_WINDOW =>
  dice.chance(0.4) ? NO_WINDOW : dice.chance(0.5) ? slidingWindow(dice) : anyWindow(dice);
const COLUMNS = [...TYPES.map((type) => PROPERTY[type]), 'ts'];

/** Columns that make an event of the usual shape. */
function reshaped(from: Expressions, timestamp: string, withNames = true): string {
  const values = TYPES.map((type) => from.of(type, from.dice.chance(0.2) ? 1 : 0));
  return [...values, timestamp]
    .map((value, index) => (withNames ? `${value} as ${COLUMNS[index]}` : value))
    .join(', ');
}

export function insertInto(dice: Dice): Query {
  const own = new Expressions(dice, propertiesOf());
  const producer = (target: string, type: string): string => {
    const window = dice.pick(['', '', slidingWindow(dice).text, '#length_batch(2)']);
    const head = `insert ${window ? dice.pick(['', '', 'rstream ', 'irstream ']) : ''}into ${target}`;
    const from = `from ${filter(dice, type, 0.3)}${window}${dice.maybe(0.1, () => ` output ${dice.pick(['', 'last '])}every ${period(dice)}`)}`;
    return dice.oneOf(
      () => `${head} select ${reshaped(own, 'ts')} ${from}`,
      () => `${head}(${COLUMNS.join(', ')}) select ${reshaped(own, 'ts', false)} ${from}`,
      () => `${head} select max(k) as k, count(*) as n, avg(x) as x, id, ok, ts ${from}`,
    );
  };
  const stream = dice.pick(['Mid', 'Mid', 'site.mid']);
  const split = (): string =>
    `on A insert into ${stream} select * where ${own.condition(0)} insert into Rest select *${dice.maybe(0.5, () => ` where ${own.condition(0)}`)}${dice.maybe(0.5, () => ' output all')}`;
  const consumer = (type: string, name = 'q'): Query =>
    named(select(dice, single(dice, someWindow(dice), type), LIGHT), name);
  const paired = `select a.ts as c0, b.ts as c1, b.k as c2 from pattern [every a=A -> b=${filter(dice, stream, 0.5, propertiesOf('a'))}]`;
  return dice.oneOf(
    () => combined(statement(producer(stream, 'A')), consumer(stream)),
    () =>
      combined(statement(`insert into ${stream} select * from ${filter(dice, 'A', 0.5)}`), consumer(stream)),
    () => combined(statement(producer(stream, 'A')), statement(producer('Tail', stream)), consumer('Tail')),
    () =>
      combined(
        statement(`insert into ${stream} select ${reshaped(own, 'ts')} from A`),
        statement(`insert into ${stream} select ${reshaped(own, 'ts')} from B`),
        consumer(stream),
      ),
    () => combined(statement(producer(stream, 'A')), named({ text: paired, ordered: true })),
    () => combined(statement(split()), consumer(stream, 'q1'), consumer('Rest', 'q2')),
  );
}

export function namedWindow(dice: Dice): Query {
  const window = dice.chance(0.4)
    ? { text: '#keepall' }
    : dice.chance(0.75)
      ? continuousWindow(dice)
      : anyWindow(dice);
  const both = new Expressions(dice, [...propertiesOf('w'), ...propertiesOf('o')]);
  const link = (): string =>
    dice.chance(0.7)
      ? dice.pick(['w.id = o.id', 'w.id = o.id', 'w.k = o.k', 'w.x < o.x'])
      : both.condition(1);
  const where = (): string => dice.maybe(0.9, () => ` where ${link()}`);
  const assignments = (): string =>
    list(dice.some(1, 2, TYPES).map((type) => `${PROPERTY[type]} = ${both.of(type, dice.between(0, 1))}`));
  const trigger = (): string => `on ${filter(dice, 'B', 0.3)} as o`;
  const when = (): string => dice.maybe(0.4, () => ` and ${both.condition(0)}`);
  const clauses = (): string[] => [
    ` when matched${when()} then update set ${assignments()}`,
    ` when matched${when()} then delete`,
    ` when not matched then insert select ${reshaped(new Expressions(dice, propertiesOf('o')), 'o.ts')}`,
  ];
  const change = dice.oneOf(
    () => `${trigger()} delete from W as w${where()}`,
    () => `${trigger()} update W as w set ${assignments()}${where()}`,
    () => `${trigger()} merge W as w${where()}${list(dice.some(1, 3, clauses()), '')}`,
    () => `${trigger()} select and delete w.ts as c0, o.ts as c1 from W as w${where()}`,
    () =>
      `on pattern [every timer:interval(${period(dice)})] delete from W${dice.maybe(0.7, () => ' where k > 1')}`,
  );
  // One trigger can change several events, which Esper finds through hash tables.
  const unordered = true;
  const read = dice.oneOf(
    () => ({ text: 'select irstream * from W', ordered: false }),
    () =>
      select(
        dice,
        { ...single(dice, NO_WINDOW, 'W'), windowed: true, unordered },
        { ...LIGHT, aggregate: 0.5 },
      ),
    () =>
      select(
        dice,
        { from: 'C as o', terms: propertiesOf('o'), extras: subqueryTerms(dice, 'W') },
        { ...LIGHT, aggregate: 0 },
      ),
    () =>
      select(
        dice,
        {
          from: `C${dice.pick([' as o unidirectional', '#length(2) as o'])}, W as w`,
          where: `(${link()})`,
          terms: both.terms,
          unordered,
        },
        LIGHT,
      ),
    () => {
      const query = select(
        dice,
        { from: 'W as w', where: `(${link()})`, terms: both.terms, unordered },
        { ...LIGHT, output: 0, streams: 0 },
      );
      return { ...query, text: `on C as o ${query.text}` };
    },
  );
  const shape = dice.pick([
    'as A',
    'as select * from A',
    '(id string, k int, n long, x double, ok boolean, ts long)',
  ]);
  return combined(
    statement(`create window W${window.text} ${shape}`),
    statement(
      `insert into W select ${shape.startsWith('(') ? COLUMNS.join(', ') : '*'} from ${filter(dice, 'A', 0.2)}`,
    ),
    ...(dice.chance(0.85)
      ? [named({ text: change, ordered: false }, dice.chance(0.3) ? 'q2' : 'change')]
      : []),
    named(read),
  );
}

export function variables(dice: Dice): Query {
  const types = dice.some(1, 2, TYPES);
  const terms = types.map((type, index) => term(type, `v${index}`));
  const values = new Expressions(dice, [...terms, ...propertiesOf('o')]);
  const value = (type: Type): string =>
    dice.chance(0.12)
      ? new Expressions(dice, subqueryTerms(dice)).leaf(type)
      : values.of(type, dice.between(0, 1));
  const setter = `on ${filter(dice, 'B', 0.3)} as o set ${list(types.map((type, index) => `v${index} = ${value(type)}`))}`;
  const source = dice.chance(0.2)
    ? patternSource(dice, terms, 'A')
    : single(dice, someWindow(dice), 'A', terms);
  return combined(
    ...types.map((type, index) =>
      statement(`create variable ${type} v${index}${dice.maybe(0.85, () => ` = ${values.literal(type)}`)}`),
    ),
    named({ text: setter, ordered: true }, dice.chance(0.3) ? 'q2' : 'set'),
    named(select(dice, { ...source, extras: terms }, LIGHT)),
  );
}

function patternSource(dice: Dice, outer: Term[], type: string): Source {
  const terms = [...propertiesOf('a'), ...propertiesOf('b')];
  return {
    from: `pattern [every a=${filter(dice, type, 0.5, outer)} -> b=${filter(dice, type, 0.4, propertiesOf('a'))}]`,
    terms,
  };
}

export function context(dice: Dice): Query {
  const key = dice.pick<Type>(['string', 'string', 'int', 'boolean']);
  const own = new Expressions(dice, propertiesOf());
  const keyed = `partition by ${PROPERTY[key]} from ${filter(dice, 'A', 0.25)}`;
  const ending = (): string => (dice.chance(0.6) ? `after ${period(dice)}` : filter(dice, 'C', 0.3));
  const [definition, terms] = dice.oneOf<[string, Term[]]>(
    () => [keyed, [term(key, 'context.key1')]],
    () => [keyed, [term(key, 'context.key1')]],
    () => [`${keyed}, ${PROPERTY[key]} from B`, [term(key, 'context.key1')]],
    () => [
      'partition by id and ok from A',
      [term('string', 'context.key1'), term('boolean', 'context.key2')],
    ],
    () => [`${keyed}${optional(` terminated after ${period(dice)}`)}`, [term(key, 'context.key1')]],
    () =>
      dice.oneOf<[string, Term[]]>(
        () => [`start ${dice.pick(['@now', 'B', `after ${period(dice)}`])} end ${ending()}`, []],
        () => [
          `initiated by ${filter(dice, 'B', 0.5)} as b terminated ${ending()}`,
          propertiesOf('context.b'),
        ],
        () => [
          `group ${own.condition(0)} as one, group ${own.condition(0)} as two from A`,
          [term('string', 'context.label')],
        ],
      ),
  );
  const source = dice.chance(0.2)
    ? patternSource(dice, [], 'A')
    : single(dice, someWindow(dice), 'A', definition.startsWith('init') ? terms : []);
  const ends = /\b(end|terminated)\b/.test(definition) && dice.chance(0.5);
  const query = select(
    dice,
    { ...source, ...(terms.length > 0 && { extras: terms }) },
    { ...LIGHT, aggregate: 0.6, ...(ends && { output: 0, order: 0 }) },
  );
  const text =
    query.text +
    (ends
      ? optional(
          ` output ${source.unordered || dice.chance(0.6) ? 'snapshot' : dice.pick(['last', 'all'])} when terminated`,
        )
      : '');
  // Esper visits the partitions that one event or instant touches in the order of a hash table.
  const several = /^(initiated|group)/.test(definition) || /sec|min|time|output/.test(definition + text);
  return combined(
    statement(`create context Part ${definition}`),
    named({ text, ordered: query.ordered && !several }, 'q', 'context Part '),
  );
}

export function priorities(dice: Dice): Query {
  const statements = dice.some(2, 4, [0, 1, 2, 3, 5, 10]).map((priority, index) => {
    const source = dice.chance(0.2)
      ? patternSource(dice, [], 'A')
      : { ...single(dice, NO_WINDOW), from: filter(dice, 'A', 0.6) };
    const query = select(dice, source, { ...LIGHT, group: 0, output: 0, streams: 0 });
    return named(query, `q${index}`, `@Priority(${priority}) ${dice.maybe(0.2, () => '@Drop ')}`);
  });
  return combined(...statements);
}

export function pattern(dice: Dice): Query {
  const writer = new PatternWriter(dice);
  const query = patternQuery(dice, writer);
  return writer.multiplies ? { ...query, mostEvents: 9 } : query;
}

function patternQuery(dice: Dice, writer: PatternWriter): Query {
  const from = `pattern [${writer.pattern()}]`;
  if (writer.tags.length > 0 && dice.chance(0.2)) {
    const window = dice.pick(['', slidingWindow(dice).text, `#time_batch(${period(dice)})`]);
    return named(
      select(dice, { from: from + optional(window), terms: writer.tags.flatMap(propertiesOf) }, LIGHT),
    );
  }
  const columns = writer.tags.flatMap((tag, index) => [`${tag}.ts as t${index}`, `${tag}.k as k${index}`]);
  return named({
    text: `select ${dice.chance(0.1) ? '*' : list([...columns, '1 as one'])} from ${from}`,
    ordered: true,
  });
}
