// A list of steps as sentences. One at a time unfolds to its fields.
import { partsOf, type Step, type Verb } from '../../../../lib/base/events/yaml-tests/model';
import { button, element, say } from '../../base/widgets.browser';
import type { Part } from '../protocol';
import { stepView, tell, type StepResult } from '../story.browser';
import { blankStep, stepForm } from './step.browser';
import { FieldError } from './values.browser';

export class StepEditor {
  readonly view = element('ol', 'story');
  private open?: { index: number; read(): Step; sentence: JQuery; fault: JQuery };
  private results: StepResult[] = [];

  constructor(
    private steps: Step[],
    private readonly parts: Part[],
    private readonly onChange: () => void,
  ) {
    this.view.on('input change', () => this.changed());
    this.draw();
  }

  /** With what is typed in the open step. It throws a `FieldError` if that makes no sense. */
  read(): Step[] {
    if (this.open) this.steps = this.steps.with(this.open.index, this.open.read());
    return this.steps;
  }

  /** As they last made sense. */
  get lastRead(): Step[] {
    return this.steps;
  }

  add(step: Step): void {
    const steps = this.read();
    const index = this.open ? this.open.index + 1 : steps.length;
    this.edit(steps.toSpliced(index, 0, step), index);
    this.view
      .find('.shakedown-fields input:visible')
      .filter((_, input) => $(input).val() === '')
      .first()
      .trigger('focus');
  }

  /** A menu that adds one of these kinds of step. */
  menu(label: string, verbs: Verb[], attempt: (task: () => void) => void): JQuery {
    const options = verbs.map((verb) =>
      $('<option>')
        .val(verb)
        .text(say(`form.verb.${verb}`)),
    );
    const select = element('select', 'step-menu').attr('aria-label', label);
    return select.append($('<option value="">').text(label), options).on('change', () => {
      const verb = select.val() as Verb;
      select.val('');
      attempt(() => this.add(blankStep(verb)));
    });
  }

  /** Folds the open step. */
  show(steps: Step[], results: StepResult[] = []): void {
    [this.steps, this.results] = [steps, results];
    this.draw();
  }

  private edit(steps: Step[], unfolded?: number): void {
    [this.steps, this.results] = [steps, []];
    this.draw(unfolded);
    this.onChange();
  }

  /** False if the open step makes no sense, which it then says. */
  private settle(): boolean {
    try {
      this.read();
      this.open?.fault.empty();
      return true;
    } catch (error) {
      if (!(error instanceof FieldError)) throw error;
      this.open?.fault.text(error.message);
      return false;
    }
  }

  private changed(): void {
    const before = JSON.stringify(this.steps);
    if (!this.open || !this.settle() || JSON.stringify(this.steps) === before) return;
    this.open.sentence.text(tell(this.steps[this.open.index] as Step));
    this.results = [];
    this.view.children().removeAttr('data-result').children('.shakedown-notice').remove();
    this.onChange();
  }

  private draw(unfolded?: number): void {
    this.open = undefined;
    this.view.empty().append(this.steps.map((step, index) => this.itemOf(step, index, index === unfolded)));
  }

  private itemOf(step: Step, index: number, isOpen: boolean): JQuery {
    const sentence = element('button', 'sentence', tell(step))
      .attr({ type: 'button', 'aria-expanded': String(isOpen) })
      .on('click', () => {
        if (!this.settle()) return;
        this.draw(isOpen ? undefined : index);
        this.view.children().eq(index).children('button').trigger('focus');
      });
    const item = stepView(sentence, partsOf(step).verb, this.results[index]);
    if (!isOpen) return item;
    const { view, read } = stepForm(step, this.parts);
    const fault = element('p', 'fault').attr('role', 'alert');
    this.open = { index, read, sentence, fault };
    const move = (name: string, to: number): JQuery =>
      button({
        label: say(`form.${name}`),
        icon: `arrow-${name}`,
        iconOnly: true,
        disabled: to < 0 || to >= this.steps.length,
        onClick: () =>
          this.settle() &&
          this.edit(this.steps.toSpliced(index, 1).toSpliced(to, 0, this.steps[index] as Step), to),
      });
    const remove = button({
      label: say('form.removeStep'),
      icon: 'trash',
      iconOnly: true,
      onClick: () => this.edit(this.steps.toSpliced(index, 1)),
    });
    const tools = element('div', 'toolbar').append(
      element('span', 'spacer'),
      move('up', index - 1),
      move('down', index + 1),
      remove,
    );
    return item.append(view.append(fault, tools));
  }
}
