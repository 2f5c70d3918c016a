// The list of survivors, by node.
import { groupBy } from '../../../lib/base/structures/groups';
import { UNDETECTED, type CampaignView, type MutantRow } from '../tab/state';
import { drawnNode, isTab } from '../base/nodes.browser';
import { currentTab } from '../base/shell.browser';
import { element, icon, prose, revealNode, say } from '../base/widgets.browser';
import { nearName } from '../replay/canvas.browser';
import { openMutant } from './page.browser';

const MARKED = 'marked mutants';
/** Of the groups, so that they stay open when the list is drawn again. */
const unfolded = new Set<string>();

export function survivorsOf({ mutants, badges }: CampaignView): JQuery {
  const unmarked = mutants.filter(({ note }) => note === undefined);
  const nameOf = ({ place, element: id }: MutantRow): string => nearName(place, id);

  const groups = [...groupBy(unmarked, (mutant) => mutant.element)]
    .sort(([, one], [, other]) => other.length - one.length)
    .map(([node, rows]) => {
      const unreached = badges[node]?.unreached === true;
      const heading = [
        element('span', 'row-text', nameOf(rows[0])),
        ...(unreached ? [element('span', 'tag', say('campaign.unreached'))] : []),
        ...UNDETECTED.flatMap((status) => {
          const count = rows.filter((row) => row.status === status).length;
          const title = say(`badge.${status}`, { count });
          return count > 0
            ? element('span', 'count', String(count)).attr({ 'data-status': status, title })
            : [];
        }),
      ];
      const group = groupOf(node, heading, () => rows.map((row) => rowOf(row)));
      group.children('summary').on('click', () => {
        // The sidebar would follow the canvas to another tab, and this list would be gone.
        const { z = '' } = drawnNode(node) ?? {};
        if (!group.prop('open') && (z === currentTab() || !isTab(z))) revealNode(node);
      });
      return group;
    });
  const marked = mutants.filter(({ note }) => note !== undefined);
  if (marked.length > 0) {
    const heading = [
      element('span', 'row-text', say('campaign.marked')),
      element('span', 'count', String(marked.length)).attr('data-status', 'Ignored'),
    ];
    groups.push(groupOf(MARKED, heading, () => marked.map((row) => rowOf(row, nameOf(row)))));
  }
  return element('div', 'list').append(groups);
}

/** Opens these nodes' groups, and no others. */
export function showSurvivorsOf(nodes: string[]): void {
  $('#shakedown-campaign').prop('open', true);
  const groups = $('.shakedown-group');
  groups.each(
    (_, group) =>
      void $(group)
        .prop('open', nodes.includes(group.dataset.key ?? ''))
        .trigger('toggle'),
  );
  groups.filter('[open]')[0]?.scrollIntoView({ block: 'nearest' });
}

/** Rows are made when it first opens, as a large flow has thousands. */
function groupOf(key: string, heading: JQuery[], rows: () => JQuery[]): JQuery {
  const group = element('details', 'group').attr('data-key', key).prop('open', unfolded.has(key));
  group.append(element('summary', 'row-main').append(icon('angle-right'), heading));
  const onToggle = (): void => {
    if (!group.prop('open')) return void unfolded.delete(key);
    unfolded.add(key);
    if (group.children().length === 1) group.append(rows());
  };
  onToggle();
  return group.on('toggle', onToggle);
}

function rowOf({ id, status, description }: MutantRow, place?: string): JQuery {
  const text = element('span', 'row-text').append(prose(description));
  if (place !== undefined) text.prepend($('<span>').text(`${place}: `));
  const swatch = element('span', 'swatch').attr({
    'data-status': status,
    title: say(`mutant.status.${status}`),
  });
  return element('button', 'row-main')
    .addClass('shakedown-survivor')
    .attr({ type: 'button', 'data-mutant': id })
    .append(swatch, text)
    .on('click', () => openMutant(id));
}
