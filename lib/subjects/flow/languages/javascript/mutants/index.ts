import { digest } from '../../../../../base/structures/digests';
import type { AnyNode } from 'acorn';
import { describeSplice, spliced } from '../../../../../base/text/splice';
import type { Mutation, SourceFile } from '../../../analysis/mutations/excerpt';
import { splice } from '../../../model/edits';
import type { FlowNode } from '../../../model/flow-node';
import { codePoint, nodePoint } from '../../../model/points';
import { pointsBefore } from '../points';
import { syntaxError, syntaxOf, type CodeField, type Syntax } from '../syntax';
import { CALL_MUTATORS } from './calls';
import { CONTROL_MUTATORS } from './control';
import { LITERAL_MUTATORS } from './literals';
import type { CodeEdit } from './mutator';
import { OPERATOR_MUTATORS } from './operators';
import { scopeNamer } from './scope';
import { unobservedNodes, type Observed } from './unobserved';

const MUTATORS = [...OPERATOR_MUTATORS, ...LITERAL_MUTATORS, ...CONTROL_MUTATORS, ...CALL_MUTATORS];
const SUFFIXES: [CodeField, string][] = [
  ['initialize', ' (on start).js'],
  ['func', '.js'],
];
/** Two characters that would read as one token, or start a comment. */
const FUSES = /^([\w$\\\u0080-\uffff]{2}|\+\+|--|\/[/*])$/;

/** The bodies of a function node that parse, with their mutations. */
export function codeFiles(node: FlowNode, observed: Observed): SourceFile[] {
  return SUFFIXES.flatMap(([field, suffix]) => {
    const syntax = syntaxOf(node, field);
    if (!syntax) return [];
    return {
      suffix,
      language: 'javascript',
      text: syntax.code,
      mutations: mutationsOf(node, field, syntax, observed),
    };
  });
}

function mutationsOf(node: FlowNode, field: CodeField, syntax: Syntax, observed: Observed): Mutation[] {
  const { code } = syntax;
  const unobserved = unobservedNodes(syntax, observed);
  const pointBefore = pointsBefore(syntax);
  const placeInLine = linePlacer(code);
  const scopeOf = scopeNamer(syntax);
  const parts = [syntax.root, ...syntax.nodes].filter((part) => !unobserved.has(part));
  return parts.flatMap((part) =>
    editsOf(part, syntax).map((bare): Mutation => {
      const edit = spaced(bare, code);
      const { operator, start, end, replacement, shown = edit } = edit;
      const offset = pointBefore(part);
      const point = offset === undefined ? nodePoint(node.id) : codePoint(node.id, field, offset);
      const description = edit.description ?? describeSplice(code, edit, shown.start, shown.end);
      const identity = part === syntax.root ? 'all' : `${placeInLine(start)} ${part.type} ${replacement}`;
      return {
        operator,
        start,
        end,
        replacement,
        description: field === 'initialize' ? `on start, ${description}` : description,
        identity,
        likeness: [`${scopeOf(part)} ${identity} ${digest(code.slice(start, end).replace(/\s+/g, ''))}`],
        edits: [splice(node, [field], edit)],
        invalid: edit.mayNotParse ? syntaxError(spliced(code, edit), field) : edit.invalid,
        equivalent: edit.equivalent,
        reachedBy: field === 'func' ? [point] : undefined,
      };
    }),
  );
}

function editsOf(part: AnyNode, syntax: Syntax): CodeEdit[] {
  const edits: CodeEdit[] = [];
  for (const mutator of MUTATORS) for (const edit of mutator(part, syntax)) edits.push(edit);
  return edits;
}

/** Keeps the replacement apart from its neighbours: `a+-b` becomes `a- -b`, and not `a--b`. */
function spaced(edit: CodeEdit, code: string): CodeEdit {
  if (edit.operator === 'Regex') return edit;
  const gap = (left = '', right = ''): string => (FUSES.test(left + right) ? ' ' : '');
  const [before, after] = [code[edit.start - 1], code[edit.end]];
  const text = edit.replacement;
  const replacement = text ? gap(before, text[0]) + text + gap(text.at(-1), after) : gap(before, after);
  return replacement === text ? edit : { ...edit, replacement };
}

/** Names an offset by its line's text and its column after the indent, which edits of other lines leave alone. */
function linePlacer(code: string): (offset: number) => string {
  const lines = [...code.matchAll(/\S.*/g)].map(({ 0: text, index }) => ({
    index,
    print: digest(text.trimEnd()),
  }));
  const lineAt = new Uint32Array(code.length + 1);
  lines.forEach(({ index }, number) => lineAt.fill(number, index, lines[number + 1]?.index));
  return (offset) => {
    const line = lines[lineAt[offset] ?? 0];
    return line ? `${line.print} ${offset - line.index}` : '';
  };
}
