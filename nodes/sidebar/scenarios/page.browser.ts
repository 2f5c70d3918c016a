import { replayButton } from '../replay/panel.browser';
import { notifyFailure } from '../base/request.browser';
import { closePage, dropPage, dropPages, nearNames, openPage } from '../base/shell.browser';
import type { ScenarioDetail, ScenarioRow } from '../tab/state';
import { act, isIdle, look, onState, readyTab } from '../base/store.browser';
import { button, element, notice, prose, redraw, say, sentence, textForm } from '../base/widgets.browser';
import { openEditor } from '../tests/editor.browser';
import { unpackTest, type Draft } from '../tests/protocol';
import { resultsOf, storyOf } from '../tests/story.browser';
import type { Unsaved } from '../tests/unsaved.browser';
import { changesTable, eventsTable } from '../base/events.browser';
import { statusIcon, statusOf } from './status.browser';

/** Shows a scenario's verdict and events, and what can be done with it. */
export function openScenario(name: string): void {
  const [head, form, events] = [$('<div>'), $('<div>'), $('<div>')];
  let shown: string | undefined;
  const ask = (question: JQuery): void =>
    void form
      .empty()
      .append(element('div', 'card').append(question))
      .find('input')
      .trigger('select')
      .trigger('focus');
  const cancel = { label: say('cancel'), onClick: () => form.empty() };

  const stop = onState(() => {
    const row = readyTab()?.scenarios.find((each) => each.name === name);
    if (!row) return redraw(head, [element('p', 'hint', say('scenario.gone'))]);
    const edits = [
      row.isTest
        ? {
            icon: 'pencil',
            label: say('scenario.edit'),
            onClick: () => look<Draft>('draft', { scenario: name }).then(editTest),
          }
        : { icon: 'pencil', label: say('scenario.rename'), onClick: () => ask(renameForm(name, cancel)) },
      { icon: 'trash', label: say('scenario.delete'), onClick: () => ask(deleteQuestion(row, cancel)) },
    ].map((edit) => button({ ...edit, iconOnly: true, writes: true, disabled: !isIdle() }));
    redraw(head, [
      element('div', 'toolbar').append(toolsFor(row), element('span', 'spacer'), edits),
      form,
      ...verdictOf(row),
    ]);
    if (shown === JSON.stringify(row)) return;
    const mine = (shown = JSON.stringify(row));
    look<ScenarioDetail>('scenario', { scenario: name })
      .then((detail) => {
        if (mine !== shown) return;
        redraw(events, eventsOf(row, detail));
        events.find('[data-result=failed]')[0]?.scrollIntoView({ block: 'nearest' });
      })
      .catch(notifyFailure);
  });
  openPage({ title: name, body: element('div', 'scenario').append(head, events), onClose: stop });
}

type Cancel = Parameters<typeof button>[0];

function renameForm(scenario: string, cancel: Cancel): JQuery {
  return textForm({
    label: say('recorded.name'),
    value: scenario,
    submit: say('scenario.rename'),
    other: cancel,
    async onSubmit(typed) {
      const { name } = await act<{ name: string }>('rename', { scenario, name: typed });
      dropPage();
      openScenario(name);
    },
  });
}

function deleteQuestion({ name: scenario, isTest }: ScenarioRow, cancel: Cancel): JQuery {
  const onClick = (): Promise<void> => act('delete', { scenario }).then(closePage);
  return $('<div>').append(
    element('p', 'text', say(isTest ? 'scenario.sureTest' : 'scenario.sure')),
    element('div', 'toolbar').append(
      button({
        label: say(isTest ? 'scenario.deleteTest' : 'scenario.deleteFiles'),
        primary: true,
        writes: true,
        onClick,
      }),
      button(cancel),
    ),
  );
}

function toolsFor({ name }: ScenarioRow): JQuery[] {
  const disabled = !isIdle();
  return [
    button({
      label: say('scenario.run'),
      icon: 'play',
      writes: true,
      disabled,
      onClick: () => act('test', { scenario: name }),
    }),
    replayButton({ scenarios: [name] }),
  ];
}

function verdictOf(row: ScenarioRow): JQuery[] {
  const status = statusOf(row);
  const { failures = [], warnings = [] } = status === 'stale' ? {} : (row.verdict ?? {});
  const step = failures.find((failure) => failure.step !== undefined)?.step;
  const parts = [
    element('p', 'verdict').append(
      statusIcon(row),
      $('<span>').text(
        step === undefined ? say(`status.${status}`) : say('scenario.failedAt', { step: step + 1 }),
      ),
    ),
    ...failures
      .filter((failure) => failure.step === undefined)
      .map(({ reason }) => notice('error', nearNames(reason))),
    ...warnings.map((warning) => notice('warning', sentence(warning))),
  ];
  if (!row.toReview) return parts;
  const onClick = (): Promise<unknown> => act('reviewed', { scenario: row.name });
  const accept = button({
    label: say('scenario.reviewed'),
    icon: 'check',
    writes: true,
    disabled: !isIdle(),
    onClick,
  });
  return [
    ...parts,
    element('div', 'card').append(
      element('p', 'text', say(row.isTest ? 'scenario.reviewTest' : 'scenario.review')),
      accept,
    ),
  ];
}

function eventsOf(row: ScenarioRow, detail: ScenarioDetail): JQuery[] {
  const { file, comment, story, inputs, approved, actual, changes } = detail;
  const status = statusOf(row);
  const test = story && unpackTest(story.test);
  const hasRun = row.isTest && (status === 'passed' || status === 'failed');
  const told = test ? storyOf(test, hasRun ? resultsOf(test, row.verdict?.failures ?? []) : []) : [];
  const now = changes ? changesTable(changes) : actual && eventsTable('actual', actual);
  const lines = [
    ...(inputs ? eventsTable('inputs', inputs) : []),
    ...(approved ? eventsTable('approved', approved) : []),
  ];
  const folded = (): JQuery =>
    element('details', 'aside').append($('<summary>').text(say('scenario.lines')), lines);
  return [
    ...(comment ? [element('p', 'hint').append(prose(comment))] : []),
    ...(now && (status === 'failed' || status === 'unjudged') ? [...now, approveButton(row)] : []),
    ...told,
    ...(story?.isCut ? [element('p', 'hint', say('scenario.more', { count: test?.steps.length ?? 0 }))] : []),
    ...(story?.canRenew && status === 'failed' ? [renewButton(row)] : []),
    ...(story && inputs ? [folded()] : lines),
    element('p', 'hint', file),
  ];
}

function approveButton({ name, verdict }: ScenarioRow): JQuery {
  const acceptErrors = verdict?.hasErrors;
  return element('div', 'toolbar').append(
    button({
      label: say(acceptErrors ? 'scenario.approveErrors' : 'scenario.approve'),
      icon: 'check',
      primary: !acceptErrors,
      writes: true,
      onClick: () => act('approve', { scenario: name, acceptErrors }),
    }),
  );
}

function renewButton({ name }: ScenarioRow): JQuery {
  const onClick = async (): Promise<void> =>
    editTest({ ...(await act<Draft>('expectAllNow', { scenario: name })), wasLeft: true });
  return element('div', 'toolbar').append(
    button({ label: say('scenario.renew'), icon: 'refresh', writes: true, onClick }),
  );
}

/** Opens a test in the form, and its own page once it is saved. The pages below may be about its old self, so they go. */
export function editTest(draft: Unsaved): Promise<void> {
  return openEditor(draft, (name) => {
    dropPages();
    openScenario(name);
  });
}
