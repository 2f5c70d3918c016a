import { isAggregate } from '../../syntax/aggregate-names';
import type { Splice, Span } from '../../../../base/text/splice';
import type { Expression } from '../../syntax/expression-tree';
import { printExpression } from '../../syntax/print';
import type { Select } from '../../syntax/statement-tree';
import { childrenOf } from '../../syntax/walk';
import type { Parts } from '../../syntax/parts';
import type { ModuleText } from '../text';
import { between, insert, replace, variants, type Operator } from './operator';

const JOINS = { inner: 'inner', left: 'left outer', right: 'right outer', full: 'full outer' };

const wheres = ({ clauses }: Parts): Expression[] =>
  clauses.filter(({ role }) => role === 'where').map(({ expression }) => expression);

/** Removes `span`, the `words` tokens before it and the blanks before those, but no line break that ends a comment. */
function removal(span: Span, words: number, text: ModuleText): Splice {
  const gap = between(text.before(span, words + 1).end, text.before(span, words).start);
  return replace(between(text.of(gap).trim() === '' ? gap.start : gap.end, span.end), '');
}

export const IWR: Operator = (parts, text) =>
  wheres(parts).map((where) => ({ site: where, edits: [removal(where, 1, text)] }));

export const ICN: Operator = (parts) =>
  wheres(parts).map((where) => ({
    site: where,
    edits: [insert(where.start, 'not ('), insert(where.end, ')')],
  }));

export const RSC: Operator = function* ({ statement }, text) {
  if (statement.kind !== 'select') return;
  const { streams, streamsAt, distinctAt, columns } = statement.select;
  const keyword = text.before(streamsAt ?? distinctAt ?? (columns[0] as Span));
  const site = between(keyword.start, (distinctAt ?? streamsAt ?? keyword).end);
  const own = streamsAt ? streams : '';
  // No word means `istream`, so `irstream` takes that one's place where it stands.
  for (const word of ['', streams === 'irstream' ? streams : 'istream', 'rstream']) {
    for (const distinct of [false, true]) {
      const keepsDistinct = distinct === (distinctAt !== undefined);
      if (word === own && keepsDistinct) continue;
      const isDefault = keepsDistinct && (word || 'istream') === streams;
      yield {
        site,
        edits: [replace(site, [keyword.text, word, distinct && 'distinct'].filter(Boolean).join(' '))],
        equivalent: isDefault ? '`istream` is the default' : undefined,
      };
    }
  }
};

export const RJR: Operator = ({ streams }) =>
  streams.flatMap(({ join }) => {
    if (!join) return [];
    const kinds = Object.entries(JOINS).flatMap(([kind, words]) =>
      kind === join.kind ? [] : `${words} join`,
    );
    return variants(join.kindAt, join.kindAt, kinds);
  });

export const ROM: Operator = function* ({ selects }) {
  for (const key of selects.flatMap(({ orderBy }) => orderBy)) {
    if (key.directionAt) yield* variants(key, key.directionAt, [key.descending ? 'asc' : 'desc']);
    else {
      yield { site: key, edits: [insert(key.end, ' asc')], equivalent: '`asc` is the default' };
      yield { site: key, edits: [insert(key.end, ' desc')] };
    }
  }
};

export const ROS: Operator = function* ({ selects }, text) {
  for (const { orderBy } of selects) {
    for (const [index, key] of orderBy.entries()) {
      const next = orderBy[index + 1];
      if (next)
        yield {
          site: between(key.start, next.end),
          edits: [replace(key, text.of(next)), replace(next, text.of(key))],
        };
    }
  }
};

/** A key leaves `group by`, and where it is selected its minimum or its maximum is taken. */
export const RGR: Operator = function* ({ selects }, text) {
  for (const select of selects) {
    for (const [index, key] of select.groupBy.entries()) {
      const next = select.groupBy[index + 1];
      const gone = next
        ? replace(between(key.start, next.start), '')
        : removal(key, index === 0 ? 2 : 1, text);
      for (const name of ['min', 'max']) {
        const edits = aggregated(key, name, select, text);
        yield { site: key, edits: [gone, ...edits] };
        if (edits.length === 0) break;
      }
    }
  }
};

function aggregated(key: Expression, name: string, select: Select, text: ModuleText): Splice[] {
  const printed = printExpression(key);
  const usesIn = (node: Expression): Splice[] => {
    if (printExpression(node) === printed) return [replace(node, `${name}(${text.of(node)})`)];
    return isAggregate(node) ? [] : childrenOf(node).flatMap(usesIn);
  };
  const inColumns = select.columns.flatMap(({ expression, alias }) => {
    const uses = usesIn(expression);
    if (uses.length === 0 || alias || select.insertInto?.columns) return uses;
    // The column keeps its name, or that alone would kill the mutant.
    const title = printExpression(expression);
    return [...uses, insert(expression.end, ` as ${/^\w+$/.test(title) ? title : `\`${title}\``}`)];
  });
  const elsewhere = [select.having ?? [], select.orderBy.map(({ expression }) => expression)].flat();
  return [...inColumns, ...elsewhere.flatMap(usesIn)];
}
