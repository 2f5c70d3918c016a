// The deliberate differences in windows, joins, subqueries, named windows and output.
import type { Json } from '../../lib/base/input/json';
import type { Expression } from '../../lib/subjects/epl/syntax/expression-tree';
import type { Select } from '../../lib/subjects/epl/syntax/statement-tree';
import type { Difference, Disagreement } from './differences';
import { type Row, textOfRow, texts } from './rows';
import { agreesAfter, agreesWith, conjuncts, type Edit, edited, nodesOf, refusal } from './rewording';

type Rule = Difference['explains'];

/** In a module that matches `query`, the rows differ, but only in what `view` leaves out. */
const sameApartFrom =
  (query: RegExp, view: (rows: Row[]) => string[]): Rule =>
  ({ epl, ours, esper }: Disagreement) =>
    !ours.error &&
    !esper.error &&
    query.test(epl) &&
    texts(ours.expected) !== texts(esper.expected) &&
    view(ours.expected).sort().join() === view(esper.expected).sort().join();

export const SELECT_DIFFERENCES: Difference[] = [
  {
    title: 'A column name in the order of a rollup',
    explains: refusal(/group-by-clause expression 'c\d+'/, /group by (rollup|cube)\(.* order by /),
  },
  {
    title: 'A key inside an aggregate of a rollup',
    explains: refusal(/expression '.*\b\w+\(null\b.* (requires|parameter)/, /group by (rollup|cube)\(/),
  },
  {
    title: 'One aggregate twice in a rollup into a table',
    explains: agreesWith(
      /into table .* group by (rollup|cube)\(/,
      /(into table S select )(.*?)(\b\w+\(.*?\))( as t\d.*), \3( as t\d)(.*?)( from .*;)/,
      '$1$2$3$4$6$7\n$1$3$5$7',
    ),
  },
  {
    title: 'Three streams with inner and outer joins',
    explains: refusal(/^Not a 3-way join|^Error in stream \d streamsJoinedPerStream/, /outer join/),
  },
  {
    title: 'Is not, between numbers of two types',
    explains: (found) =>
      !found.ours.error &&
      !found.esper.error &&
      found.epl.includes(' is not ') &&
      found.agreesOn(withoutIsNot(found)),
  },
  {
    title: "A table's aggregate in group by or order by",
    explains: refusal(
      /Group-by expressions must refer to property names|order-by clause must also occur in the select/,
      /create table [^]*@name\('q'\).*\bs\.t\d/,
    ),
  },
  {
    title: "A table's row in a join",
    explains: sameApartFrom(/create table [^]*\*, .* as s\b/, (rows) =>
      rows.map((row) => {
        const { s, ...data } = row.data as Record<string, Json>;
        return textOfRow({ ...row, data: { ...data, s: Object.values(s ?? {}) } });
      }),
    ),
  },
  {
    title: 'The digits of a double as text',
    explains: sameApartFrom(/string|toString|valueOf/, (rows) =>
      rows.map((row) =>
        textOfRow(row).replace(/\d\.\d{13,}(E-?\d+)?/g, (text) => Number(text).toPrecision(10)),
      ),
    ),
  },
  {
    title: 'The last digits of avedev',
    explains: sameApartFrom(/avedev\(/, (rows) =>
      rows.map((row) => textOfRow(row).replace(/\d{15,}/g, (digits) => Number(digits).toPrecision(10))),
    ),
  },
  {
    title: 'A contained event that is null',
    explains: agreesWith(/T\[home/, /T\[home/g, 'T(home is not null)[home'),
  },
  {
    title: 'A rank by null',
    explains: async (found) => {
      // With a null id as well, Esper fails on the other wording.
      const key = /rank\(id, \d, (\w+)( asc| desc)?\)/.exec(found.epl)?.[1] ?? '';
      const hasNull = (name: string): boolean => found.scenario.some(({ data }) => data?.[name] === null);
      if (found.ours.error || found.esper.error || !hasNull(key)) return false;
      return (
        hasNull('id') ||
        found.agreesOn(found.epl.replace(/(rank\(id, \d, \w+( asc| desc)?)\)/g, '$1, ts * 0)'))
      );
    },
  },
  {
    title: 'The order of two groups',
    explains: agreesWith(
      /group by (?!.* output ).* order by /,
      / order by /,
      ' output every 1 events order by ',
    ),
  },
  {
    title: 'Limit 1 with a null to sort by',
    explains: agreesWith(/ limit (0, )?1\b/, / order by ([^;]*?) limit /, ' order by $1, $1 limit '),
  },
  {
    title: 'A snapshot of rows that having refuses',
    explains: sameApartFrom(/ having .* output (after .* )?snapshot /, (rows) =>
      rows.filter(({ data }) => data !== null).map(textOfRow),
    ),
  },
  {
    title: "A table's aggregate beside group by",
    explains: agreesWith(
      /create table [^]*, S as s .*group by /,
      /(?<=@name\('q'\).*)\bs\.t\d/,
      '(case when o.ts = o.ts then $& end)',
    ),
  },
  {
    title: 'An update that gives several events one key',
    explains: agreesWith(
      /create window W\S*unique\([^]* update /,
      /(?<=create window W)(\S*unique\()/,
      '#keepall$1',
    ),
  },
  {
    title: 'Output first after no contained events',
    explains: agreesWith(/T\S*\[stops.* output .*first /, /\[stops/, '[select * from stops'),
  },
  {
    title: 'An event that a named window turns away',
    explains: agreesWith(
      /create window W[^;]*(sort|rank|firsttime|_batch)\(/,
      /@name(?![^;]*\(select )/g,
      "@Hint('exclude_plan(true)') @name",
    ),
  },
  {
    title: 'A unique window with more conditions than keys',
    explains: agreesWith(
      /unique\(|rank\(/,
      /@name|create window/g,
      "@Hint('disable_unique_implicit_idx') $&",
    ),
  },
  {
    title: 'A range with reversed bounds in a lookup',
    explains: (found) =>
      agreesAfter(found, (conditions, textOf) =>
        conditions
          .flatMap(conjuncts)
          .filter((condition) => /^\w\.\w between \w\.\w and \w\.\w$/.test(textOf(condition)))
          .map((condition) => ({ ...condition, text: `coalesce(${textOf(condition)}, false)` })),
      ),
  },
  {
    title: 'A list or range that names its own stream',
    explains: (found) =>
      agreesAfter(found, (conditions, textOf) =>
        conditions
          .flatMap(conjuncts)
          .filter((condition) => /^(\w)\.\w+ (in [([]|between ).*\b\1\./.test(textOf(condition)))
          .map((condition) => ({ ...condition, text: `(${textOf(condition)}) = true` })),
      ),
  },
  {
    title: 'Select and delete on an empty window',
    explains: agreesWith(
      /select and delete/,
      /(select and delete [^;]* from W as w);/,
      '$1 where w.ts = w.ts;',
    ),
  },
  {
    title: 'Prior in removed rows that wait for output',
    explains: sameApartFrom(/select i?rstream .*prior\(.* output /, (rows) =>
      rows.map((row) => textOfRow(row.removed ? { ...row, data: null } : row)),
    ),
  },
  {
    title: 'Prior in rows whose events left before the output',
    explains: ({ epl, ours, esper }) =>
      !ours.error &&
      !esper.error &&
      /prior\(.*(#|win:).* output /.test(epl) &&
      lacksOnlyValues(ours.expected, esper.expected),
  },
  {
    title: 'The order of totals that having thins out',
    explains: ({ epl, ours, esper }) =>
      !ours.error &&
      !esper.error &&
      / having .* output .* order by /.test(epl) &&
      !epl.includes('group by') &&
      texts(ours.expected) === texts(esper.expected),
  },
  {
    title: 'After a remainder by zero',
    explains({ ours, esper }) {
      if (ours.error || esper.error || ours.failedAt === undefined || esper.runtimeErrors.length === 0)
        return false;
      const before = (rows: Row[]): string =>
        texts(rows.filter(({ time }) => time < (ours.failedAt as number)));
      return before(ours.expected) === before(esper.expected);
    },
  },
  {
    title: 'A timer that a deletion moves into the past',
    explains: (found) =>
      !found.esper.error &&
      found.esper.expected.some(({ time }, index, rows) => time < (rows[index - 1]?.time ?? 0)) &&
      sameApartFrom(/time_accum/, (rows) => rows.map((row) => textOfRow({ ...row, time: 0 })))(found),
  },
  {
    title: 'A where that is one method or column',
    explains: refusal(/^Expression has not been validated/, /(insert into .*|, S as s) where .*\w\.\w/),
  },
  {
    title: 'An offset on repeated totals',
    explains: ({ epl, ours, esper }) =>
      !ours.error &&
      !esper.error &&
      /output (after .* )?(all )?(every|at) .* limit (1, 2|2 offset 1)/.test(epl) &&
      !epl.includes('group by') &&
      isRepeatedIn(ours.expected, esper.expected),
  },
  {
    title: "A subtype's properties in another stream",
    explains: sameApartFrom(/create schema SubA[^]*(create window|insert into)/, (rows) =>
      rows.map((row) => textOfRow(row).replace(/"extra":[^,]*,/g, '')),
    ),
  },
];

/** Whether Esper has our rows, and besides them only one row and its removal at instants where we have none. */
function isRepeatedIn(ours: Row[], esper: Row[]): boolean {
  const instants = new Set(ours.map(({ time }) => time));
  const added = esper
    .filter(({ time }) => !instants.has(time))
    .map(({ time, removed }) => `${time} ${removed}`);
  const shared = esper.filter(({ time }) => instants.has(time));
  return new Set(added).size === added.length && shared.map(textOfRow).join() === ours.map(textOfRow).join();
}

/** `a is not b` as `not (a is b)`. A column with no alias is named after its text, and is given that name. */
function withoutIsNot({ epl, ours }: Disagreement): string {
  const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });
  const names = Object.keys((!ours.error && ours.expected[0]?.data) || {});
  const name = names.find((each) => each.includes(' is not '));
  const edits = (nodesOf(epl) as (Expression | Select)[]).flatMap((node): Edit[] => {
    if ('columns' in node && name && node.columns[0] && !node.columns[0].alias)
      return [insert(node.columns[0].end, ` as \`${name}\``)];
    if (
      !('operator' in node) ||
      node.operator !== 'is not' ||
      (node.right.kind === 'literal' && node.right.type === 'null')
    )
      return [];
    return [insert(node.start, '(not ('), { ...node.operatorAt, text: 'is' }, insert(node.end, '))')];
  });
  return edited(epl, edits);
}

/** Whether each of Esper's rows is ours, but for nulls in the place of some values. */
function lacksOnlyValues(ours: Row[], esper: Row[]): boolean {
  return (
    ours.length === esper.length &&
    ours.every((row, index) => {
      const theirs = esper[index] as Row;
      const lacking = Object.entries(theirs.data ?? {}).filter(([, value]) => value === null);
      const data = { ...(row.data as object), ...Object.fromEntries(lacking) };
      return textOfRow({ ...row, data }) === textOfRow(theirs);
    })
  );
}
