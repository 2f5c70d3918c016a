// The deliberate differences in expressions, filters, patterns and contexts.
import { printExpression } from '../../lib/subjects/epl/syntax/print';
import type { Difference } from './differences';
import { agreesAfter, agreesWith, conjuncts, filtersIn, leaves, refusal } from './rewording';
import { type Row, textOfRow, texts } from './rows';

/** A property of the generator's events, with no tag before it. */
const OWN_PROPERTY = /(?<![.\w'"])(id|k|n|x|ok|ts)\b/;
const TAG = /\b(e\d+|a|b)[.[]/;
const PLAIN_COMPARISON = /^\w+( (=|!=|<>|<|<=|>|>=|is|is not) [\w.'"-]+)?$/;

/** Whether a pattern has a filter that reads a tag, with `or`, `not between`, `not in`, or a property in a list. */
const hasAlternatives = (epl: string): boolean =>
  filtersIn(epl)
    .flat()
    .some(({ start, end }) => {
      const text = epl.slice(start, end);
      return (
        epl.includes('pattern [') &&
        TAG.test(text) &&
        / or | not (between|in) | in \([^)]*(?<![.\w'])(id|k|n|x|ok|ts)\b/.test(text)
      );
    });

export const PATTERN_DIFFERENCES: Difference[] = [
  {
    title: 'A repeated tag read in until',
    explains: refusal(
      /(filter|guard) expression .* Property named 'e\d+\[\d]\.\w+' is not valid in any stream/,
      / until /,
    ),
  },
  {
    title: 'A value listed twice in a filter',
    explains: (found) =>
      agreesAfter(found, (conditions, textOf) =>
        conditions.flatMap(leaves).flatMap((leaf) => {
          if (leaf.kind !== 'in' || leaf.negated || !Array.isArray(leaf.among)) return [];
          const values = new Set(leaf.among.map((value) => printExpression(value)));
          const text = `${textOf(leaf.operand)} in (${[...values].join(', ')})`;
          return values.size < leaf.among.length ? [{ ...leaf, text }] : [];
        }),
      ),
  },
  {
    title: 'A range of very large numbers in a filter',
    explains: (found) =>
      agreesAfter(found, (conditions, textOf) =>
        conditions
          .flatMap(conjuncts)
          .filter((condition) => condition.kind === 'range' && /\d{16}/.test(textOf(condition)))
          .map((condition) => ({ ...condition, text: `coalesce(${textOf(condition)}, false)` })),
      ),
  },
  {
    title: 'Both sides of an or in a filter',
    explains: (found) =>
      agreesAfter(found, (conditions, textOf) =>
        conditions
          .filter((condition) => leaves(condition).length > conjuncts(condition).length)
          .map((condition) => ({ ...condition, text: `coalesce(${textOf(condition)}, false)` })),
      ),
  },
  {
    title: 'A key from a repeat inside a repeat',
    explains: refusal(
      /(every-distinct|guard) expression .*'e\d+\[\d]\.\w+' is ambiguous/,
      /every-distinct| while /,
    ),
  },
  {
    title: 'A reluctant repeat that reads a repeated variable',
    explains: agreesWith(/match_recognize .* define .*\[\d]/, /(V\d+\+)\?/g, '$1'),
  },
  {
    title: 'Events that leave a row pattern together',
    // A variable that takes every row, in a branch that never ends.
    explains: agreesWith(
      /(#|win:).* match_recognize .* define /,
      / pattern \((.*?)\)((?: interval .*)?) define /,
      ' pattern (($1) | (Each Never))$2 define Never as false, ',
    ),
  },
  {
    title: 'Two timers that end one branch',
    explains: ({ epl, ours, esper }) => {
      if (ours.error || esper.error || !epl.includes('every')) return false;
      const timers = /not \(*timer:interval|timer:within/.test(epl) ? epl.split('timer:').length - 1 : 0;
      const distinct = (rows: Row[]): string => [...new Set(rows.map(textOfRow))].sort().join();
      return (
        timers > 1 &&
        esper.expected.length > ours.expected.length &&
        distinct(esper.expected) === distinct(ours.expected)
      );
    },
  },
  {
    title: 'The tags of a repeat that a timer ends',
    explains: agreesWith(
      /every.* until \(*timer:/,
      /(?<= until \(*)timer:interval\([^()]*\)/g,
      '($& and timer:interval(0))',
    ),
  },
  {
    title: 'A null to compare with in a context',
    explains: (found) =>
      found.epl.includes('create context') &&
      found.scenario.some(({ data }) => Object.values(data ?? {}).includes(null)) &&
      agreesAfter(found, (conditions, textOf) =>
        conditions
          .flatMap(leaves)
          .filter((condition) => TAG.test(textOf(condition)) || textOf(condition).includes('context.'))
          .map((condition) => ({ ...condition, text: `coalesce(${textOf(condition)}, ts != ts)` })),
      ),
  },
  {
    title: 'The order of matches that wait on alternatives',
    explains: ({ epl, ours, esper }) =>
      !ours.error && !esper.error && hasAlternatives(epl) && texts(ours.expected) === texts(esper.expected),
  },
  {
    title: 'A method of a context property',
    explains: refusal(/Context property '[\w.]+\.\w+\(.*\)' is not a known property/, /create context/),
  },
  {
    title: 'A condition that does not read the event',
    explains: (found) =>
      /create context|pattern \[/.test(found.epl) &&
      agreesAfter(found, (conditions, textOf) =>
        conditions
          .flatMap(leaves)
          .filter((condition) => !OWN_PROPERTY.test(textOf(condition)))
          .map((condition) => ({ ...condition, text: `coalesce(${textOf(condition)}, ts != ts)` })),
      ),
  },
  {
    title: 'Branches that wait on the same filter',
    explains: (found) =>
      found.epl.includes('pattern [') &&
      agreesAfter(found, (conditions, textOf) => {
        const parts = conditions.flatMap(conjuncts).map(textOf);
        const [first, last] = [conditions[0], conditions.at(-1)];
        const shared = parts.some((part) => !TAG.test(part) && !PLAIN_COMPARISON.test(part));
        if (!first || !last || parts.length < 2 || !shared) return [];
        const text = `coalesce(${parts.map((part) => `(${part})`).join(' and ')}, false)`;
        return [{ start: first.start, end: last.end, text }];
      }),
  },
];
