import { formatDuration } from '../../../lib/base/time/duration';
import { replayButton } from '../replay/panel.browser';
import { notifyFailure } from '../base/request.browser';
import { closePage, openPage } from '../base/shell.browser';
import type { Excerpt, ScenarioDetail, ScenarioRow } from '../tab/state';
import { act, isIdle, look, onState, readyTab } from '../base/store.browser';
import { button, element, notice, prose, redraw, say, sentence, textForm } from '../base/widgets.browser';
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
      closePage();
      openScenario(name);
    },
  });
}

function deleteQuestion(scenario: string, cancel: Cancel): JQuery {
  const onClick = (): Promise<void> => act('delete', { scenario }).then(closePage);
  return $('<div>').append(
    element('p', 'text', say('scenario.sure')),
    element('div', 'toolbar').append(
      button({ label: say('scenario.deleteFiles'), primary: true, onClick }),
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

function eventsOf(row: ScenarioRow, { file, comment, inputs, approved, actual }: ScenarioDetail): JQuery[] {
  const now = ['failed', 'unjudged'].includes(statusOf(row)) ? actual : undefined;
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
    ...(now ? [...tableOf('actual', now, approved), element('div', 'toolbar').append(approve)] : []),
    ...(approved ? tableOf('approved', approved, now) : []),
    ...tableOf('inputs', inputs),
    element('p', 'hint', file),
  ];
}

/** Lines that `other` lacks stand out. Times are left aside, as a recording allows them to be a little off. */
function tableOf(
  kind: 'inputs' | 'approved' | 'actual',
  { lines, more, fault }: Excerpt,
  other?: Excerpt,
): JQuery[] {
  const unmatched = other?.lines.map(({ channel, text }) => `${channel}\n${text}`) ?? [];
  const rows = lines.map(({ time, channel, text }) => {
    const match = unmatched.indexOf(`${channel}\n${text}`);
    if (match !== -1) unmatched.splice(match, 1);
    return element('div', 'event')
      .toggleClass('shakedown-differs', other !== undefined && match === -1)
      .append(
        element('span', 'event-time', formatDuration(Math.round(time))),
        $('<span>').append(element('span', 'event-channel', channel), element('code', 'event-data', text)),
      );
  });
  return [
    element('h4', 'subheading', say(`scenario.${kind}`)),
    ...(rows.length > 0 ? [element('div', 'events').attr('data-kind', kind).append(rows)] : []),
    ...(rows.length === 0 && !fault ? [element('p', 'hint', say('scenario.empty'))] : []),
    ...(more ? [element('p', 'hint', say('scenario.more', { count: lines.length }))] : []),
    ...(fault ? [notice('error', fault)] : []),
  ];
}
