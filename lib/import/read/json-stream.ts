import { Tokenizer, TokenParser, TokenType, type StackElement } from '@streamparser/json';
import { InputError, messageOf } from '../../base/input/input-error';
import { MAX_NESTING, parseExactJson, type Json } from '../../base/input/json';
import { exactNumber } from '../../base/input/long-integer';
import type { TextInput } from './text';

/** A text of this length is also parsed whole, which gives the exact place of a fault. */
export const SHORT_JSON = 1024 * 1024;

/** Where a value stands: `stack[1]` and on have the containers around its parent, each with the key that leads inward. */
export interface Position {
  stack: StackElement[];
  parent?: unknown;
  key?: string | number;
}

const DEPTH_CHANGES: Partial<Record<TokenType, number>> = {
  [TokenType.LEFT_BRACE]: 1,
  [TokenType.LEFT_BRACKET]: 1,
  [TokenType.RIGHT_BRACE]: -1,
  [TokenType.RIGHT_BRACKET]: -1,
};

class ExactTokenizer extends Tokenizer {
  protected override parseNumber(text: string): number {
    return exactNumber(text) as number;
  }
}

/**
 * Parses JSON of any length. `takes` sees each value when it is complete, inner ones first. An item of a list that it
 * takes is not kept, so what it gets last is what remains of the whole.
 */
export function streamJson(
  input: TextInput,
  takes: (value: Json, position: Position) => boolean,
  { severalValues = false } = {},
): void {
  const { file } = input;
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser({ separator: severalValues ? '' : undefined });
  let [isComplete, depth] = [false, 0];
  tokenizer.onToken = (token) => {
    isComplete = false;
    depth += DEPTH_CHANGES[token.token] ?? 0;
    if (depth > MAX_NESTING)
      throw new InputError(`a value is nested deeper than ${MAX_NESTING} levels`, { file });
    parser.write(token);
  };
  parser.onValue = (position) => {
    const { value, parent, stack } = position;
    isComplete = stack.length === 0;
    if (takes(value as Json, position) && Array.isArray(parent)) parent.pop();
  };
  const refuse = (cause: string): never => {
    const text = input.whole(SHORT_JSON);
    if (text !== undefined && !severalValues) parseExactJson(text, file);
    throw new InputError(`not valid JSON: ${cause}`, { file });
  };
  input.peek(SHORT_JSON);
  let read = 0;
  for (const piece of input.pieces()) {
    try {
      tokenizer.write(piece);
    } catch (error) {
      if (error instanceof InputError) throw error;
      refuse(
        `${messageOf(error).replace(/ (at|in) .*/s, '')}, between characters ${read} and ${read + piece.length}`,
      );
    }
    read += piece.length;
  }
  if (!isComplete) refuse('it ends in the middle of a value; was the download cut short?');
}
