// Conditions in function code that can never be true, or never false.
import type { AnyNode, BinaryExpression, IfStatement, LogicalExpression } from 'acorn';
import { quoted } from '../../../analysis/conditions/log';
import { covers, intersection, isEmpty, isOvernight } from '../../../analysis/spans';
import { numberIn } from '../../../model/flow-map';
import { codePoint } from '../../../model/points';
import { constantIn } from '../clues/origins';
import { isCondition } from '../syntax';
import { MIRRORED, termsOf, type CodeReader } from './reader';

export class Conditions {
  constructor(private readonly code: CodeReader) {}

  read(): void {
    const { syntax } = this.code;
    for (const part of syntax.nodes) {
      if (part.type === 'IfStatement') this.readBranches(part);
      if (part.type === 'LogicalExpression') this.readLogic(part);
      if (part.type === 'BinaryExpression') this.readComparison(part);
      if (
        part.type === 'AssignmentExpression' &&
        part.operator === '=' &&
        constantIn(part.right) &&
        isCondition(part, syntax)
      )
        this.code.doubt(
          part,
          'assigns and does not compare, so it always goes the same way',
          'Write `===` in place of `=`.',
        );
      if (part.type === 'ReturnStatement' && part.argument?.type === 'ArrayExpression')
        this.readOutputs(part, part.argument.elements);
    }
  }

  private readBranches(first: IfStatement): void {
    const parent = this.code.syntax.parentOf(first);
    const earlier =
      parent?.type === 'IfStatement' && parent.alternate === first
        ? this.chainTo(parent)
        : this.leftBefore(first);
    const own = termsOf(first.test, '&&').flatMap((term) => this.code.boundOf(term) ?? []);
    const taker = earlier.find((test) => {
      const bound = this.code.boundOf(test);
      const isSame =
        this.code.textOf(test) === this.code.textOf(first.test) && !/\w\(/.test(this.code.textOf(test));
      return isSame || own.some(({ value, span }) => bound?.value === value && covers(bound.span, span));
    });
    if (!taker) return;
    const text = `can never take effect, because ${quoted(this.code.textOf(taker))} comes first and takes all its values`;
    const taken = first.consequent.type === 'BlockStatement' ? first.consequent.body[0] : first.consequent;
    this.code.doubt(first.test, text, 'Put the narrower test first.', {
      refutedBy: taken && codePoint(this.code.node.id, 'func', taken.start),
    });
  }

  private chainTo(branch: IfStatement): AnyNode[] {
    const parent = this.code.syntax.parentOf(branch);
    return [
      ...(parent?.type === 'IfStatement' && parent.alternate === branch ? this.chainTo(parent) : []),
      branch.test,
    ];
  }

  /** The tests of the `if (…) return` statements that stand right before it. */
  private leftBefore(branch: IfStatement): AnyNode[] {
    const parent = this.code.syntax.parentOf(branch);
    const before = parent?.type === 'BlockStatement' ? parent.body.slice(0, parent.body.indexOf(branch)) : [];
    const tests: AnyNode[] = [];
    for (const statement of before.reverse()) {
      if (statement.type !== 'IfStatement' || statement.alternate) break;
      const { consequent, test } = statement;
      if (
        (consequent.type === 'BlockStatement' ? consequent.body.at(-1) : consequent)?.type !==
        'ReturnStatement'
      )
        break;
      tests.push(test);
    }
    return tests;
  }

  private readLogic(node: LogicalExpression): void {
    const parent = this.code.syntax.parentOf(node);
    if (parent?.type === 'LogicalExpression' && parent.operator === node.operator) return;
    const terms = termsOf(node, node.operator);
    if (node.operator === '&&') return this.readConjunction(node, terms);
    if (node.operator !== '||') return;
    const [first, ...rest] = terms;
    const isTest = first?.type === 'BinaryExpression' && /^[!=]==?$/.test(first.operator);
    if (
      isTest &&
      isCondition(node, this.code.syntax) &&
      rest.some((term) => term.type === 'Literal' && term.value !== true && term.value)
    )
      return this.code.doubt(
        node,
        'is always true, because a value alone is no comparison',
        'Compare on both sides of `||`.',
      );
    if (this.differ(terms, /^!==?$/))
      this.code.doubt(
        node,
        'is always true, because every value differs from one of the two',
        'Write `&&` in place of `||`.',
      );
  }

  private readConjunction(node: AnyNode, terms: AnyNode[]): void {
    const bounds = terms.flatMap((term) => this.code.boundOf(term) ?? []);
    const [one, other] =
      bounds
        .flatMap((a, at) => bounds.slice(at + 1).map((b) => [a, b] as const))
        .find(([a, b]) => a.value === b.value && isEmpty(intersection(a.span, b.span))) ?? [];
    if (one?.isTime && other && isOvernight(one.span, other.span))
      this.code.doubt(
        node,
        'can never be true, because this span of time runs past midnight',
        'Join the two tests with `||`.',
        { kind: 'clock' },
      );
    else if (one || this.differ(terms, /^===?$/))
      this.code.doubt(
        node,
        'can never be true, because no value passes both tests',
        'Check the limits, or write `||` in place of `&&`.',
      );
  }

  /** Whether two of the terms compare one value with different texts. */
  private differ(terms: AnyNode[], operator: RegExp): boolean {
    const seen = new Map<string, unknown>();
    return terms.some((term) => {
      if (term.type !== 'BinaryExpression' || !operator.test(term.operator)) return false;
      const [[constant] = [], value] = [constantIn(term.right), this.code.textOf(term.left)];
      if (!constant || /\w\(/.test(value) || typeof constant === 'boolean') return false;
      const text = String(numberIn(constant) ?? constant);
      return (seen.get(value) ?? text) !== seen.set(value, text).get(value);
    });
  }

  private readComparison(node: BinaryExpression): void {
    const { left, right, operator } = node;
    if (/^[!=]==?$/.test(operator) && right.type === 'Identifier' && right.name === 'NaN')
      this.code.doubt(node, 'always goes the same way, because NaN equals nothing', 'Use `Number.isNaN(…)`.');
    if (operator in MIRRORED && left.type === 'BinaryExpression' && left.operator in MIRRORED)
      this.code.doubt(
        node,
        'compares true or false with its last value, and does not test a range',
        'Write two comparisons, joined by `&&`.',
      );
    const [wanted] = constantIn(right) ?? [];
    const isMessage = left.type === 'Identifier' && left.name === 'msg';
    const isRebound = (): boolean =>
      /\bmsg ?=[^=]|[(,{] ?msg\b[^.]|\bmsg (of|in)\b/.test(
        this.code.syntax.code.replace(this.code.textOf(node), ''),
      );
    if (isMessage && /^(string|number)$/.test(typeof wanted) && /^[<>!=]/.test(operator) && !isRebound())
      this.code.doubt(
        node,
        'always goes the same way, because `msg` is the whole message',
        'Test `msg.payload`.',
      );
    const isTypeTest =
      left.type === 'UnaryExpression' && left.operator === 'typeof' && /^[!=]==?$/.test(operator);
    const [type = 'undefined'] = constantIn(right) ?? [];
    const isUnquoted = right.type === 'Identifier' && right.name === 'undefined';
    if (
      isTypeTest &&
      (isUnquoted || !/^(undefined|object|boolean|number|string|function|bigint|symbol)$/.test(String(type)))
    )
      this.code.doubt(
        node,
        'always goes the same way, because `typeof` never gives that',
        'Compare with a name such as "number" or "undefined", in quotes.',
      );
  }

  private readOutputs(node: AnyNode, messages: (AnyNode | null)[]): void {
    const outputs = numberIn(this.code.node.outputs) ?? 1;
    let outer = this.code.syntax.parentOf(node);
    while (outer && !/Function/.test(outer.type)) outer = this.code.syntax.parentOf(outer);
    const last = messages.findLastIndex((message) => message && !constantIn(message));
    if (!outer && last >= outputs && outputs > 0)
      this.code.doubt(
        node,
        `sends to output ${last + 1}, which the node does not have`,
        "Add the output on the node's Setup tab, or put several messages for one output in a list of their own.",
        { isCertain: false },
      );
  }
}
