import { bisect } from '../../../base/structures/bisect';
import type { Splice, Span } from '../../../base/text/splice';
import { tokenize, type Token } from '../syntax/tokens';

/** Characters that would make one token, or a comment, if they met. */
const FUSING = /^(?:[\w$]{2}|--|\+\+|\/[/*]|[-=<]>|[<>!=]=)$/;

/** A module's text, with the words and brackets that its tree has no place for. */
export class ModuleText {
  private readonly tokens: Token[];

  constructor(readonly whole: string) {
    this.tokens = tokenize(whole);
  }

  of({ start, end }: Span): string {
    return this.whole.slice(start, end);
  }

  /** Without comments and layout. */
  words({ start, end }: Span): string {
    const tokens = this.tokens.slice(this.indexAt(start), this.indexAt(end));
    return tokens.map(({ text }) => text).join(' ');
  }

  before({ start }: Span, count = 1): Token {
    return this.tokens[this.indexAt(start) - count] as Token;
  }

  after({ end }: Span): Token {
    return this.tokens[this.indexAt(end)] as Token;
  }

  /** One edit that does all of these, which must not overlap. */
  merge(edits: Splice[]): Splice {
    const sorted = edits.toSorted((one, other) => one.start - other.start);
    const { start } = sorted[0] as Splice;
    let [end, replacement] = [start, ''];
    for (const edit of sorted) {
      replacement += this.whole.slice(end, edit.start) + this.spaced(edit);
      end = edit.end;
    }
    return { start, end, replacement };
  }

  private spaced({ start, end, replacement }: Splice): string {
    const gap = (left = '', right = ''): string => (FUSING.test(left + right) ? ' ' : '');
    const [before, after] = [this.whole[start - 1], this.whole[end]];
    if (replacement === '') return gap(before, after);
    return gap(before, replacement[0]) + replacement + gap(replacement.at(-1), after);
  }

  /** Of the first token that starts at `offset` or later. */
  private indexAt(offset: number): number {
    return Math.min(
      bisect(this.tokens, ({ start }) => start >= offset),
      this.tokens.length - 1,
    );
  }
}
