import { formatScore } from '../../../lib/report/score';
import type { CampaignView } from '../tab/state';
import { element, icon, say } from '../base/widgets.browser';

const SCORED = ['Killed', 'Timeout', 'Survived', 'NoCoverage'] as const;
const LISTED = [...SCORED, 'Ignored', 'CompileError', 'Pending'] as const;

export const scoreText = ({ score }: CampaignView): string =>
  score === undefined ? say('campaign.noScore') : formatScore(score);

/** The score, how it moved, and a bar of the mutants that count. */
export function scoreOf(campaign: CampaignView): JQuery {
  const { score, previousScore, counts, detected, undetected, stale } = campaign;
  const line = element('div', 'score-line').append(
    element('span', 'score-number', scoreText(campaign)),
    element('span', 'score-words', say('campaign.detected', { detected, total: detected + undetected })),
  );
  if (
    score !== undefined &&
    previousScore !== undefined &&
    formatScore(score) !== formatScore(previousScore)
  ) {
    const way = score > previousScore ? 'up' : 'down';
    const was = ` ${say('campaign.was', { score: formatScore(previousScore) })}`;
    line.append(element('span', `score-${way}`).append(icon(`arrow-${way}`), $('<span>').text(was)));
  }
  const segments = SCORED.filter((status) => counts[status] > 0).map((status) =>
    $('<span>').attr('data-status', status).css('flex-grow', counts[status]),
  );
  const legend = LISTED.filter((status) => counts[status] > 0).map((status) =>
    $('<span>').append(
      element('span', 'swatch').attr('data-status', status),
      `${counts[status]} `,
      $('<span>').text(say(`mutant.status.${status}`)),
    ),
  );
  return element('div', 'score')
    .toggleClass('shakedown-outdated', stale !== undefined)
    .append(line, element('div', 'score-bar').append(segments), element('div', 'legend').append(legend));
}
