import { digest, disambiguator } from '../../../base/structures/digests';
import { describeSplice, quote, type Splice, type Span } from '../../../base/text/splice';
import { annotationOf } from '../syntax/walk';
import type { Module } from '../syntax/statement-tree';
import { OPERATORS } from './operators';
import { Parts } from '../syntax/parts';
import type { ModuleText } from './text';

/** A mutant as an edit of its module, before anything is known of whether it compiles. */
export interface Edit extends Splice {
  id: string;
  likeness: string[];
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
    const name = annotationOf(statement, 'name');
    const owner = digest(text.words(name ?? statement));
    // A statement with no name is still known by what it reads, once its other clauses are edited.
    const streams = name ? [] : parts.selects.flatMap(({ from }) => from.map((stream) => text.words(stream)));
    const owners = streams.length > 0 ? [owner, digest(streams.join())] : [owner];
    const edits = Object.entries(OPERATORS).flatMap(([operator, find]) =>
      [...find(parts, text)].map(({ site, edits: steps, equivalent }): Edit => {
        const change = steps.map(({ replacement }) => replacement.replace(/\s+/g, ''));
        const id = uniqueId(JSON.stringify([owner, operator, text.words(site), change]));
        const splice = text.merge(steps);
        const around = text.words(site).includes(' ') ? site : surroundings(site, parts);
        const description = describe(splice, around, text);
        const fault = [
          operator,
          text.words(around),
          text.words({ start: around.start, end: site.start }),
          change,
        ];
        const likeness = owners.map((each) => digest(JSON.stringify([each, fault])));
        return { ...splice, id, likeness, operator, statement: index, site, description, equivalent };
      }),
    );
    return edits
      .filter((edit) => text.of(edit) !== edit.replacement)
      .sort((one, other) => one.start - other.start);
  });
}

function describe(edit: Splice, { start, end }: Span, text: ModuleText): string {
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
