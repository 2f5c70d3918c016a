import { formatDuration } from '../../../lib/base/time/duration';
import type { Mark, Replay } from '../../../lib/kernel/replay/model';
import { element, prose, say, sentence } from '../base/widgets.browser';
import { nearName } from './canvas.browser';

/** What the replay found, in words. Each mark leads to its step. */
export function verdictOf(replay: Replay, onPick: (mark: Mark) => void): JQuery {
  const { marks, alike, warnings, isOfAnEdit } = replay;
  const mutant = isOfAnEdit ? undefined : replay.mutant;
  const view = element('div', 'findings');
  if (mutant) {
    view.append(
      element('p', 'change').append($('<b>').text(`${nearName(mutant.place)}: `), prose(mutant.description)),
    );
  }
  const isUnnoticed = !isOfAnEdit && marks.every(({ kind }) => kind === 'inside');
  for (const mark of marks) {
    const heading = `${say(`replay.mark.${mark.kind}`)} · ${formatDuration(mark.at[0])}`;
    const reason = isUnnoticed ? say('replay.unnoticed') : nearName(mark.reason ?? '');
    element('button', 'finding')
      .addClass(`shakedown-mark-${mark.kind}`)
      .attr({ type: 'button', title: reason })
      .append($('<b>').text(heading), $('<span>').text(reason))
      .on('click', () => onPick(mark))
      .appendTo(view);
  }
  if (mutant && marks.length === 0)
    view.append(element('p', 'finding', say(alike ? 'replay.alike' : 'replay.sameOutput')));
  if (warnings.length > 0) {
    const summary = $('<summary>').text(say('replay.warnings', { count: warnings.length }));
    view.append(
      element('details', 'replay-warnings').append(
        summary,
        warnings.map((text) => $('<p>').text(sentence(text))),
      ),
    );
  }
  return view;
}
