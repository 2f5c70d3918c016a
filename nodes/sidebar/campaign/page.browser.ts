import { replayButton } from '../replay/panel.browser';
import { notifyFailure } from '../base/request.browser';
import { openScenario } from '../scenarios/page.browser';
import { openPage } from '../base/shell.browser';
import type { MutantDetail } from '../tab/state';
import { act, isIdle, look, onState, readyTab } from '../base/store.browser';
import {
  button,
  element,
  link,
  notice,
  prose,
  redraw,
  revealNode,
  say,
  textForm,
} from '../base/widgets.browser';
import { outlineNode } from './canvas.browser';
import { diffView } from './diff.browser';
import { scoreOf } from './score.browser';
import { writtenNotices } from './written.browser';

/** Reveals a mutant's node, and shows its change and what can be done about it. */
export function openMutant(id: string): void {
  const body = element('div', 'mutant');
  const form = $('<div>');
  let asked = 0;
  const stop = onState(() => {
    const mine = ++asked;
    if (!readyTab()) return;
    look<{ mutant?: MutantDetail }>('mutant', { mutant: id })
      .then(({ mutant }) => {
        if (mine === asked)
          redraw(body, mutant ? partsOf(mutant, form) : [element('p', 'hint', say('mutant.gone'))]);
      })
      .catch(notifyFailure);
  });
  const row = readyTab()?.campaign?.mutants.find((mutant) => mutant.id === id);
  const onClose = (): void => {
    stop();
    outlineNode(undefined);
  };
  openPage({ title: row?.place.split(' › ').slice(1).join(' › ') ?? '', body, onClose });
  outlineNode(row?.element);
  if (row) revealNode(row.element);
}

function partsOf(mutant: MutantDetail, form: JQuery): JQuery[] {
  const { id, status, description, diff, note } = mutant;
  const { campaign, written } = readyTab() ?? {};
  const isStale = campaign?.stale === 'flow';
  const verdict = element('p', 'verdict').append(
    element('span', 'swatch').attr('data-status', status),
    $('<span>').text(say(`mutant.verdict.${status}`)),
  );
  return [
    ...(campaign?.stale && isIdle() ? [notice('warning', say(`campaign.stale.${campaign.stale}`))] : []),
    element('p', 'change').append(prose(description)),
    diffView(diff),
    verdict,
    ...evidenceOf(mutant),
    ...(note === undefined ? [] : [element('blockquote', 'note', note)]),
    element('div', 'toolbar').append(
      toolsFor(mutant, form, (isStale && note === undefined) || !isIdle()),
      replayOf(mutant),
    ),
    form,
    ...(written?.mutant === id ? writtenNotices(written) : []),
    ...(campaign ? [element('h4', 'subheading', say('mutant.score')), scoreOf(campaign)] : []),
  ];
}

/** The scenarios that kill it, or else those that reach it. */
function evidenceOf({ detections, coveredBy, status }: MutantDetail): JQuery[] {
  const named = (name: string): JQuery => link(name, () => openScenario(name));
  if (detections.length > 0)
    return detections.map(({ scenario, reason }) =>
      element('p', 'hint').append(named(scenario), $('<span>').text(`: ${reason}`)),
    );
  if (status === 'NoCoverage') return [element('p', 'hint', say('mutant.unreached'))];
  if (status !== 'Survived' || coveredBy.length === 0) return [];
  const names = coveredBy.flatMap((name, at) => [$('<span>').text(at === 0 ? ' ' : ', '), named(name)]);
  return [element('p', 'hint', say('mutant.missedBy', { count: coveredBy.length })).append(names)];
}

function replayOf({ id, detections, coveredBy }: MutantDetail): JQuery {
  const scenarios = [...new Set([...detections.map(({ scenario }) => scenario), ...coveredBy])];
  return scenarios.length > 0 ? replayButton({ scenarios, mutant: id }) : $();
}

function toolsFor({ id, status, note }: MutantDetail, form: JQuery, disabled: boolean): JQuery[] {
  const common = { writes: true, disabled };
  if (note !== undefined)
    return [
      button({
        ...common,
        label: say('mutant.unmark'),
        icon: 'undo',
        onClick: () => act('unmark', { mutant: id }),
      }),
    ];
  if (status !== 'Survived' && status !== 'NoCoverage') return [];
  const askWhy = (): void => {
    const question = textForm({
      label: say('mutant.why'),
      value: '',
      submit: say('mutant.saveMark'),
      onSubmit: (why) => act('mark', { mutant: id, note: why }).then(() => form.empty()),
      other: { label: say('cancel'), onClick: () => form.empty() },
    });
    form.empty().append(element('div', 'card').append(question)).find('input').trigger('focus');
  };
  return [
    button({
      ...common,
      label: say('mutant.improve'),
      icon: 'magic',
      primary: true,
      onClick: () => act('improve', { mutant: id }),
    }),
    button({ ...common, label: say('mutant.mark'), onClick: askWhy }),
  ];
}
