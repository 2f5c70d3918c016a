import { clip } from '../../../../base/text/clip';
import { CompileError, unsupported } from '../../errors';
import type { Span } from '../../../../base/text/splice';
import type { Name } from '../expression-tree';
import { tokenize, type Token } from '../tokens';
import { SOFT_KEYWORDS } from '../words';

/** With these two bounds, whatever walks a tree may recurse. */
const MAX_NESTING = 100;
const MAX_OPERATORS = 1000;

/** The parser's place among the tokens. It never goes back, so parsing takes linear time. */
export class Cursor {
  /** How many subqueries the current statement has had. */
  subqueries = 0;
  private readonly tokens: Token[];
  private index = 0;
  private depth = 0;
  private operators = 0;

  constructor(text: string) {
    this.tokens = tokenize(text);
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  get start(): number {
    return this.peek().start;
  }

  /** From `start` to the end of the last token taken. */
  from(start: number): Span {
    return { start, end: this.tokens[this.index - 1]?.end ?? start };
  }

  next(): Token {
    const token = this.peek();
    if (token.kind !== 'end') this.index++;
    return token;
  }

  /** Whether these words or symbols come next, in this order. */
  sees(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  take(...keys: string[]): Span | undefined {
    if (!this.sees(...keys)) return undefined;
    const { start } = this;
    this.index += keys.length;
    return this.from(start);
  }

  takeOneOf<Key extends string>(keys: readonly Key[]): { key: Key; at: Span } | undefined {
    const key = this.peek().key as Key;
    return keys.includes(key) ? { key, at: this.from(this.next().start) } : undefined;
  }

  expect(...keys: string[]): void {
    for (const key of keys) if (!this.take(key)) throw this.expected(`"${key}"`);
  }

  /** Refuses a construct by name if its opening words come next. */
  refuse(construct: string, ...keys: string[]): void {
    const at = this.take(...keys);
    if (at) throw unsupported(construct, at);
  }

  expected(what: string, advice = ''): CompileError {
    const { kind, text, start, end } = this.peek();
    const shown = clip(text, 40);
    let found = kind === 'string' ? shown : `"${shown}"`;
    if (kind === 'end') found = 'the end of the text';
    return new CompileError(`expected ${what}, but found ${found}${advice}`, { start, end });
  }

  /** The same, where a name would have done. */
  expectedName(what: string): CompileError {
    const { kind, text } = this.peek();
    return this.expected(what, kind === 'keyword' ? `, a reserved word (as a name, write \`${text}\`)` : '');
  }

  seesName(ahead = 0): boolean {
    const { kind } = this.peek(ahead);
    return kind === 'identifier' || kind === 'ticked';
  }

  /** Whether a property or a column could be named by the token. */
  seesSoftName(ahead = 0): boolean {
    return this.seesName(ahead) || SOFT_KEYWORDS.has(this.peek(ahead).key);
  }

  name(what: string): Name {
    if (!this.seesName()) throw this.expectedName(what);
    return this.word();
  }

  softName(what: string): Name {
    if (!this.seesSoftName()) throw this.expectedName(what);
    return this.word();
  }

  /** Takes the next token as a name, whatever it is. */
  word(): Name {
    const { kind, text, start, end } = this.next();
    return { text: kind === 'ticked' ? text.slice(1, -1) : text, start, end };
  }

  /** `a.b.c`, stopping before the `.win:` of a window. */
  dottedName(what: string): Name {
    const { start } = this;
    const parts: string[] = [];
    do parts.push((this.sees('events') ? this.word() : this.name(what)).text);
    while (this.peek(2).key !== ':' && this.take('.'));
    return { text: parts.join('.'), ...this.from(start) };
  }

  /** `as name`, or the name alone. */
  alias(): Name | undefined {
    return this.take('as') || this.seesName() ? this.name('a name') : undefined;
  }

  list<Item>(item: (cursor: Cursor) => Item): Item[] {
    const items = [item(this)];
    while (this.take(',')) items.push(item(this));
    return items;
  }

  /** `(a, b)` or `()`. */
  parenthesized<Item>(item: (cursor: Cursor) => Item): Item[] {
    this.expect('(');
    const items = this.sees(')') ? [] : this.list(item);
    if (!this.take(')')) throw this.expected('"," or ")"');
    return items;
  }

  nested<Tree>(parse: (cursor: Cursor) => Tree): Tree {
    if (this.depth === 0) this.operators = 0;
    if (++this.depth > MAX_NESTING) {
      throw new CompileError(`this is nested more than ${MAX_NESTING} deep`, this.peek());
    }
    const tree = parse(this);
    this.depth--;
    return tree;
  }

  countOperator(): void {
    if (++this.operators > MAX_OPERATORS) {
      throw new CompileError(
        `an expression or a pattern may have at most ${MAX_OPERATORS} operators`,
        this.peek(),
      );
    }
  }
}
