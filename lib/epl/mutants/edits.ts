import { digest, disambiguator } from '../../mutation/ids';
import { describeSplice, quote, type Splice } from '../../mutation/splice';
import { annotationOf } from '../runtime/ranks';
import type { Span } from '../syntax/expression-tree';
import type { Module } from '../syntax/statement-tree';
import { OPERATORS } from './operators';
import { Parts } from '../syntax/parts';
import type { ModuleText } from './text';

/** A mutant as an edit of its module, before anything is known of whether it compiles. */
export interface Edit extends Splice {
  id: string;
  operator: string;
  /** Its index in the module. */
  statement: number;
  site: Span;
  description: string;
  equivalent: string | undefined;
}

/** In reading order. An id comes from the statement's name, or else its words, and from the words that change. */
export function listEdits({ statements }: Module, text: ModuleText): Edit[] {
  const uniqueId = disambiguator((seed, count) => digest(`${seed} ${count}`));
  return statements.flatMap((statement, index) => {
    const parts = new Parts(statement);
    const owner = digest(text.words(annotationOf(statement, 'name') ?? statement));
    const edits = Object.entries(OPERATORS).flatMap(([operator, find]) =>
      [...find(parts, text)].map(({ site, edits: steps, equivalent }): Edit => {
        const change = steps.map(({ replacement }) => replacement.replace(/\s+/g, ''));
        const id = uniqueId(JSON.stringify([owner, operator, text.words(site), change]));
        const splice = text.merge(steps);
        const description = describe(splice, site, parts, text);
        return { ...splice, id, operator, statement: index, site, description, equivalent };
      }),
    );
    return edits
      .filter((edit) => text.of(edit) !== edit.replacement)
      .sort((one, other) => one.start - other.start);
  });
}

function describe(edit: Splice, site: Span, parts: Parts, text: ModuleText): string {
  const { start, end } = text.words(site).includes(' ') ? site : surroundings(site, parts);
  if (edit.replacement === '' && edit.start <= start && end <= edit.end)
    return `${quote(text.of(edit))} was removed`;
  return describeSplice(text.whole, edit, Math.min(start, edit.start), Math.max(end, edit.end));
}

/** What makes a site of one word, such as a number, known among others like it. */
function surroundings(word: Span, { terms, views, patterns, selects }: Parts): Span {
  const holds = ({ start, end }: Span): boolean =>
    start <= word.start && word.end <= end && end - start > word.end - word.start;
  const expression = terms.findLast(({ node }) => node.kind !== 'period' && holds(node))?.node;
  const others = [
    ...views,
    ...patterns.map(({ node }) => node),
    ...selects.flatMap(({ columns, output, limit, orderBy }) =>
      [...columns, ...orderBy, output ?? [], limit ?? []].flat(),
    ),
  ];
  const [nearest] = [expression ?? [], others.filter(holds)]
    .flat()
    .sort((one, other) => one.end - one.start - (other.end - other.start));
  return nearest ?? terms.findLast(({ node }) => holds(node))?.node ?? word;
}
