import type { ScenarioRow } from '../tab/state';
import { icon, say } from '../base/widgets.browser';

const ICONS = {
  passed: 'check-circle',
  failed: 'times-circle',
  unjudged: 'question-circle',
  stale: 'history',
  notRun: 'circle-thin',
};

export function statusOf({ verdict }: ScenarioRow): keyof typeof ICONS {
  if (!verdict) return 'notRun';
  if (verdict.stale) return 'stale';
  if (verdict.unjudged) return 'unjudged';
  return verdict.passed ? 'passed' : 'failed';
}

export function statusIcon(row: ScenarioRow): JQuery {
  const status = statusOf(row);
  const label = say(`status.${status}`);
  return icon(ICONS[status])
    .addClass(`shakedown-status shakedown-${status}`)
    .removeAttr('aria-hidden')
    .attr({ role: 'img', 'aria-label': label, title: label });
}
