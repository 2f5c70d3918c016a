import { messageParts } from '../../../lib/report/scan/message';
import { canvasLabel } from '../base/nodes.browser';
import { currentTab } from '../base/shell.browser';
import { element, icon, prose, say } from '../base/widgets.browser';
import type { FindingView } from './protocol';

const ICONS = { error: 'times-circle', warning: 'exclamation-triangle', accepted: 'check' };

export const gradeOf = ({ accepted, severity }: FindingView): keyof typeof ICONS =>
  accepted === undefined ? severity : 'accepted';

export const gradeIcon = (finding: FindingView): JQuery =>
  icon(ICONS[gradeOf(finding)])
    .addClass('shakedown-grade')
    .attr({ 'data-grade': gradeOf(finding), title: say(`bugs.grade.${gradeOf(finding)}`) });

/** Its places without their tab, which is the sidebar's. */
export const nearText = (text: string): string => text.replaceAll(`${canvasLabel(currentTab())} › `, '');

export function messageOf(finding: FindingView): JQuery {
  const parts = messageParts(finding).flatMap(({ text, isPlace }) =>
    isPlace ? [$('<b>').text(nearText(text))] : prose(nearText(text)),
  );
  return element('span', 'row-text').append(parts);
}
