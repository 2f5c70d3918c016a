import type { Diff } from '../tab/state';
import { element } from '../base/widgets.browser';

const SIGNS = { same: ' ', removed: '−', added: '+' };

/** A unified diff, with the changed characters marked. */
export function diffView({ firstLine, above, lead, removed, added, trail, below }: Diff): JQuery {
  let number = firstLine;
  const line = (kind: keyof typeof SIGNS, ...parts: JQuery[]): JQuery =>
    element('div', 'diff-line')
      .attr('data-kind', kind)
      .append(
        number === undefined ? [] : element('span', 'diff-number', kind === 'added' ? '' : String(number++)),
        element('span', 'diff-sign', SIGNS[kind]),
        element('span', 'diff-text').append(parts),
      );
  const plain = (text: string): JQuery => $('<span>').text(text);
  const same = (texts: string[]): JQuery[] => texts.map((text) => line('same', plain(text)));
  const changed = (kind: 'removed' | 'added', middle: string): JQuery[] =>
    middle
      .split(/\r?\n/)
      .map((text, at, { length }) =>
        line(
          kind,
          plain(at === 0 ? lead : ''),
          $(kind === 'added' ? '<ins>' : '<del>').text(text),
          plain(at === length - 1 ? trail : ''),
        ),
      );
  return element('div', 'diff').append(
    same(above),
    changed('removed', removed),
    changed('added', added),
    same(below),
  );
}
