// The deliberate differences in windows, joins, subqueries, named windows and output.
import type { Json } from '../../lib/base/input/json';
import type { Difference, Disagreement } from './differences';
import { type Row, textOfRow } from './rows';
import { agreesAfter, conjuncts, refusal } from './rewording';

type Rule = Difference['explains'];

/** In a module that matches `query`, Esper agrees once a part is put in words that mean the same. */
const agreesWith =
  (query: RegExp, part: RegExp, replacement: string): Rule =>
  ({ epl, ours, esper, agreesOn }) =>
    !ours.error && !esper.error && query.test(epl) && agreesOn(epl.replace(part, replacement));

/** In a module that matches `query`, the rows are the same apart from what `view` leaves out. */
const sameApartFrom =
  (query: RegExp, view: (rows: Row[]) => string[]): Rule =>
  ({ epl, ours, esper }: Disagreement) =>
    !ours.error &&
    !esper.error &&
    query.test(epl) &&
    view(ours.expected).sort().join() === view(esper.expected).sort().join();

export const SELECT_DIFFERENCES: Difference[] = [
  {
    title: 'A column name in the order of a rollup',
    explains: refusal(/group-by-clause expression 'c\d+'/, /group by (rollup|cube)\(.* order by /),
  },
  {
    title: 'A key inside an aggregate of a rollup',
    explains: refusal(/expression '\w+\(null\)'/, /group by (rollup|cube)\(/),
  },
  {
    title: 'Three streams with inner and outer joins',
    explains: refusal(/^Not a 3-way join|^Error in stream \d streamsJoinedPerStream/, /outer join/),
  },
  {
    title: 'Is not, between numbers of two types',
    explains: agreesWith(/ is not /, /((?:\w\.)?\b[knx]) is not ((?:\w\.)?[knx]\b)/g, '(not ($1 is $2))'),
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
    title: 'Output first after no contained events',
    explains: agreesWith(/T\S*\[stops.* output .*first /, /\[stops/, '[select * from stops'),
  },
  {
    title: 'An event that a named window turns away',
    explains: agreesWith(
      /create window W\S*(sort|rank|firsttime|_batch)\(/,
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
    title: 'A list that names its own stream',
    explains: (found) =>
      agreesAfter(found, (conditions, textOf) =>
        conditions
          .flatMap(conjuncts)
          .filter((condition) => /^(\w)\.\w+ in \(.*\b\1\./.test(textOf(condition)))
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
    title: 'An offset on repeated totals',
    explains: ({ epl, ours, esper }) =>
      !ours.error &&
      !esper.error &&
      /output (after .* )?every .* limit (1, 2|2 offset 1)/.test(epl) &&
      !epl.includes('group by') &&
      isRepeatedIn(ours.expected, esper.expected),
  },
  {
    title: "A subtype's properties in a named window",
    explains: sameApartFrom(/create schema SubA[^]*create window/, (rows) =>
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
