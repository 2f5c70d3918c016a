// The marks that need a look, and those that no campaign has met yet.
import { act, isIdle } from '../base/store.browser';
import { button, element, notice, prose, say } from '../base/widgets.browser';
import { nearName } from '../replay/canvas.browser';
import type { ReadyTab } from '../tab/state';

export function markNotices({ campaign, looseMarks }: ReadyTab): JQuery[] {
  const refuted = campaign?.mutants.filter((mutant) => mutant.refuted) ?? [];
  return [
    ...refuted.map(({ id, place, description, note = '' }) =>
      markNotice('refuted', { id, place, change: description, note }),
    ),
    ...looseMarks.map((mark) => markNotice(mark.stale ? 'stale' : 'waiting', mark)),
  ];
}

function markNotice(
  kind: 'refuted' | 'stale' | 'waiting',
  { id, place, change, note }: Record<'id' | 'place' | 'change' | 'note', string>,
): JQuery {
  const remove = button({
    label: say('mutant.unmark'),
    icon: 'trash',
    iconOnly: true,
    writes: true,
    disabled: !isIdle(),
    onClick: () => act('unmark', { mutant: id }),
  });
  const text = element('div', 'mark').append(
    $('<b>').text(say(`marks.${kind}`)),
    $('<div>').append($('<span>').text(`${nearName(place)}: `), prose(change)),
    $('<q>').text(note),
  );
  return notice(kind === 'waiting' ? 'info' : 'warning', text).append(remove);
}
