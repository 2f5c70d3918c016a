// The fields of a whole test: its name, how things stand at the start, and its steps.
import {
  partsOf,
  SCENE_VERBS,
  sceneOf,
  type Given,
  type Step,
  type Test,
} from '../../../../lib/base/events/yaml-tests/model';
import { sentencesOf } from '../../../../lib/base/events/yaml-tests/sentences';
import { channelLabel } from '../../base/nodes.browser';
import { notifyFailure } from '../../base/request.browser';
import { button, element, say } from '../../base/widgets.browser';
import type { Part } from '../protocol';
import { textField } from './fields.browser';
import { expectationFor, inputFor, pickPart } from './picking.browser';
import { StepEditor } from './step-list.browser';
import { OFFERED_VERBS } from './step.browser';
import type { Field } from './values.browser';

const isScene = (key: string): boolean => (SCENE_VERBS as readonly string[]).includes(key);

function attempt(task: () => void): void {
  try {
    task();
  } catch (error) {
    notifyFailure(error);
  }
}

export class TestForm {
  readonly view = element('div', 'test-form');
  readonly steps: StepEditor;
  private readonly scene: StepEditor;
  private readonly name: Field;
  private readonly time: Field;
  /** What the form has no fields for. It stays as it is. */
  private readonly rest: Test;

  constructor(test: Test, parts: Part[], onChange: () => void) {
    const { time, ...given } = test.given ?? {};
    const settings = Object.fromEntries(Object.entries(given).filter(([key]) => !isScene(key)));
    this.rest = { ...test, given: settings, steps: [] };
    this.name = textField(test.name, say('recorded.name'), say('form.example.name'));
    this.time = textField(time, say('form.label.time'), say('form.suchAs', { example: '2025-01-10 22:00' }));
    this.scene = new StepEditor(sceneOf(given), parts, onChange);
    this.steps = new StepEditor(test.steps, parts, onChange);
    for (const { view } of [this.name, this.time]) view.on('input', onChange);

    const labelled = (key: string, { view }: Field): JQuery =>
      element('div', 'field').append(element('span', 'field-label', say(key)), view);
    const picker = (name: 'input' | 'output', stepFor: (part: Part) => Step): JQuery =>
      button({
        label: say(`form.${name}`),
        icon: 'crosshairs',
        onClick: async () => {
          const part = await pickPart(name === 'input' ? 'any' : name, parts);
          if (part) this.steps.add(stepFor(part));
        },
      }).attr('title', say(`form.prompt.${name === 'input' ? 'any' : name}`));
    const { given: others, notes } = sentencesOf(this.rest, channelLabel);
    const start = element('details', 'aside')
      .prop('open', time !== undefined || this.scene.lastRead.length + others.length > 0)
      .append(
        $('<summary>').text(say('form.given')),
        labelled('form.label.time', this.time),
        others.map((text) => element('p', 'hint', text)),
        this.scene.view,
        this.scene.menu(say('form.addGiven'), OFFERED_VERBS.filter(isScene), attempt),
      );
    this.view.append(
      labelled('recorded.name', this.name),
      start,
      element('h4', 'subheading', say('form.steps')),
      this.steps.view.attr('data-empty', say('form.noSteps')),
      element('div', 'toolbar').append(
        picker('input', inputFor),
        picker('output', expectationFor),
        this.steps.menu(say('form.addStep'), OFFERED_VERBS, attempt),
      ),
      notes.map((note) => element('p', 'hint', note)),
    );
  }

  /** It throws a `FieldError` if what is typed makes no sense. */
  read(): Test {
    this.scene.read();
    this.steps.read();
    return this.lastRead;
  }

  /** With each step as it last made sense. */
  get lastRead(): Test {
    const time = this.time.read() as string | undefined;
    const given: Given = { ...(time !== undefined && { time }), ...this.rest.given };
    for (const { verb, body } of this.scene.lastRead.map(partsOf))
      Object.assign(given, { [verb]: [...(given[verb as 'control'] ?? []), body] });
    return {
      ...this.rest,
      name: String(this.name.read() ?? ''),
      given: Object.keys(given).length > 0 ? given : undefined,
      steps: this.steps.lastRead,
    };
  }
}
