// Where in a function node's code each mutant is judged: as far out as the code can be worked out without running it.
import { parseExpressionAt, type AnyNode } from 'acorn';
import { spliced, type Splice } from '../../../../../base/text/splice';
import { addTo } from '../../../../../base/structures/groups';
import { distance } from '../../../analysis/terms/distance';
import { Tallies } from '../../../analysis/terms/tallies';
import { attempt, UNKNOWN } from '../../../analysis/terms/term';
import type { SpliceMutant } from '../../../model/edits';
import type { Mark } from '../instrument';
import { pointsBefore } from '../points';
import { childrenOf, isCondition, type Syntax } from '../syntax';
import { canWrap, variableReader, type Variables } from '../wrapping';
import { CodeTerms, type CodeTerm } from './terms';

/** Called just before the real code of its place runs. */
export type CodeSite = (read: Variables, tallies: Tallies) => void;

/** A longer expression is judged in parts, since each of its mutants is parsed and worked out whole. */
const LONGEST_EXPRESSION = 400;
const LONGEST_BLOCK = 2000;

function onlyTruthMatters(node: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(node);
  if (node.type === 'AssignmentExpression') return false;
  if (parent?.type === 'UnaryExpression') return parent.operator === '!';
  if (parent?.type === 'LogicalExpression')
    return parent.operator !== '??' && onlyTruthMatters(parent, syntax);
  return parent?.type === 'ExpressionStatement' || isCondition(node, syntax);
}

const termOf = (node: AnyNode, terms: CodeTerms): CodeTerm | undefined =>
  terms.of(node) ?? terms.stored(node);

/** Places the mutants of one piece of code. Those that it cannot place are missing from `judged`. */
export class CodeSites {
  readonly judged = new Set<string>();
  readonly marks = new Map<AnyNode, Mark>();
  private readonly terms: CodeTerms;
  private readonly children = new Map<AnyNode, AnyNode[]>();
  private readonly pointBefore;
  private readonly variants = new Map<AnyNode, { id: string; term: CodeTerm }[]>();

  constructor(
    private readonly syntax: Syntax,
    mutants: SpliceMutant[],
    private readonly register: (site: CodeSite) => number,
  ) {
    this.terms = new CodeTerms(syntax.code);
    this.pointBefore = pointsBefore(syntax);
    for (const mutant of mutants) {
      const around = this.around(mutant);
      const removes = mutant.operator === 'BlockStatement' || mutant.operator === 'CallExpression';
      if (removes ? this.placeRemoval(mutant, around) : this.placeEdit(mutant, around))
        this.judged.add(mutant.id);
    }
    for (const node of this.variants.keys()) this.markExpression(node);
  }

  private childrenOf(node: AnyNode): AnyNode[] {
    if (!this.children.has(node)) this.children.set(node, childrenOf(node));
    return this.children.get(node) ?? [];
  }

  /** The nodes that hold the edit, from the outside in. */
  private around({ start, end }: Splice): AnyNode[] {
    const path: AnyNode[] = [];
    for (let node: AnyNode | undefined = this.syntax.root; node;) {
      path.push(node);
      node = this.childrenOf(node).find((child) => child.start <= start && end <= child.end);
    }
    return path;
  }

  private placeEdit(mutant: SpliceMutant, around: AnyNode[]): boolean {
    const { syntax, terms } = this;
    const places = around.filter(
      (each) =>
        each.end - each.start <= LONGEST_EXPRESSION &&
        canWrap(each, syntax) &&
        // `&&` binds tighter than `||`, so exchanging them regroups the operands around.
        !(mutant.operator === 'LogicalOperator' && syntax.parentOf(each)?.type === 'LogicalExpression'),
    );
    const whole = places.find((each) =>
      mutant.operator === 'AssignmentOperator' ? terms.stored(each) : terms.of(each),
    );
    // Behind a later point, coverage says more. With no point, the code has an effect even if it never runs.
    const point = this.pointBefore(around.at(-1) as AnyNode);
    const mayPassBy = (each: AnyNode): boolean =>
      each.type === 'LogicalExpression' && point !== undefined && this.pointBefore(each) === point;
    const node = whole ?? places.findLast(mayPassBy);
    if (!node) return false;
    const edit = { ...mutant, start: mutant.start - node.start, end: mutant.end - node.start };
    const code = `(${spliced(syntax.code.slice(node.start, node.end), edit)})`;
    const parsed = attempt(() => parseExpressionAt(code, 0, { ecmaVersion: 'latest' }), undefined);
    const term = parsed && termOf(parsed, new CodeTerms(code, !whole));
    if (!term) return false;
    addTo(this.variants, node, { id: mutant.id, term });
    return true;
  }

  private markExpression(node: AnyNode): void {
    const original = termOf(node, this.terms) ?? (new CodeTerms(this.syntax.code, true).of(node) as CodeTerm);
    const variants = this.variants.get(node) ?? [];
    const effect = onlyTruthMatters(node, this.syntax) ? Boolean : (value: unknown): unknown => value;
    const look = this.callFor(node, (read, tallies) => {
      if (!variants.some(({ id }) => tallies.of(id))) return;
      const expected = attempt(() => effect(original.value(read)), UNKNOWN);
      tallies.noteOperands(original, read);
      for (const { id, term } of variants) {
        tallies.of(id)?.judge(
          () => expected !== UNKNOWN && Object.is(effect(term.value(read)), expected),
          () => distance(original, term, read),
        );
      }
    });
    this.marks.set(node, { opening: ` __shakedown.second(${look},`, closing: ')' });
  }

  private placeRemoval({ id, operator, start, end, replacement }: SpliceMutant, around: AnyNode[]): boolean {
    const type = operator === 'BlockStatement' ? operator : 'ExpressionStatement';
    const isRoot = operator === 'BlockStatement' && !replacement.includes('{');
    const node = isRoot
      ? this.syntax.root
      : around.findLast((each) => each.type === type && each.start === start && each.end === end);
    if (!node || end - start > LONGEST_BLOCK) return false;
    const statements = node.type === 'BlockStatement' ? node.body : [node];
    const [first] = statements;
    const isIdle = this.terms.idle(statements);
    // Without a point before it, it holds something that has an effect even if it never runs.
    if (!first || !isIdle || this.pointBefore(node) === undefined) return false;
    const look = this.callFor(node, (read, tallies) => tallies.of(id)?.judge(() => isIdle(read)));
    // Braces keep it one statement. None of the statements that can be idle declares a name.
    const inner = this.marks.get(first) ?? { opening: '', closing: '' };
    this.marks.set(first, { opening: `{${look};${inner.opening}`, closing: `${inner.closing}}` });
    return true;
  }

  /** The call that hands a site the variables named in `node`. */
  private callFor(node: AnyNode, site: CodeSite): string {
    const { source, guarded } = variableReader([node], this.syntax);
    return `__shakedown.look(${this.register((read, tallies) => site(guarded(read), tallies))},${source})`;
  }
}
