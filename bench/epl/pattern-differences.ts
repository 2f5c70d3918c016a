// The deliberate differences in expressions, filters, patterns and contexts.
import { printExpression } from '../../lib/subjects/epl/syntax/print';
import type { Difference } from './differences';
import { agreesAfter, conjuncts, leaves, refusal } from './rewording';

/** A property of the generator's events, with no tag before it. */
const OWN_PROPERTY = /(?<![.\w'"])(id|k|n|x|ok|ts)\b/;
const TAG = /\b(e\d+|a|b)[.[]/;
const PLAIN_COMPARISON = /^\w+( (=|!=|<>|<|<=|>|>=|is|is not) [\w.'"-]+)?$/;

export const PATTERN_DIFFERENCES: Difference[] = [
  {
    title: 'A repeated tag read in until',
    explains: refusal(
      /filter expression .* Property named 'e\d+\[\d]\.\w+' is not valid in any stream/,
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
