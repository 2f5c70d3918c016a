import { formatDuration } from '../../../lib/base/time/duration';
import { clock } from '../../../monitor/live/page/format.browser';
import { RED } from '../../shared/editor/editor-kit.browser';
import { drawnNode } from '../base/nodes.browser';
import { button, element, revealNode, say } from '../base/widgets.browser';
import type { Explanation } from './protocol';

/** A violation that unfolds to its explanation. Not a page, which would close as its probe's tab is shown. */
export function violationView(explanation: Explanation): JQuery {
  const { probe, kind, heard, reason, event, expected, variables, rule, history, skipped } = explanation;
  const summary = $('<summary>').append(
    element('div', 'violation-head').append(
      $('<b>').text(probe.name),
      $('<span>').text(`${say(`live.${kind}`)} · ${clock(heard)}`),
    ),
    element('div', 'violation-reason', reason),
  );
  const code = (text: string): JQuery => element('div', 'quoted', text);
  const part = (title: string, items: JQuery[]): JQuery[] =>
    items.length === 0 ? [] : [$('<dt>').text(title), $('<dd>').append(items)];
  const witnesses = history.flatMap(({ before, text }) => [
    before === undefined
      ? $()
      : $('<small>').text(say('live.before', { duration: formatDuration(Math.max(0, before)) })),
    code(text),
  ]);
  const parts = $('<dl>').append(
    part(say('live.theEvent'), event === undefined ? [] : [code(event)]),
    part(say('live.expected'), expected.map(code)),
    part(say('live.rule', { line: rule?.line ?? 0 }), rule ? [code(rule.text)] : []),
    part(say('live.variables'), variables.map(code)),
    part(say('live.history'), witnesses),
  );
  const jump = button({
    label: say('live.jump'),
    icon: 'crosshairs',
    onClick: () => revealProbe(probe.node),
  });
  const gap = skipped > 0 ? element('p', 'hint', say('live.skipped', { count: skipped })) : $();
  return element('details', 'violation').append(summary, parts, gap, jump);
}

export function revealProbe(id: string): void {
  if (drawnNode(id)) revealNode(id);
  else RED.notify(say('live.gone'), 'warning');
}
