import type { FlowNode } from '../../model/flow-node';
import { codePoint, nodePoint } from '../../model/points';
import { describeSplice } from '../../../../base/text/splice';
import { splice, spliced } from '../../model/edits';
import { textIn } from '../../model/flow-map';
import { digest } from '../../../../base/structures/digests';
import { type Fault, type Passage } from '../passage';
import { CALL_MUTATORS } from './calls';
import { CONTROL_MUTATORS } from './control';
import { witnesses } from './coverage';
import { LITERAL_MUTATORS } from './literals';
import type { CodeEdit } from './mutator';
import { OPERATOR_MUTATORS } from './operators';
import { scopeNamer } from './scope';
import { parseCode, syntaxError, type CodeField, type Syntax } from './syntax';
import { unobservedNodes, type Observers } from './unobserved';

const MUTATORS = [...OPERATOR_MUTATORS, ...LITERAL_MUTATORS, ...CONTROL_MUTATORS, ...CALL_MUTATORS];
const SUFFIXES: [CodeField, string][] = [
  ['initialize', ' (on start).js'],
  ['func', '.js'],
];
/** Two characters that would read as one token, or start a comment. */
const FUSES = /^([\w$\\\u0080-\uffff]{2}|\+\+|--|\/[/*])$/;

/** The bodies of a function node that parse, with their faults. */
export function codePassages(node: FlowNode, observers: Observers): { suffix: string; passage: Passage }[] {
  if (node.type !== 'function') return [];
  return SUFFIXES.flatMap(([field, suffix]) => {
    const syntax = parseCode(textIn(node[field]), field);
    return syntax
      ? [{ suffix, passage: { text: syntax.code, faults: faultsOf(node, field, syntax, observers) } }]
      : [];
  });
}

function faultsOf(node: FlowNode, field: CodeField, syntax: Syntax, observers: Observers): Fault[] {
  const { code } = syntax;
  const unobserved = unobservedNodes(syntax, observers);
  const witness = witnesses(syntax);
  const placeInLine = linePlacer(code);
  const scopeOf = scopeNamer(syntax);
  const observed = [syntax.root, ...syntax.nodes].filter((part) => !unobserved.has(part));
  return observed.flatMap((part) =>
    MUTATORS.flatMap((mutator) => mutator(part, syntax)).map((bare): Fault => {
      const edit = spaced(bare, code);
      const { operator, start, end, replacement, shown = edit } = edit;
      const offset = witness(part);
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

/** Keeps the replacement apart from its neighbours: `a+-b` becomes `a- -b`, and not `a--b`. */
function spaced(edit: CodeEdit, code: string): CodeEdit {
  if (edit.operator === 'Regex') return edit;
  const gap = (left = '', right = ''): string => (FUSES.test(left + right) ? ' ' : '');
  const [before, after] = [code[edit.start - 1], code[edit.end]];
  const text = edit.replacement;
  return {
    ...edit,
    replacement: text ? gap(before, text[0]) + text + gap(text.at(-1), after) : gap(before, after),
  };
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
