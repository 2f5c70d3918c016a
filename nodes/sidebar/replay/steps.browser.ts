import { formatDuration } from '../../../lib/base/time/duration';
import { covers, rowOfMark } from '../../../lib/kernel/replay/model';
import type { Excerpt, Replay, Row, Step } from '../../../lib/kernel/replay/model';
import { button, element, say } from '../base/widgets.browser';
import type { OutputChoice } from '../tests/protocol';
import { nearName } from './canvas.browser';

/** The list of an excerpt's rows. A row that differs has the original on the left and the mutant on the right. */
export class StepList {
  readonly view = element('ol', 'steps').attr({ tabindex: 0, 'aria-label': say('replay.steps') });
  private shown?: Excerpt;
  private items: HTMLElement[] = [];
  private current?: HTMLElement;
  /** An excerpt has thousands of steps, and the catalogue is slow. */
  private readonly words = new Map<string, string>();

  constructor(
    private readonly replay: Pick<Replay, 'marks' | 'isOfAnEdit'>,
    onPick: (index: number) => void,
    /** With it, the current row has a button if the original puts something out there. */
    private readonly onExpect?: (output: OutputChoice) => unknown,
  ) {
    this.view.on('click', '.shakedown-row-of-steps', (event) =>
      onPick(this.items.indexOf(event.currentTarget)),
    );
  }

  show(excerpt: Excerpt, index: number): void {
    const isNew = excerpt !== this.shown;
    if (isNew) this.fill(excerpt);
    this.current?.removeAttribute('aria-current');
    this.current = this.items[index];
    this.current?.setAttribute('aria-current', 'step');
    this.offerExpectation(excerpt.rows, index);
    this.current?.scrollIntoView({ block: isNew ? 'center' : 'nearest' });
  }

  private offerExpectation(rows: Row[], index: number): void {
    this.view.find('.shakedown-expect').remove();
    const { at: [time = 0] = [], original: step } = rows[index] ?? {};
    const { onExpect } = this;
    if (!onExpect || step?.kind !== 'output') return;
    const isAlike = ({ at, original }: Row): boolean =>
      at[0] === time &&
      original?.kind === 'output' &&
      original.place === step.place &&
      original.text === step.text;
    const output = {
      time,
      element: step.elements.at(-1) ?? '',
      text: step.text,
      earlier: rows.slice(0, index).filter(isAlike).length,
    };
    const expect = button({
      label: say('form.expect'),
      icon: 'plus',
      writes: true,
      onClick: () => onExpect(output),
    });
    this.current
      ?.querySelector('.shakedown-step')
      ?.append(expect.addClass('shakedown-expect')[0] as HTMLElement);
  }

  private fill(excerpt: Excerpt): void {
    const { rows, hasEarlier, next } = (this.shown = excerpt);
    this.items = rows.map((row, index) => this.itemOf(row, row.at[0] !== rows[index - 1]?.at[0]));
    for (const mark of this.replay.marks.filter(({ at }) => covers(excerpt, at))) {
      const flag = part('div', `flag shakedown-mark-${mark.kind}`, say(`replay.mark.${mark.kind}`));
      this.items[rowOfMark(rows, mark)]?.querySelector('.shakedown-step')?.before(flag);
    }
    const note = (key: string): HTMLElement => part('li', 'hint', say(`replay.${key}`));
    this.view[0]?.replaceChildren(
      ...(hasEarlier ? [note('earlier')] : []),
      ...(rows.length > 0 ? this.items : [note('nothing')]),
      ...(next ? [note('later')] : []),
    );
  }

  private itemOf({ at, original, mutant, differs }: Row, startsInstant: boolean): HTMLElement {
    const item = part('li', 'row-of-steps');
    item.classList.toggle('shakedown-differs', differs === true);
    if (startsInstant) item.append(part('div', 'instant', formatDuration(at[0])));
    if (differs) item.append(this.cellOf(original, 'original'), this.cellOf(mutant, 'mutant'));
    else item.append(this.cellOf(original));
    return item;
  }

  private cellOf(step: Step | undefined, side?: string): HTMLElement {
    const cell = part('div', `step shakedown-step-${step?.kind ?? 'absent'}`);
    if (side)
      cell.append(
        part(
          'div',
          `side shakedown-key-${side}`,
          this.word(side, this.replay.isOfAnEdit ? 'preview' : 'replay'),
        ),
      );
    if (!step) cell.append(part('span', 'verb', this.word('absent')));
    else if (step.kind === 'omitted')
      cell.append(part('span', 'verb', say('replay.omitted', { count: Number(step.text) })));
    else
      cell.append(
        part('b', 'actor', nearName(step.place, step.elements.at(-1))),
        ' ',
        part('span', 'verb', this.word(step.kind)),
        part('div', 'data', step.text),
      );
    return cell;
  }

  private word(key: string, page = 'replay'): string {
    if (!this.words.has(key)) this.words.set(key, say(`${page}.step.${key}`));
    return this.words.get(key) as string;
  }
}

function part(tag: string, name: string, textContent = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { className: `shakedown-${name}`, textContent });
}
