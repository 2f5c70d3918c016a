import type { Splice, Span } from '../../../../base/text/splice';
import type { Call, Expression } from '../../syntax/expression-tree';
import type { Parts, Term } from '../../syntax/parts';
import type { ModuleText } from '../text';

export interface Mutation {
  /** The location, which all its variants share. */
  site: Span;
  edits: Splice[];
  equivalent?: string | undefined;
}

/** Finds one kind of fault in one statement. */
export type Operator = (parts: Parts, text: ModuleText) => Iterable<Mutation>;

export const replace = ({ start, end }: Span, replacement: string): Splice => ({ start, end, replacement });
export const insert = (at: number, replacement: string): Splice => ({ start: at, end: at, replacement });
export const between = (start: number, end: number): Span => ({ start, end });

/** A variant for each replacement of the text `at`. */
export function variants(site: Span, at: Span, replacements: string[]): Mutation[] {
  return replacements.map((replacement) => ({ site, edits: [replace(at, replacement)] }));
}

export const others = (all: string[], own: string): string[] => all.filter((one) => one !== own);

/** The function that the expression starts by calling, with its name in lower case. */
export function callOf(node: Expression): (Call & { word: string }) | undefined {
  const link = node.kind === 'chain' && !node.root ? node.links[0] : undefined;
  return link?.kind === 'call' ? { ...link, word: link.name.text.toLowerCase() } : undefined;
}

/** A condition that starts with `not` needs parentheses unless nothing tighter than `and` holds it. */
export function fitted(condition: string, { parent }: Term): string {
  const isLoose =
    !parent ||
    parent.kind === 'parentheses' ||
    (parent.kind === 'binary' && /^(and|or)$/.test(parent.operator));
  return isLoose ? condition : `(${condition})`;
}

/** An unnamed column is named after its text, so that any edit there shows. */
export const namesItself = ({ clause }: Term): boolean => clause.named === false;
