import type { AnyNode } from 'acorn';
import type { Splice } from '../../../../../base/text/splice';
import type { Syntax } from '../syntax';

export interface Range {
  start: number;
  end: number;
}

export interface CodeEdit extends Splice {
  operator: string;
  /** The code that its description quotes, if that is more than the edit. */
  shown?: Range;
  description?: string;
  /** Most edits parse by construction. One that may not is parsed to see. */
  mayNotParse?: boolean;
  invalid?: string;
  equivalent?: string;
}

export type Mutator = (node: AnyNode, syntax: Syntax) => CodeEdit[];

export function replace(
  { start, end }: Range,
  operator: string,
  replacement: string,
  shown?: Range,
): CodeEdit {
  return { operator, start, end, replacement, shown };
}

export function isText(node: AnyNode): boolean {
  return node.type === 'TemplateLiteral' || (node.type === 'Literal' && typeof node.value === 'string');
}
