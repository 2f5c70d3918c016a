import { parseArguments } from './arguments';
import type { Cursor } from './cursor';
import { closeData, parseData } from './data';
import type { Position } from '../../base/text/position';
import type { Combinator, Expression, Form, Use } from './tree';

/** Loosest first. */
const INFIX: [symbol: string, kind: Combinator][] = [
  ['|', 'shuffle'],
  ['\\/', 'union'],
  ['/\\', 'intersection'],
];
const POSTFIX: Record<string, 'star' | 'optional' | 'closure'> = {
  '*': 'star',
  '?': 'optional',
  '!': 'closure',
};
const OPERAND_STARTS = new Set(['(', '{', 'if', 'empty', 'all']);
const ADVICE = new Map([
  ['||', 'write \\/ for either expression, or | for both in any order'],
  ['&&', 'write /\\ for both expressions at once'],
  ['>>', 'only one event type can stand before >>; declare a type that covers them all'],
]);

export class ExpressionParser {
  readonly expressions: Expression[] = [];

  constructor(
    private readonly cursor: Cursor,
    private readonly declared: Set<string>,
  ) {}

  expression(): Expression {
    const expression = this.cursor.nested(() => this.infix(0));
    const { text, at } = this.cursor.peek();
    const advice = ADVICE.get(text);
    if (advice) throw this.cursor.report.error(advice, at);
    return expression;
  }

  private add<T extends Form>(form: T, at: Position): T & { id: number; at: Position } {
    const expression = { ...form, id: this.expressions.length, at };
    this.expressions.push(expression);
    return expression;
  }

  /** All four are associative. Nested to the right, a chain is walked with no work left behind. */
  private chain(kind: Combinator, operands: Expression[]): Expression {
    return operands.reduceRight((right, left) => this.add({ kind, left, right }, left.at));
  }

  private infix(level: number): Expression {
    const operator = INFIX[level];
    if (!operator) return this.concatenation();
    const operands = this.cursor.separated(operator[0], () => this.infix(level + 1));
    return this.chain(operator[1], operands);
  }

  private concatenation(): Expression {
    const operands = [this.postfix()];
    while (this.seesOperand()) operands.push(this.postfix());
    return this.chain('concatenation', operands);
  }

  private seesOperand(): boolean {
    const { cursor } = this;
    const { kind, text } = cursor.peek();
    if (kind !== 'lower' && kind !== 'upper') return OPERAND_STARTS.has(text);
    return !cursor.seesEquation() && !cursor.seesDeclaration();
  }

  private postfix(): Expression {
    const { cursor } = this;
    const { at } = cursor.peek();
    let body = this.operand();
    for (;;) {
      const kind = cursor.peek().kind === 'fixed' ? POSTFIX[cursor.peek().text] : undefined;
      if (kind) {
        cursor.next();
        body = this.add({ kind, body }, at);
      } else if (cursor.accept('+')) {
        body = this.add({ kind: 'plus', body, rest: this.add({ kind: 'star', body }, at) }, at);
      } else if (this.seesTimed('within')) {
        const { at: keyword } = cursor.peek();
        body = this.add({ kind: 'within', body, milliseconds: this.duration() }, keyword);
      } else if (cursor.sees('{') && !cursor.sees('let', 1) && !cursor.sees('var', 1)) {
        body = this.add({ kind: 'times', body, count: this.count() }, at);
      } else {
        return body;
      }
    }
  }

  /** The words are not reserved: in plain RML no number can follow a name. */
  private seesTimed(word: string): boolean {
    return this.cursor.sees(word) && ['duration', 'number'].includes(this.cursor.peek(1).kind);
  }

  private duration(): number {
    const { cursor } = this;
    cursor.next();
    if (cursor.peek().kind !== 'duration')
      throw cursor.unexpected('a duration with its unit: ms, s, min, h or d');
    return cursor.literal() as number;
  }

  private count(): number {
    const { cursor } = this;
    cursor.expect('{');
    if (!/^\d{1,15}$/.test(cursor.peek().text))
      throw cursor.unexpected('a whole number of repeats, or "let"');
    const count = Number(cursor.next().text);
    cursor.expect('}', '"}" (a repeat count is one number)');
    return count;
  }

  private operand(): Expression {
    const { cursor } = this;
    const { kind, at } = cursor.peek();
    if (this.seesTimed('within')) {
      throw cursor.report.error('"within" follows what is due, as in "ack within 5s"', at);
    }
    if (this.seesTimed('quiet')) return this.add({ kind: 'quiet', milliseconds: this.duration() }, at);
    if (kind === 'lower') return this.useOrFilter();
    if (kind === 'upper') return this.reference();
    if (cursor.accept('empty')) return this.add({ kind: 'empty' }, at);
    if (cursor.accept('all')) return this.add({ kind: 'all' }, at);
    if (cursor.accept('if')) return this.conditional(at);
    if (cursor.accept('{')) return this.block(at);
    cursor.expect('(', 'an event type, an equation or "("');
    const inner = this.expression();
    cursor.expect(')', `")" to close the "(" at ${at.line}:${at.column}`);
    return inner;
  }

  private useOrFilter(): Expression {
    const { cursor } = this;
    const { text: name, at } = cursor.next();
    const selector: Use = this.add({ kind: 'use', name, args: parseArguments(cursor, this.declared) }, at);
    if (!cursor.accept('>>')) return selector;
    const left = this.expression();
    const right = cursor.accept(':') ? this.expression() : this.add({ kind: 'all' }, at);
    return this.add({ kind: 'filter', selector, left, right }, at);
  }

  private reference(): Expression {
    const { cursor } = this;
    const { text: name, at } = cursor.next();
    if (!cursor.accept('<')) return this.add({ kind: 'reference', name, args: [] }, at);
    const args = cursor.separated(',', () => parseData(cursor, true));
    closeData(cursor, '>');
    return this.add({ kind: 'reference', name, args }, at);
  }

  private conditional(at: Position): Expression {
    const { cursor } = this;
    cursor.expect('(', '"(" around the condition');
    const condition = parseData(cursor);
    closeData(cursor, ')');
    const left = this.expression();
    cursor.expect('else', '"else" (write "else empty" if nothing is due)');
    return this.add({ kind: 'if', condition, left, right: this.expression() }, at);
  }

  private block(at: Position): Expression {
    const { cursor } = this;
    if (!cursor.accept('var')) cursor.expect('let', '"let" (a pattern belongs in a declaration)');
    const names = cursor.separated(',', () => cursor.variable());
    cursor.expect(';', '"," or ";" after the variable');
    const inner = this.expression();
    cursor.expect('}', `"}" to close the "{" at ${at.line}:${at.column}`);
    return names.reduceRight((body: Expression, name) => this.add({ kind: 'let', name, body }, at), inner);
  }
}
