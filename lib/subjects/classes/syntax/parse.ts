import { eitherOf } from '../../../base/text/words';
import { TextError } from '../faults';
import { parse, SyntaxError as GrammarError, type Expectation } from './grammar';
import type { Expression, ModelNode, ShellStatement } from './tree';

const MAX_TEXT_LENGTH = 1_000_000;
const MOST_LISTED = 8;

export const parseModel = (text: string): ModelNode => parseAs(text, 'model') as ModelNode;
export const parseExpression = (text: string): Expression => parseAs(text, 'expression') as Expression;
export const parseCommand = (text: string): ShellStatement[] => parseAs(text, 'command') as ShellStatement[];

function parseAs(text: string, rule: Parameters<typeof parse>[1]['rule']): unknown {
  if (text.length > MAX_TEXT_LENGTH)
    throw new TextError(`this ${rule} is longer than the limit of ${MAX_TEXT_LENGTH} characters`, {
      start: 0,
    });
  try {
    return parse(text, { rule });
  } catch (error) {
    if (error instanceof RangeError) throw new TextError(`this ${rule} is nested too deeply`, { start: 0 });
    if (!(error instanceof GrammarError)) throw error;
    const start = error.location.start.offset;
    if (!error.expected) throw new TextError(error.message, { start });
    const found = /^(?:\w+|[=<>!&|:]+|.)/su.exec(text.slice(start, start + 40))?.[0];
    const shown = found === undefined ? `the end of the ${rule}` : JSON.stringify(found);
    throw new TextError(`expected ${wanted(error.expected)}, found ${shown}`, { start });
  }
}

/** These may stand in so many places that naming them only hides what is missing. */
const EVER_POSSIBLE = [
  'space',
  '"import"',
  '"@"',
  '"["',
  '"@pre"',
  '"::"',
  '"public"',
  '"private"',
  '"protected"',
];

function wanted(expectations: Expectation[]): string {
  const all = new Set(
    expectations.flatMap(({ type, text, description }) =>
      type === 'literal' ? `"${text}"` : type === 'end' ? 'nothing more' : (description ?? []),
    ),
  );
  if (all.has('a number')) return all.has('"destroy"') ? 'a statement' : 'an expression';
  const telling = [...all].filter((word) => !EVER_POSSIBLE.includes(word));
  const words = telling.length > 0 ? telling : [...all].filter((word) => word !== 'space');
  if (words.length > MOST_LISTED) return `${words.slice(0, MOST_LISTED).join(', ')} or the like`;
  return eitherOf(words);
}
