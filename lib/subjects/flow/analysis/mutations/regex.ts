import { messageOf } from '../../../../base/input/input-error';
import { spliced, type Splice } from '../../../../base/text/splice';

const TOKEN = /\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\(\?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;

function replacementOf(token: string): string | undefined {
  if (/^(\^|\$|[*+?]|\{\d)/.test(token)) return /^\{1\}/.test(token) ? undefined : '';
  if (/^\\[dswp]/.test(token)) return token.replace(/[dswp]/, (letter) => letter.toUpperCase());
  if (/^\\[DSWP]/.test(token)) return token.replace(/[DSWP]/, (letter) => letter.toLowerCase());
  if (token.startsWith('[^')) return `[${token.slice(2)}`;
  if (token.startsWith('[')) return `[^${token.slice(1)}`;
  if (/^\(\?<?[=!]/.test(token)) return token.slice(0, -1) + (token.endsWith('=') ? '!' : '=');
  return undefined;
}

function patternError(pattern: string, flags: string): string | undefined {
  try {
    new RegExp(pattern, flags);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Removes each anchor and quantifier, and negates each class and lookaround. The pattern starts at `offset` of its text. */
export function patternEdits(pattern: string, flags = '', offset = 0): (Splice & { invalid?: string })[] {
  if (patternError(pattern, flags) !== undefined) return [];
  return [...pattern.matchAll(TOKEN)].flatMap(({ 0: token, index: start }) => {
    const replacement = replacementOf(token);
    // An empty pattern would turn a literal into a comment.
    if (replacement === undefined || (replacement === '' && token === pattern)) return [];
    const edit = { start, end: start + token.length, replacement };
    const invalid = patternError(spliced(pattern, edit), flags);
    return [{ start: offset + start, end: offset + edit.end, replacement, invalid }];
  });
}
