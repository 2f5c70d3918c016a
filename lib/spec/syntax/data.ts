import { FUNCTIONS } from '../values/functions';
import { LIMITS } from '../limits';
import { plural } from '../../base/text/words';
import type { Cursor } from './cursor';
import type { Position } from '../../base/text/position';
import type { BinaryOperator, Data } from './tree';

/** Loosest first. Unary operators and `^` are tighter than all of these. */
const LEVELS: BinaryOperator[][] = [
  ['||'],
  ['&&'],
  ['==', '!='],
  ['<', '<=', '>', '>='],
  ['+', '-'],
  ['*', '/', '%'],
];

/** The reference makes each key bind tighter than its value. */
const REGROUPED: Partial<Record<BinaryOperator, BinaryOperator>> = { '+': '-', '*': '/' };

/** Inside `Name<…>` a bare `>` closes the arguments. */
export function parseData(cursor: Cursor, insideAngles = false): Data {
  return new DataParser(cursor).binary(0, insideAngles);
}

class DataParser {
  private operators = 0;

  constructor(private readonly cursor: Cursor) {}

  binary(level: number, insideAngles: boolean): Data {
    const operators = LEVELS[level];
    if (!operators) return this.unary();
    let left = this.binary(level + 1, insideAngles);
    const seen = new Set<BinaryOperator>();
    for (;;) {
      const operator = operators.find((text) => this.cursor.sees(text));
      if (!operator || (operator === '>' && insideAngles)) return left;
      const at = this.takeOperator();
      this.checkChain(operator, seen, at);
      seen.add(operator);
      left = { kind: 'binary', operator, operands: [left, this.binary(level + 1, insideAngles)], at };
    }
  }

  private checkChain(operator: BinaryOperator, seen: Set<BinaryOperator>, at: Position): void {
    const { report } = this.cursor;
    if (seen.size > 0 && /[<>]/.test(operator)) {
      throw report.error('comparisons do not chain; write a < x && x < b', at);
    }
    const earlier = REGROUPED[operator];
    if (earlier && seen.has(earlier)) {
      const ours = `(a ${earlier} b) ${operator} c`;
      const theirs = `a ${earlier} (b ${operator} c)`;
      report.warn(`this is read as ${ours}, but the RML reference reads ${theirs}; add parentheses`, at);
    }
  }

  private unary(operand: () => Data = () => this.power()): Data {
    const operator = this.cursor.peek().text;
    if (operator !== '-' && operator !== '!') return operand();
    const at = this.takeOperator();
    const inner = this.cursor.nested(() => this.unary(operand));
    if (operator === '-' && inner.kind === 'literal' && typeof inner.value === 'number') {
      return { kind: 'literal', value: -inner.value, at };
    }
    return { kind: 'unary', operator, operands: [inner], at };
  }

  private power(): Data {
    let left = this.operand();
    while (this.cursor.sees('^')) {
      const at = this.takeOperator();
      left = { kind: 'binary', operator: '^', operands: [left, this.unary(() => this.operand())], at };
    }
    return left;
  }

  private operand(): Data {
    const { cursor } = this;
    const { kind, at } = cursor.peek();
    const value = cursor.literal();
    if (value !== undefined) return { kind: 'literal', value, at };
    if (cursor.accept('[')) return { kind: 'list', operands: this.itemsUntil(']'), at };
    if (cursor.accept('(')) {
      const inner = this.inner();
      closeData(cursor, ')');
      return inner;
    }
    if (kind !== 'lower') throw cursor.unexpected('a value or a variable');
    return cursor.sees('(', 1) ? this.call() : { kind: 'variable', name: cursor.variable(), at };
  }

  private call(): Data {
    const { cursor } = this;
    const { text: name, at } = cursor.next();
    const arities = FUNCTIONS.get(name)?.arities;
    if (!arities) {
      throw cursor.report.error(
        `there is no function ${name}; there are ${[...FUNCTIONS.keys()].join(', ')}`,
        at,
      );
    }
    if (name === 'now' && !cursor.inGuard) {
      const example = 'hit(t) matches {…} with t == now();';
      throw cursor.report.error(`now() can stand only in a guard, as in "${example}"`, at);
    }
    cursor.expect('(');
    const operands = this.itemsUntil(')');
    if (!arities.includes(operands.length)) {
      const given = plural(operands.length, 'argument');
      throw cursor.report.error(`${name} is given ${given}, but takes ${arities.join(' or ')}`, at);
    }
    return { kind: 'call', name, operands, at };
  }

  private itemsUntil(close: string): Data[] {
    const items = this.cursor.sees(close) ? [] : this.cursor.separated(',', () => this.inner());
    closeData(this.cursor, close);
    return items;
  }

  private inner(): Data {
    return this.cursor.nested(() => this.binary(0, false));
  }

  private takeOperator(): Position {
    const { at } = this.cursor.next();
    const limit = LIMITS.operatorsInDataExpression;
    if (++this.operators > limit) {
      throw this.cursor.report.error(`this has more operators than the limit of ${limit}`, at);
    }
    return at;
  }
}

/** Catches the habits of other languages, at the token that stopped a data expression. */
export function refuseForeignOperator(cursor: Cursor): void {
  const { text, at } = cursor.peek();
  if (text === '=') throw cursor.report.error('the comparisons are ==, !=, <, <=, > and >=', at);
  if (/^(and|or)$/i.test(text)) throw cursor.report.error('write && for "and", and || for "or"', at);
}

export function closeData(cursor: Cursor, close: string): void {
  refuseForeignOperator(cursor);
  cursor.expect(close, `an operator or "${close}"`);
}
