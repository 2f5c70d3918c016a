import type { Splice, Span } from '../../../base/text/splice';
import type { Constraint } from '../model/elements';
import type { ConstraintNode } from '../syntax/tree';
import type { OperatorCode } from './catalogue';

/** One fault, as changes to the model's text. */
export interface Edit {
  operator: OperatorCode;
  /** The class or association that holds it. */
  element: string;
  /** Such as `Bin::fits`. */
  name: string;
  at: Span;
  description: string;
  splices: Splice[];
  /** Tried in turn, if the splices leave the model invalid. */
  otherwise?: Pick<Edit, 'description' | 'splices'>[];
  /** It cannot upset a type or a name, which spares checking the whole model again. */
  isSafe?: boolean;
  /** Set if it changes this constraint alone. */
  constraint?: Constraint;
  equivalent?: string;
  reachedBy?: string[];
}

/** Makes the edits of one element, which share all but their operator, description and splices. */
export const editMaker =
  (shared: Pick<Edit, 'element' | 'name' | 'at' | 'reachedBy'>) =>
  (operator: OperatorCode, description: string, ...splices: Splice[]): Edit => ({
    ...shared,
    operator,
    description,
    splices,
  });

export const replace = ({ start, end }: Span, replacement: string): Splice => ({ start, end, replacement });
export const insert = (at: number, text: string): Splice => ({ start: at, end: at, replacement: text });
export const textAt = (text: string, { start, end }: Span): string => text.slice(start, end);

/** With its lines, if nothing else stands on them. */
export function remove(text: string, { start, end }: Span): Splice {
  const lineStart = text.lastIndexOf('\n', start - 1) + 1;
  const rest = /^[ \t;]*\r?\n/.exec(text.slice(end, end + 200))?.[0];
  const isAlone = rest !== undefined && text.slice(lineStart, start).trim() === '';
  return isAlone
    ? { start: lineStart, end: end + rest.length, replacement: '' }
    : { start, end, replacement: '' };
}

/** Takes an item out of a list, with its comma. */
export function removeItem(items: Span[], index: number): Splice {
  const [before, item, after] = [items[index - 1], items[index] as Span, items[index + 1]];
  return after
    ? replace({ start: item.start, end: after.start }, '')
    : replace({ start: before?.end ?? item.start, end: item.end }, '');
}

/** One with no name stays as `true`, or the later ones would be numbered anew. */
export const removeClause = (text: string, clause: ConstraintNode): Splice =>
  clause.name ? remove(text, clause) : replace(clause.body, 'true');

/** Of two that overlap, the one that starts first is made. */
export function applied(text: string, splices: Splice[]): string {
  let [result, done] = ['', 0];
  for (const { start, end, replacement } of splices.toSorted(
    (one, other) => one.start - other.start || other.end - one.end,
  )) {
    if (start < done) continue;
    result += text.slice(done, start) + replacement;
    done = end;
  }
  return result + text.slice(done);
}

/** The one splice that turns a text into another. */
export function difference(before: string, after: string): Splice {
  const most = Math.min(before.length, after.length);
  let [start, tail] = [0, 0];
  while (start < most && before[start] === after[start]) start += 1;
  start = before.lastIndexOf('\n', start - 1) + 1;
  while (tail < most - start && before[before.length - 1 - tail] === after[after.length - 1 - tail])
    tail += 1;
  return { start, end: before.length - tail, replacement: after.slice(start, after.length - tail) };
}
