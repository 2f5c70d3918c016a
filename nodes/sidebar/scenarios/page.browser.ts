import { replayButton } from '../replay/panel.browser';
import { notifyFailure } from '../base/request.browser';
import { closePage, dropPage, openPage } from '../base/shell.browser';
import type { ScenarioDetail, ScenarioRow } from '../tab/state';
import { act, isIdle, look, onState, readyTab } from '../base/store.browser';
import { button, element, notice, prose, redraw, say, sentence, textForm } from '../base/widgets.browser';
import { changesTable, eventsTable } from './events.browser';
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
      { icon: 'pencil', label: say('scenario.rename'), onClick: () => ask(renameForm(name, cancel)) },
      { icon: 'trash', label: say('scenario.delete'), onClick: () => ask(deleteQuestion(name, cancel)) },
    ].map((edit) => button({ ...edit, iconOnly: true, writes: true, disabled: !isIdle() }));
    redraw(head, [
      element('div', 'toolbar').append(toolsFor(row), element('span', 'spacer'), edits),
      form,
      ...verdictOf(row),
    ]);
    if (shown === JSON.stringify(row)) return;
    const mine = (shown = JSON.stringify(row));
    look<ScenarioDetail>('scenario', { scenario: name })
      .then((detail) => mine === shown && redraw(events, eventsOf(row, detail)))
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

function deleteQuestion(scenario: string, cancel: Cancel): JQuery {
  const onClick = (): Promise<void> => act('delete', { scenario }).then(closePage);
  return $('<div>').append(
    element('p', 'text', say('scenario.sure')),
    element('div', 'toolbar').append(
      button({ label: say('scenario.deleteFiles'), primary: true, writes: true, onClick }),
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
  const parts = [
    element('p', 'verdict').append(statusIcon(row), $('<span>').text(say(`status.${status}`))),
    ...failures.map((failure) => notice('error', failure)),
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
  return [...parts, element('div', 'card').append(element('p', 'text', say('scenario.review')), accept)];
}

function eventsOf(
  row: ScenarioRow,
  { file, comment, inputs, approved, actual, changes }: ScenarioDetail,
): JQuery[] {
  const now = changes ? changesTable(changes) : actual && eventsTable('actual', actual);
  const acceptErrors = row.verdict?.hasErrors;
  const approve = button({
    label: say(acceptErrors ? 'scenario.approveErrors' : 'scenario.approve'),
    icon: 'check',
    primary: !acceptErrors,
    writes: true,
    onClick: () => act('approve', { scenario: row.name, acceptErrors }),
  });
  return [
    ...(comment ? [element('p', 'hint').append(prose(comment))] : []),
    ...(now && ['failed', 'unjudged'].includes(statusOf(row))
      ? [...now, element('div', 'toolbar').append(approve)]
      : []),
    ...eventsTable('inputs', inputs),
    ...(approved ? eventsTable('approved', approved) : []),
    element('p', 'hint', file),
  ];
}
