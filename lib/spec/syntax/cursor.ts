import { parseDuration } from '../../base/time/duration';
import type { InputError } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import { LIMITS } from '../limits';
import type { Report } from '../report';
import { endOf, stringValue, type Token } from './tokens';
import type { Position } from '../../base/text/position';
import { exactNumber } from '../../base/input/long-integer';

const CONSTANTS = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** Walks the tokens for the parsers, and words their errors. */
export class Cursor {
  /** Only a guard is evaluated at a known moment, so only there can the clock be read. */
  inGuard = false;
  private index = 0;
  private depth = 0;
  private readonly variableNames = new Set<string>();

  constructor(
    private readonly tokens: Token[],
    readonly report: Report,
  ) {}

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  next(): Token {
    const token = this.peek();
    this.index += 1;
    return token;
  }

  /** Returns a function that goes back to here, and forgets the variables that were read since. */
  mark(): () => void {
    const { index, variableNames } = this;
    const { size } = variableNames;
    return () => {
      this.index = index;
      for (const name of [...variableNames].slice(size)) variableNames.delete(name);
    };
  }

  sees(text: string, ahead = 0): boolean {
    return this.peek(ahead).text === text;
  }

  accept(text: string): boolean {
    const seen = this.sees(text);
    if (seen) this.index += 1;
    return seen;
  }

  expect(text: string, wanted = `"${text}"`): void {
    if (!this.accept(text)) throw this.unexpected(wanted);
  }

  unexpected(wanted: string): InputError {
    const { kind, text, at } = this.peek();
    const reserved = kind === 'fixed' && /^[a-z]/.test(text) ? 'the reserved word ' : '';
    const found = kind === 'end' ? 'the end of the text' : `${reserved}"${text}"`;
    return this.report.error(`expected ${wanted}, but found ${found}`, at);
  }

  /** A forgotten semicolon is reported where it belongs, not at the next statement. */
  endStatement(statement: string): void {
    if (this.accept(';')) return;
    const previous = this.peek(-1);
    const { kind, at } = this.peek();
    if (kind !== 'end' && at.line === previous.at.line) throw this.unexpected(`";" to end ${statement}`);
    throw this.report.error(`a semicolon is missing at the end of ${statement}`, endOf(previous));
  }

  separated<T>(separator: string, parseItem: () => T): T[] {
    const items = [parseItem()];
    while (this.accept(separator)) items.push(parseItem());
    return items;
  }

  nested<T>(parse: () => T): T {
    if (this.depth >= LIMITS.nesting) {
      throw this.report.error(
        `this is nested deeper than the limit of ${LIMITS.nesting} levels`,
        this.peek().at,
      );
    }
    this.depth += 1;
    try {
      return parse();
    } finally {
      this.depth -= 1;
    }
  }

  variable(): string {
    if (this.peek().kind !== 'lower') throw this.unexpected('a variable, which starts with a small letter');
    const { text, at } = this.next();
    return this.countVariable(text, at);
  }

  countVariable(text: string, at: Position): string {
    if (this.variableNames.add(text).size > LIMITS.variableNames) {
      throw this.report.error(`there are more variable names than the limit of ${LIMITS.variableNames}`, at);
    }
    return text;
  }

  parameters(): string[] {
    const names = new Set<string>();
    do {
      const { text, at } = this.peek();
      if (names.has(text)) throw this.report.error(`the parameter ${text} is given twice`, at);
      names.add(this.variable());
    } while (this.accept(','));
    return [...names];
  }

  /** Takes a number, a duration (as milliseconds), a string, `true`, `false` or `null`, if one comes next. */
  literal(): Json | undefined {
    const token = this.peek();
    let value = CONSTANTS.get(token.text);
    if (token.kind === 'string') value = stringValue(token, this.report);
    if (token.kind === 'number') value = exactNumber(token.text);
    if (token.kind === 'duration') value = parseDuration(token.text);
    if (value === Infinity) throw this.report.error('the number is too large', token.at);
    if (value !== undefined) this.index += 1;
    return value;
  }

  /** Whether `Name =` or `Name<a, b> =` comes next. */
  seesEquation(): boolean {
    if (this.peek().kind !== 'upper') return false;
    const length = this.headLength('<', '>');
    return this.sees('=', length);
  }

  /** Whether `name matches` or `name(a, b) not matches` comes next, in any letter case. */
  seesDeclaration(): boolean {
    const { kind } = this.peek();
    if (kind !== 'lower' && kind !== 'upper') return false;
    const length = this.headLength('(', ')');
    return this.sees('matches', length) || this.sees('not', length);
  }

  private headLength(open: string, close: string): number {
    if (!this.sees(open, 1)) return 1;
    let ahead = 2;
    while (this.peek(ahead).kind === 'lower' || this.sees(',', ahead)) ahead += 1;
    return this.sees(close, ahead) ? ahead + 1 : 1;
  }
}
