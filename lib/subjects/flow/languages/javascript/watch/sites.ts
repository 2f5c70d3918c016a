// Where in a function node's code each mutant is judged: as far out as the code can be worked out without running it.
import { parseExpressionAt, type AnyNode } from 'acorn';
import { spliced, type Splice } from '../../../../../base/text/splice';
import { addTo } from '../../../../../base/structures/groups';
import { distance } from '../../../analysis/terms/distance';
import { Tallies } from '../../../analysis/terms/tallies';
import { attempt, unknown, UNKNOWN } from '../../../analysis/terms/term';
import type { SpliceMutant } from '../../../model/edits';
import type { Mark } from '../instrument';
import { pointsBefore } from '../points';
import { childrenOf, isCondition, type Syntax } from '../syntax';
import { CodeTerms, type CodeTerm, type Variables } from './terms';

/** Called just before the real code of its place runs. */
export type CodeSite = (read: Variables, tallies: Tallies) => void;

/** A longer expression is judged in parts, since each of its mutants is parsed and worked out whole. */
const LONGEST_EXPRESSION = 400;
const LONGEST_BLOCK = 2000;

/** Whether a call around the expression leaves its meaning alone. It would not for a target, a callee or a key. */
function canWrap(node: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(node);
  switch (parent?.type) {
    case 'VariableDeclarator':
      return node === parent.init && parent.id.type === 'Identifier';
    case 'AssignmentExpression':
      return node === parent.right && !parent.left.type.endsWith('Pattern');
    case 'CallExpression':
    case 'NewExpression':
      return node !== parent.callee;
    case 'MemberExpression':
      return parent.computed && node === parent.property;
    case 'Property':
      return (
        node === parent.value && !parent.shorthand && syntax.parentOf(parent)?.type === 'ObjectExpression'
      );
    case 'ArrowFunctionExpression':
      return node === parent.body;
    case 'ExpressionStatement':
      return parent.directive === undefined;
    case 'UnaryExpression':
      return parent.operator === '!';
    default:
      return /^((If|While|DoWhile|For|Return|Switch)Statement|SwitchCase|(Binary|Logical|Conditional|Array)Expression)$/.test(
        parent?.type ?? '',
      );
  }
}

function onlyTruthMatters(node: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(node);
  if (node.type === 'AssignmentExpression') return false;
  if (parent?.type === 'UnaryExpression') return parent.operator === '!';
  if (parent?.type === 'LogicalExpression')
    return parent.operator !== '??' && onlyTruthMatters(parent, syntax);
  return isCondition(node, syntax);
}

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

  private termOf(node: AnyNode, terms = this.terms): CodeTerm | undefined {
    return terms.of(node) ?? terms.stored(node);
  }

  private placeEdit(mutant: SpliceMutant, around: AnyNode[]): boolean {
    const { syntax } = this;
    const node = around.find(
      (each) =>
        each.end - each.start <= LONGEST_EXPRESSION &&
        canWrap(each, syntax) &&
        (mutant.operator === 'AssignmentOperator' ? this.terms.stored(each) : this.terms.of(each)),
    );
    if (!node) return false;
    // `&&` binds tighter than `||`, so exchanging them regroups the operands around.
    if (mutant.operator === 'LogicalOperator' && syntax.parentOf(node)?.type === 'LogicalExpression')
      return false;
    const edit = { ...mutant, start: mutant.start - node.start, end: mutant.end - node.start };
    const code = `(${spliced(syntax.code.slice(node.start, node.end), edit)})`;
    const parsed = attempt(() => parseExpressionAt(code, 0, { ecmaVersion: 'latest' }), undefined);
    const term = parsed && this.termOf(parsed, new CodeTerms(code));
    if (!term) return false;
    addTo(this.variants, node, { id: mutant.id, term });
    return true;
  }

  private markExpression(node: AnyNode): void {
    const original = this.termOf(node) as CodeTerm;
    const variants = this.variants.get(node) ?? [];
    const effect = onlyTruthMatters(node, this.syntax) ? Boolean : (value: unknown): unknown => value;
    const look = this.callFor(node, (read, tallies) => {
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
    const names = new Set(['undefined']);
    const pending = [node];
    for (const each of pending) {
      pending.push(...this.childrenOf(each));
      if (each.type === 'Identifier' && this.isVariable(each)) names.add(each.name);
    }
    const choices = [...names].map((name) => `__name===${JSON.stringify(name)}?${name}:`).join('');
    const guarded: CodeSite = (read, tallies) =>
      site((name) => (names.has(name) ? read(name) : unknown()), tallies);
    return `__shakedown.look(${this.register(guarded)},__name=>${choices}0)`;
  }

  /** Whether it is read as a variable by a term. Other names, such as keys and labels, may be reserved words. */
  private isVariable(node: AnyNode): boolean {
    const parent = this.syntax.parentOf(node);
    if (parent?.type === 'MemberExpression') return parent.computed || parent.object === node;
    const isSpecial = node.type === 'Identifier' && /^(await|yield|let|arguments|__name)$/.test(node.name);
    return (
      !isSpecial && !(parent && 'key' in parent && parent.key === node) && parent?.type !== 'MetaProperty'
    );
  }
}
