// The page on which a test is written, tried and saved.
import type { Test } from '../../../lib/base/events/yaml-tests/model';
import { ofTab, request, RequestFailed } from '../base/request.browser';
import { currentTab, openPage } from '../base/shell.browser';
import { act, look } from '../base/store.browser';
import {
  busyHint,
  button,
  element,
  failureNotice,
  notice,
  say,
  sentence,
  type ButtonOptions,
} from '../base/widgets.browser';
import { TestForm } from './form/index.browser';
import { withLabels, withoutLabels } from './labels.browser';
import { outputsTable } from './outputs.browser';
import { packTest, unpackTest, type Draft, type Output, type Part, type Trial } from './protocol';
import { resultsOf } from './story.browser';
import { keepUnsaved, type Unsaved } from './unsaved.browser';

export const NEW_TEST: Draft = { test: packTest({ name: '', steps: [] }) };

/** `onSaved` gets the name of the saved test's scenario. */
export async function openEditor(draft: Unsaved, onSaved: (name: string) => void): Promise<void> {
  const tab = currentTab();
  const parts = await look<Part[]>('parts');
  if (tab !== undefined && tab === currentTab()) new Editor(tab, draft, parts, onSaved).open();
}

class Editor {
  private readonly stage = $('<div>');
  private readonly findings = element('div', 'trial').attr('aria-live', 'polite');
  private readonly modes = $('<span>');
  /** One of the two is shown. */
  private form?: TestForm;
  private yaml?: JQuery;
  private test: Test;
  private isDirty: boolean;
  private trial?: Trial;
  private waiting = new AbortController();

  constructor(
    private readonly tab: string,
    private readonly draft: Unsaved,
    private readonly parts: Part[],
    private readonly onSaved: (name: string) => void,
  ) {
    this.test = withoutLabels(unpackTest(draft.test));
    this.isDirty = draft.added !== undefined || draft.wasLeft === true;
  }

  open(): void {
    const { replacing, added, yaml } = this.draft;
    const tools = element('div', 'toolbar')
      .addClass('shakedown-form-tools')
      .append(
        this.button({ label: say('form.save'), primary: true, writes: true, onClick: () => this.save() }),
        this.button({ label: say('form.try'), icon: 'play', writes: true, onClick: () => this.tryOut() }),
        element('span', 'spacer'),
        this.modes,
      );
    openPage({
      title: say(replacing === undefined ? 'form.new' : 'form.edit'),
      body: element('div', 'test-editor').append(this.stage, this.findings, tools),
      // The editor's shortcuts would act on the canvas.
      onKey: (event) => void ($(event.target).is('input, select, textarea') && event.stopPropagation()),
      onClose: () => this.close(),
    });
    if (yaml === undefined) this.showForm();
    else this.showYaml(yaml);
    if (added !== undefined) this.showAdded(this.test, added);
    if (this.test.name === '') this.stage.find('input').first().trigger('focus');
  }

  private close(): void {
    this.waiting.abort();
    if (!this.isDirty) return;
    const test = packTest(this.form?.lastRead ?? this.test);
    keepUnsaved(this.tab, {
      test,
      replacing: this.draft.replacing,
      yaml: this.yaml?.val() as string | undefined,
    });
  }

  /** What goes wrong is said in the page, beside the step if it is about one. */
  private button(options: ButtonOptions): JQuery {
    return button({ ...options, onClick: () => this.guarded(options.onClick) });
  }

  private async guarded(task: () => unknown): Promise<void> {
    try {
      await task();
    } catch (error) {
      if (error instanceof RequestFailed && error.code === 'abort') return;
      this.tell([failureNotice(error)]);
    }
  }

  private tell(findings: JQuery[]): void {
    this.findings.empty().append(findings);
    this.findings[0]?.scrollIntoView({ block: 'nearest' });
  }

  private ask<Answer>(action: string, input: object): Promise<Answer> {
    this.waiting.abort();
    this.waiting = new AbortController();
    return request('post', ofTab(this.tab, action), input, this.waiting.signal);
  }

  private readonly changed = (): void => {
    this.isDirty = true;
    this.trial = undefined;
    this.waiting.abort();
    this.findings.empty();
  };

  private async read(): Promise<Test> {
    if (this.form) return (this.test = this.form.read());
    const { test } = await this.ask<Draft>('fromYaml', { yaml: this.yaml?.val() });
    return (this.test = withoutLabels(unpackTest(test)));
  }

  private showForm(): void {
    [this.form, this.yaml] = [new TestForm(this.test, this.parts, this.changed), undefined];
    const onClick = async (): Promise<void> => {
      const { yaml } = await this.ask<{ yaml: string }>('toYaml', {
        test: packTest(withLabels(await this.read())),
      });
      this.showYaml(yaml);
    };
    this.showMode(this.form.view, { label: say('form.asYaml'), icon: 'code', onClick });
  }

  private showYaml(text: string): void {
    const area = element('textarea', 'yaml').attr({
      'aria-label': say('form.asYaml'),
      spellcheck: 'false',
      wrap: 'off',
    });
    [this.form, this.yaml] = [undefined, area.val(text).on('input', this.changed)];
    const onClick = (): Promise<void> => this.read().then(() => this.showForm());
    this.showMode(area, { label: say('form.asForm'), icon: 'list', onClick });
  }

  private showMode(view: JQuery, other: ButtonOptions): void {
    this.stage.empty().append(view);
    this.modes.empty().append(this.button(other));
    this.findings.empty();
  }

  private showAdded({ steps }: Test, added: number): void {
    this.form?.steps.show(
      steps,
      steps.map((_, at) => (at === added ? { kind: 'added' } : undefined)),
    );
    this.stage.find('[data-result=added]')[0]?.scrollIntoView({ block: 'nearest' });
  }

  private async tryOut(): Promise<void> {
    const test = await this.read();
    const answer = this.ask<Trial>('try', { test: packTest(test) });
    this.tell([busyHint(say('form.trying'))]);
    this.showTrial(test, await answer);
  }

  private showTrial(test: Test, trial: Trial): void {
    const { passed, failures, warnings } = (this.trial = trial);
    this.form?.steps.show(test.steps, resultsOf(test, failures));
    const atStep = (step?: number): boolean => step !== undefined && this.form !== undefined;
    const failing = failures.find(({ step }) => atStep(step))?.step;
    this.tell([
      ...(passed ? [notice('success', say('form.passes'))] : []),
      ...(failing === undefined ? [] : [notice('error', say('form.failsAt', { step: failing + 1 }))]),
      ...failures.filter(({ step }) => !atStep(step)).map(({ reason }) => notice('error', sentence(reason))),
      ...warnings.map((warning) => notice('warning', sentence(warning))),
      ...this.outputs(),
    ]);
  }

  private outputs(): JQuery[] {
    const expect = (output: Output): Promise<void> => this.guarded(() => this.expect(output));
    return this.trial && this.form ? outputsTable(this.trial, expect) : [];
  }

  /** An expectation lets no more time pass than the test did, so the other outputs stay true. */
  private async expect(output: Output): Promise<void> {
    const { test, added = 0 } = await this.ask<Draft>('expectOutput', {
      test: packTest(await this.read()),
      expect: output.expect,
      time: output.time,
      inputs: output.inputs,
    });
    [this.isDirty, output.isExpected] = [true, true];
    this.findings.empty().append(this.outputs());
    this.showAdded(unpackTest(test), added);
  }

  private async save(): Promise<void> {
    const test = await this.read();
    const { replacing } = this.draft;
    const { name } = await act<{ name: string }>('saveTest', { test: packTest(withLabels(test)), replacing });
    this.isDirty = false;
    if (this.stage[0]?.isConnected) this.onSaved(name);
  }
}
