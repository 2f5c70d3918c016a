// Splits a .soil or .cmd script into the commands of USE's shell, and the expectations in its comments.
import { suggestion } from '../../../base/text/suggestion';
import { TextError } from '../faults';
import { parseCommand, parseExpression } from './parse';
import type { Expression, ShellStatement } from './tree';

/** `start` is the command's offset in the script. Those in its tree count from `base`. */
export type Command = { start: number } & (
  | { kind: 'statements'; statements: ShellStatement[]; text: string; base: number }
  | { kind: 'query'; expression: Expression; text: string; base: number }
  | { kind: 'expect'; expression: Expression; text: string; base: number }
  | { kind: 'violates' | 'check' | 'flags'; words: string[] }
  | { kind: 'read'; file: string }
  | { kind: 'test' | 'reset' | 'undo' | 'redo' | 'quit' }
);

/** They only print, or set how USE's shell prints. */
const IDLE = [
  'info',
  'help',
  'step',
  'delay',
  'debug',
  'coverage',
  'plugins',
  'write',
  'genvcg',
  'genmm',
  'genmonitor',
  'reload',
];
const KNOWN = [
  'check',
  'open',
  'read',
  'readq',
  'reopen',
  'reset',
  'undo',
  'redo',
  'q',
  'quit',
  'exit',
  'gen',
  'constraints',
  ...IDLE,
];
const OPENING = new RegExp(
  `^(?:[!?]|/\\*|:(?!=)|\\\\$|(?:${KNOWN.join('|')})(?=$|\\s+(?![\\s:=<>]|->|\\.\\w)))`,
);
const DIRECTIVE = /^(?:--|\/\/)\s*@(expect|violates|test)\b:?/;
const MOST_REMEMBERED = 2000;

interface Line {
  /** Without the space around it. */
  text: string;
  start: number;
}

function linesOf(text: string): Line[] {
  return [...text.matchAll(/\S[^\r\n]*/g)].map((match) => ({ text: match[0].trimEnd(), start: match.index }));
}

const isComment = ({ text }: Line): boolean => /^(--|\/\/)/.test(text);

/** `onCommand` is called for each, as a long script takes a while. */
export function readScript(text: string, onCommand?: () => void): Command[] {
  const lines = linesOf(text);
  const commands: Command[] = [];
  const add = (first: Line, last: Line): void => {
    const command = commandOf(text.slice(first.start, last.start + last.text.length), first.start);
    if (command) commands.push(command);
    onCommand?.();
  };
  const find = (from: number, isIt: (line: Line) => boolean): number => {
    let at = from;
    while (at < lines.length && !isIt(lines[at] as Line)) at += 1;
    return at;
  };
  for (let at = 0; at < lines.length && commands.at(-1)?.kind !== 'quit'; at += 1) {
    const line = lines[at] as Line;
    if (DIRECTIVE.test(line.text)) commands.push(directiveOf(line));
    else if (line.text.startsWith('/*')) at = find(at, (each) => each.text.includes('*/'));
    else if (line.text === '\\') {
      const first = find(at + 1, (each) => !isComment(each));
      at = find(first, (each) => each.text === '.');
      if (first < at) add(lines[first] as Line, lines[at - 1] as Line);
    } else if (!isComment(line)) {
      // A statement may run on over lines that open no command, though USE wants a `\` for that.
      const runsOn = /^[!?]/.test(line.text);
      const next = runsOn
        ? find(at + 1, (each) => OPENING.test(each.text) || DIRECTIVE.test(each.text))
        : at + 1;
      add(line, lines[next - 1] as Line);
      at = next - 1;
    }
  }
  return commands;
}

const trees = new Map<string, unknown>();

/** Test cases share most of their commands, and each runs on many mutants. */
export function remembered<Tree>(parse: (text: string) => Tree, text: string): Tree {
  const key = `${parse.name} ${text}`;
  if (trees.size >= MOST_REMEMBERED) trees.clear();
  if (!trees.has(key)) trees.set(key, parse(text));
  return trees.get(key) as Tree;
}

function parsed<Tree>(parse: (text: string) => Tree, text: string, base: number): Tree {
  try {
    return remembered(parse, text);
  } catch (error) {
    throw error instanceof TextError ? new TextError(error.message, { start: base + error.offset }) : error;
  }
}

function expressionAt(kind: 'query' | 'expect', text: string, start: number, base: number): Command {
  const expression = parsed(parseExpression, text, base);
  return { kind, start, base, expression, text: text.slice(expression.start, expression.end) };
}

function directiveOf({ text, start }: Line): Command {
  const [opening, word] = DIRECTIVE.exec(text) as unknown as [string, string];
  const rest = text.slice(opening.length);
  if (word === 'expect') return expressionAt('expect', rest, start, start + opening.length);
  return word === 'test' ? { kind: 'test', start } : { kind: 'violates', start, words: wordsOf(rest) };
}

const wordsOf = (text: string): string[] => text.split(/--|\/\//)[0]?.match(/[^\s,;]+/g) ?? [];

function commandOf(text: string, start: number): Command | undefined {
  const mark = /^(!!?|\?\??|:)/.exec(text)?.[0];
  if (mark) {
    const [rest, base] = [text.slice(mark.length), start + mark.length];
    if (!mark.startsWith('!')) return expressionAt('query', rest, start, base);
    return { kind: 'statements', start, base, text: rest, statements: parsed(parseCommand, rest, base) };
  }
  const [word = '', ...words] = wordsOf(text);
  if (IDLE.includes(word)) return undefined;
  switch (word) {
    case 'check':
      return { kind: 'check', start, words: words.filter((each) => !each.startsWith('-')) };
    case 'reset':
    case 'undo':
    case 'redo':
      return { kind: word, start };
    case 'q':
    case 'quit':
    case 'exit':
      return { kind: 'quit', start };
    case 'open':
    case 'read':
    case 'readq': {
      const file = text.replace(/^\w+\s*(-q\s+)?/, '').replace(/^"(.*)"$/, '$1');
      // The model is the one under test, whichever the script opens.
      return /\.use$/i.test(file) ? { kind: 'reset', start } : { kind: 'read', start, file };
    }
    case 'gen':
    case 'constraints':
      if (/^-?flags$/.test(words[0] ?? '')) return { kind: 'flags', start, words: words.slice(1) };
      throw new TextError(`"${word} ${words[0] ?? ''}", of USE's snapshot generator, is not supported`, {
        start,
      });
    case 'reopen':
      throw new TextError('"reopen" is not supported; name the file, with "open"', { start });
    default: {
      const hint =
        suggestion(word, KNOWN) || '; a statement starts with "!", a query with "?" and a comment with "--"';
      throw new TextError(`there is no command "${word.slice(0, 40)}"${hint}`, { start });
    }
  }
}
