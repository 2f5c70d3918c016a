import { formatDuration } from '../../../lib/base/time/duration';
import { replayButton } from '../replay/panel.browser';
import { currentTab, nearNames, type Section } from '../base/shell.browser';
import type { ReadyTab, Recorded, ScenarioRow } from '../tab/state';
import { act, activity, isIdle, onState, readyTab } from '../base/store.browser';
import { button, element, notice, redraw, say, sentence, textForm } from '../base/widgets.browser';
import { NEW_TEST } from '../tests/editor.browser';
import { unpackTest } from '../tests/protocol';
import { dropUnsaved, onUnsavedChange, unsavedOn, type Unsaved } from '../tests/unsaved.browser';
import { editTest, openScenario } from './page.browser';
import { statusIcon, statusOf } from './status.browser';

export const scenariosSection = (): Section => ({
  id: 'scenarios',
  title: say('scenarios.title'),
  mount(body, summary) {
    const [tools, card, list] = [element('div', 'toolbar'), $('<div>'), $('<div>')];
    const unsaved = $('<div>');
    body.append(tools, unsaved, card, list);
    const showUnsaved = (): void => redraw(unsaved, unsavedOn(currentTab()).map(unsavedCard));
    onUnsavedChange(showUnsaved);
    onState(showUnsaved);
    let shownCard: string | undefined;
    onState(() => {
      const tab = readyTab();
      redraw(tools, toolsFor(tab));
      redraw(list, tab ? listOf(tab) : []);
      summary.text(tab ? summaryOf(tab) : '');
      // Drawn once, as the user types in it.
      const recorded = activity() ? undefined : tab?.recorded;
      if (recorded?.name === shownCard) return;
      shownCard = recorded?.name;
      card.empty().append(recorded ? recordedCard(recorded) : []);
      card.find('input:enabled').trigger('select').trigger('focus');
    });
  },
});

function toolsFor(tab: ReadyTab | undefined): JQuery[] {
  const disabled = !isIdle();
  return [
    button({
      label: say('scenarios.record'),
      icon: 'circle',
      writes: true,
      disabled,
      onClick: () => act('record'),
    }).addClass('shakedown-record'),
    button({
      label: say('form.new'),
      icon: 'plus',
      writes: true,
      disabled: !tab,
      onClick: () => editTest(NEW_TEST),
    }),
    button({
      label: say('scenarios.runAll'),
      icon: 'play',
      writes: true,
      disabled: disabled || !tab?.scenarios.length,
      onClick: () => act('test'),
    }),
  ];
}

function unsavedCard(draft: Unsaved): JQuery {
  const name = unpackTest(draft.test).name || say('form.unnamed');
  return element('div', 'card').append(
    element('p', 'text', say('form.unsaved', { name })),
    element('div', 'toolbar').append(
      button({
        label: say('form.resume'),
        icon: 'pencil',
        onClick: () => editTest(draft).then(() => dropUnsaved(draft)),
      }),
      button({ label: say('form.discard'), onClick: () => dropUnsaved(draft) }),
    ),
  );
}

function summaryOf({ scenarios, untriggered }: ReadyTab): string {
  const count = (status: string): number => scenarios.filter((row) => statusOf(row) === status).length;
  if (count('failed') > 0) return say('scenarios.failing', { count: count('failed') });
  if (untriggered.length > 0) return say('scenarios.untriggered');
  if (count('passed') > 0)
    return say('scenarios.passing', { passed: count('passed'), total: scenarios.length });
  return scenarios.length > 0 ? String(scenarios.length) : '';
}

function listOf(tab: ReadyTab): JQuery[] {
  const isRecording = activity()?.phase === 'record';
  const hint = isRecording ? [element('p', 'hint', say('scenarios.whileRecording'))] : [];
  if (tab.scenarios.length === 0)
    return isRecording ? hint : [element('p', 'hint', say('scenarios.none')), ...orphansOf(tab)];
  const isStale = tab.scenarios.some(({ verdict }) => verdict?.stale);
  return [
    ...hint,
    element('div', 'list').append(tab.scenarios.map(rowOf)),
    ...tab.untriggered.map((failure) => notice('error', sentence(failure))),
    ...(isStale ? [element('p', 'hint', say('scenarios.stale'))] : []),
    commandOf(tab),
  ];
}

/** A tab that was imported again has a new id, and its old scenarios may still fit. */
function orphansOf({ orphans }: ReadyTab): JQuery[] {
  if (orphans === undefined) return [];
  const adopt = button({
    label: say('scenarios.adopt'),
    writes: true,
    disabled: !isIdle(),
    onClick: () => act('adopt'),
  });
  return [
    element('div', 'card').append(element('p', 'text', say('scenarios.orphans', { folder: orphans })), adopt),
  ];
}

function rowOf(row: ScenarioRow): JQuery {
  const status = statusOf(row);
  const name = element('span', 'row-text', row.name);
  const opener = element('button', 'row-main').attr('type', 'button').append(statusIcon(row), name);
  if (status === 'unjudged') opener.append(element('span', 'tag', say('scenarios.toApprove')));
  else if (row.toReview) opener.append(element('span', 'tag', say('scenarios.toReview')));
  const [failure] = status === 'failed' ? (row.verdict?.failures ?? []) : [];
  const atStep = failure?.step === undefined ? '' : `${say('scenario.step', { step: failure.step + 1 })} `;
  if (failure) name.append(element('span', 'row-failure', atStep + nearNames(failure.reason)));
  return element('div', 'row')
    .attr('data-status', status)
    .append(
      opener.on('click', () => openScenario(row.name)),
      replayButton({ scenarios: [row.name] }, true),
    );
}

function commandOf({ command, folder }: ReadyTab): JQuery {
  return element('details', 'aside').append(
    $('<summary>').text(say('scenarios.inTerminal')),
    element('p', 'hint', say('scenarios.runIn', { folder })),
    element('code', 'command', command),
  );
}

function recordedCard({
  name,
  inputs,
  outputs,
  duration,
  reproduces,
  difference,
  warnings,
}: Recorded): JQuery {
  const facts = say('recorded.facts', {
    inputs: say('recorded.inputs', { count: inputs }),
    outputs: say('recorded.outputs', { count: outputs }),
    length: formatDuration(duration < 1000 ? Math.round(duration) : Math.round(duration / 1000) * 1000),
  });
  const form = textForm({
    label: say('recorded.name'),
    value: name,
    submit: say('recorded.keep'),
    onSubmit: (typed) => act('rename', { scenario: name, name: typed }),
    other: { label: say('recorded.discard'), writes: true, onClick: () => act('delete', { scenario: name }) },
  });
  return element('div', 'card').append(
    element('p', 'text', reproduces ? `${facts} ${say('recorded.reproduces')}` : facts),
    reproduces === false ? notice('warning', say('recorded.differs', { difference: difference ?? '' })) : [],
    warnings.map((warning) => notice('info', sentence(warning))),
    form,
  );
}
