// Above every section and page: the tab's name, what is going on, and what the user should know first.
import { RED } from '../../shared/editor/editor-kit.browser';
import { activeCanvas, canvasLabel, isTab } from './nodes.browser';
import { mayWrite } from './request.browser';
import { currentTab, onTabChange } from './shell.browser';
import type { Activity, Ending } from '../tab/state';
import { act, activity, onUpdate, onState, readyTab, tabState } from './store.browser';
import { onUndeployedChange } from './undeployed.browser';
import { button, element, icon, notice, say } from './widgets.browser';

export function header(): JQuery {
  const name = element('span', 'tab-name');
  const title = element('div', 'title').append(name);
  const notices = element('div', 'notices');
  let undeployed = false;

  const draw = (): void => {
    name.text(canvasLabel(currentTab() ?? activeCanvas()) ?? '');
    title.find('.shakedown-tag').remove();
    if (!mayWrite()) title.append(element('span', 'tag').append(icon('lock'), ` ${say('readOnly')}`));
    const state = tabState();
    const ending = readyTab()?.ending;
    notices.empty().append(subflowNotice());
    if (state?.kind === 'undeployed') notices.append(notice('warning', say('tab.notDeployed')));
    else if (undeployed) notices.append(notice('warning', say('tab.changed')));
    if (state?.kind === 'broken') notices.append(notice('error', state.message));
    if (ending) notices.append(endingNotice(ending));
  };
  onState(draw);
  onTabChange(draw);
  for (const event of ['flows:change', 'workspace:change']) RED.events.on(event, draw);
  onUndeployedChange((changed) => {
    if (changed === undeployed) return;
    undeployed = changed;
    draw();
  });
  return element('div', 'header').append(title, activityBar(), notices);
}

function subflowNotice(): JQuery[] {
  const subflow = isTab(activeCanvas()) ? undefined : canvasLabel(activeCanvas());
  if (subflow === undefined) return [];
  return [notice('info', say(currentTab() === undefined ? 'tab.unusedSubflow' : 'tab.subflow', { subflow }))];
}

function endingNotice(ending: Ending): JQuery {
  const dismiss = button({
    label: say('dismiss'),
    icon: 'times',
    iconOnly: true,
    writes: true,
    onClick: () => act('dismiss'),
  });
  return ending.cause === 'failed'
    ? notice('error', ending.message).append(dismiss)
    : notice('info', say(`ending.${ending.cause}`)).append(dismiss);
}

function describe(now: Activity): string {
  const doing = describeWork(now);
  return now.left === undefined
    ? doing
    : say('activity.left', { doing, seconds: Math.ceil(now.left / 1000) });
}

function describeWork({ phase, done, total, tries }: Activity): string {
  if (phase === 'record')
    return done === undefined ? say('activity.arming') : say('activity.record', { count: done });
  if (phase === 'search') return say('activity.search', { count: tries ?? 0 });
  const doing = say(`activity.${phase}`);
  return total === undefined || phase === 'shrink'
    ? `${doing}…`
    : say('activity.of', { doing, done: done ?? 0, total });
}

function activityBar(): JQuery {
  const text = element('span', 'activity-text');
  const fill = element('div', 'progress-fill');
  const bar = element('div', 'progress').attr('role', 'progressbar').append(fill);
  const stop = button({
    label: say('scenarios.stop'),
    icon: 'stop',
    primary: true,
    onClick: () => act('stop'),
  });
  const cancel = button({ label: say('cancel'), onClick: () => act('cancel') });
  const frame = element('div', 'activity').append(
    element('div', 'activity-line').append(element('span', 'recording-dot'), text, stop, cancel),
    bar,
  );
  const draw = (): void => {
    const now = activity();
    frame.toggle(now !== undefined);
    if (!now) return;
    const { phase, done = 0, total = 0 } = now;
    const percent = total > 1 || done > 0 ? Math.round((100 * done) / total) : undefined;
    frame.attr('data-phase', phase);
    text.text(describe(now));
    stop.toggle(phase === 'record').prop('disabled', !mayWrite());
    cancel.toggle(phase !== 'record').prop('disabled', !mayWrite());
    bar.toggle(phase !== 'record').toggleClass('shakedown-endless', percent === undefined);
    bar.attr({ 'aria-label': text.text(), 'aria-valuenow': percent ?? null });
    fill.css('width', percent === undefined ? '' : `${percent}%`);
  };
  onState(draw);
  onUpdate(draw);
  return frame;
}
