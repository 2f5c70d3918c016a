// Conditions in function code that can never be true, or never false.
import type { AnyNode, BinaryExpression, IfStatement, LogicalExpression } from 'acorn';
import type { Doubt } from '../../../../kernel/subject/evidence';
import { quoted } from '../../analysis/conditions/log';
import { covers, intersection, isEmpty, isOvernight, spanOf, type Span } from '../../analysis/spans';
import { numberIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { codePoint, nodePoint } from '../../model/points';
import { constantIn, Origins } from './clues/origins';
import { isCondition, syntaxOf, type Syntax } from './syntax';

const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const TIME_OF_DAY = /get(UTC)?Hours|\bhours?\b|^hh?$|\bhr\b|TimeString/i;
const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
};

/** The numbers for which a comparison of one value with a constant is true. */
interface Bound {
  value: string;
  span: Span;
  isTime: boolean;
}

const termsOf = (node: AnyNode, operator: string): AnyNode[] =>
  node.type === 'LogicalExpression' && node.operator === operator
    ? [node.left, node.right].flatMap((side) => termsOf(side, operator))
    : [node];

class CodeReader {
  readonly doubts: Doubt[] = [];
  private readonly origins: Origins;
  private readonly constants = new Map<string, AnyNode | undefined>();

  constructor(
    private readonly node: FlowNode,
    private readonly syntax: Syntax,
  ) {
    this.origins = new Origins(syntax);
    for (const part of syntax.nodes) {
      const [target, value] =
        part.type === 'VariableDeclarator'
          ? [part.id, part.init ?? undefined]
          : [
              part.type === 'AssignmentExpression'
                ? part.left
                : part.type === 'UpdateExpression' && part.argument,
            ];
      if (target && target.type === 'Identifier')
        this.constants.set(target.name, this.constants.has(target.name) ? undefined : value);
    }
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
        this.doubt(
          part,
          'assigns and does not compare, so it always goes the same way',
          'Write `===` in place of `=`.',
        );
      if (part.type === 'ReturnStatement' && part.argument?.type === 'ArrayExpression')
        this.readOutputs(part, part.argument.elements);
    }
  }

  private readBranches(first: IfStatement): void {
    const parent = this.syntax.parentOf(first);
    const earlier =
      parent?.type === 'IfStatement' && parent.alternate === first
        ? this.chainTo(parent)
        : this.leftBefore(first);
    const own = termsOf(first.test, '&&').flatMap((term) => this.boundOf(term) ?? []);
    const taker = earlier.find((test) => {
      const bound = this.boundOf(test);
      const isSame = this.textOf(test) === this.textOf(first.test) && !/\w\(/.test(this.textOf(test));
      return isSame || own.some(({ value, span }) => bound?.value === value && covers(bound.span, span));
    });
    if (!taker) return;
    const text = `can never take effect, because ${quoted(this.textOf(taker))} comes first and takes all its values`;
    const taken = first.consequent.type === 'BlockStatement' ? first.consequent.body[0] : first.consequent;
    this.doubt(first.test, text, 'Put the narrower test first.', {
      refutedBy: taken && codePoint(this.node.id, 'func', taken.start),
    });
  }

  private chainTo(branch: IfStatement): AnyNode[] {
    const parent = this.syntax.parentOf(branch);
    return [
      ...(parent?.type === 'IfStatement' && parent.alternate === branch ? this.chainTo(parent) : []),
      branch.test,
    ];
  }

  /** The tests of the `if (…) return` statements that stand right before it. */
  private leftBefore(branch: IfStatement): AnyNode[] {
    const parent = this.syntax.parentOf(branch);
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
    const parent = this.syntax.parentOf(node);
    if (parent?.type === 'LogicalExpression' && parent.operator === node.operator) return;
    const terms = termsOf(node, node.operator);
    if (node.operator === '&&') return this.readConjunction(node, terms);
    if (node.operator !== '||') return;
    const [first, ...rest] = terms;
    const isTest = first?.type === 'BinaryExpression' && /^[!=]==?$/.test(first.operator);
    if (
      isTest &&
      isCondition(node, this.syntax) &&
      rest.some((term) => term.type === 'Literal' && term.value !== true && term.value)
    )
      return this.doubt(
        node,
        'is always true, because a value alone is no comparison',
        'Compare on both sides of `||`.',
      );
    if (this.differ(terms, /^!==?$/))
      this.doubt(
        node,
        'is always true, because every value differs from one of the two',
        'Write `&&` in place of `||`.',
      );
  }

  private readConjunction(node: AnyNode, terms: AnyNode[]): void {
    const bounds = terms.flatMap((term) => this.boundOf(term) ?? []);
    const [one, other] =
      bounds
        .flatMap((a, at) => bounds.slice(at + 1).map((b) => [a, b] as const))
        .find(([a, b]) => a.value === b.value && isEmpty(intersection(a.span, b.span))) ?? [];
    if (one?.isTime && other && isOvernight(one.span, other.span))
      this.doubt(
        node,
        'can never be true, because this span of time runs past midnight',
        'Join the two tests with `||`.',
        { kind: 'clock' },
      );
    else if (one || this.differ(terms, /^===?$/))
      this.doubt(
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
      const [[constant] = [], value] = [constantIn(term.right), this.textOf(term.left)];
      if (!constant || /\w\(/.test(value) || typeof constant === 'boolean') return false;
      const text = String(numberIn(constant) ?? constant);
      return (seen.get(value) ?? text) !== seen.set(value, text).get(value);
    });
  }

  private readComparison(node: BinaryExpression): void {
    const { left, right, operator } = node;
    if (/^[!=]==?$/.test(operator) && right.type === 'Identifier' && right.name === 'NaN')
      this.doubt(node, 'always goes the same way, because NaN equals nothing', 'Use `Number.isNaN(…)`.');
    if (operator in MIRRORED && left.type === 'BinaryExpression' && left.operator in MIRRORED)
      this.doubt(
        node,
        'compares true or false with its last value, and does not test a range',
        'Write two comparisons, joined by `&&`.',
      );
    const isTypeTest =
      left.type === 'UnaryExpression' && left.operator === 'typeof' && /^[!=]==?$/.test(operator);
    const [type = 'undefined'] = constantIn(right) ?? [];
    const isUnquoted = right.type === 'Identifier' && right.name === 'undefined';
    if (
      isTypeTest &&
      (isUnquoted || !/^(undefined|object|boolean|number|string|function|bigint|symbol)$/.test(String(type)))
    )
      this.doubt(
        node,
        'always goes the same way, because `typeof` never gives that',
        'Compare with a name such as "number" or "undefined", in quotes.',
      );
  }

  private readOutputs(node: AnyNode, messages: (AnyNode | null)[]): void {
    const outputs = numberIn(this.node.outputs) ?? 1;
    let outer = this.syntax.parentOf(node);
    while (outer && !/Function/.test(outer.type)) outer = this.syntax.parentOf(outer);
    const last = messages.findLastIndex((message) => message && !constantIn(message));
    if (!outer && last >= outputs && outputs > 0)
      this.doubt(
        node,
        `sends to output ${last + 1}, which the node does not have`,
        "Add the output on the node's Setup tab, or put several messages for one output in a list of their own.",
        { isCertain: false },
      );
  }

  private boundOf(node: AnyNode): Bound | undefined {
    if (node.type !== 'BinaryExpression') return undefined;
    const [left, right] = [this.numberOf(node.left), this.numberOf(node.right)];
    const [tested, limit, operator] =
      right === undefined
        ? [node.right, left, MIRRORED[node.operator] ?? node.operator]
        : [node.left, right, node.operator];
    const span =
      limit === undefined || (left !== undefined && right !== undefined)
        ? undefined
        : spanOf(operator, limit);
    const value = this.textOf(tested);
    if (!span || /random|\+\+|--|shift|pop/.test(value)) return undefined;
    const isTime = [value, this.textOf(this.origins.definitionOf(tested))].some((text) =>
      TIME_OF_DAY.test(text),
    );
    return { value, span, isTime };
  }

  /** Also of a sum of constants, of a variable that is given one value, and of a time such as "06:30". */
  private numberOf(node: AnyNode, depth = 0): number | undefined {
    const [constant] = constantIn(node) ?? [];
    if (typeof constant === 'number') return constant;
    if (typeof constant === 'string')
      return /^\d\d:\d\d$/.test(constant) ? Number(constant.replace(':', '.')) : undefined;
    const inner = (part?: AnyNode): number | undefined =>
      part && depth < 5 ? this.numberOf(part, depth + 1) : undefined;
    if (node.type === 'Identifier') return inner(this.constants.get(node.name));
    const [left, right] = node.type === 'BinaryExpression' ? [inner(node.left), inner(node.right)] : [];
    return left === undefined || right === undefined
      ? undefined
      : ARITHMETIC[(node as BinaryExpression).operator]?.(left, right);
  }

  private textOf({ start, end }: AnyNode): string {
    return this.syntax.code.slice(start, end).replace(/\s+/g, ' ');
  }

  private doubt(part: AnyNode, text: string, cure: string, more: Partial<Doubt> = {}): void {
    const [element, key] = [this.node.id, this.textOf(part)];
    const shownBy = [nodePoint(element)];
    this.doubts.push({
      kind: 'dead',
      element,
      key,
      text: `has ${quoted(key)}, which ${text}`,
      cure,
      isCertain: true,
      shownBy,
      ...more,
    });
  }
}

export function codeDoubts(node: FlowNode): Doubt[] {
  const syntax = syntaxOf(node, 'func');
  return syntax ? new CodeReader(node, syntax).doubts : [];
}
