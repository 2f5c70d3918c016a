import { digest, disambiguator } from '../../mutation/ids';
import type { Splice } from '../../mutation/splice';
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
        return { ...text.merge(steps), id, operator, statement: index, site, equivalent };
      }),
    );
    return edits
      .filter((edit) => text.of(edit) !== edit.replacement)
      .sort((one, other) => one.start - other.start);
  });
}
