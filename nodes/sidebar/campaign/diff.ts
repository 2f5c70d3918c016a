import type { Mutant, MutatedSource } from '../../../lib/kernel/subject/mutant';
import type { Diff } from '../tab/state';

const CONTEXT_LINES = 3;

export function diffOf(
  { start, end, replacement }: Pick<Mutant, 'start' | 'end' | 'replacement'>,
  { text, language }: MutatedSource,
): Diff {
  const before = text.slice(0, start).split(/\r?\n/);
  const [trail = '', ...after] = text.slice(end).split(/\r?\n/);
  const lead = before.pop() ?? '';
  const above = before.slice(-CONTEXT_LINES);
  return {
    // A node's settings are written out as text, whose lines mean nothing to the user.
    firstLine: language === 'text' ? undefined : before.length - above.length + 1,
    above,
    lead,
    removed: text.slice(start, end),
    added: replacement,
    trail,
    below: after.slice(0, CONTEXT_LINES),
  };
}
