// Badges on the canvas, while the sidebar is in view.
import { closePages, isInView, onViewChange } from '../base/shell.browser';
import { UNDETECTED, type Badge } from '../tab/state';
import { onState, readyTab } from '../base/store.browser';
import { say, svg } from '../base/widgets.browser';
import { canvas, classifyNodes, outlinedNode, redrawNodes, type CanvasNode } from './canvas.browser';
import { showSurvivorsOf } from './survivors.browser';

const HEIGHT = 16;
let badges = new Map<string, Badge>();
let isStale = false;

/** As in the report: the mutants that survived, those never reached, or else a tick. */
function pillsOf({ counts, unreached }: Badge): { status: string; text: string; tip: string }[] {
  const pills = UNDETECTED.filter((status) => counts[status] > 0).map((status) => ({
    status,
    text: String(counts[status]),
    tip: say(`badge.${status}`, { count: counts[status] }),
  }));
  const never = { status: 'NoCoverage', text: say('campaign.unreached'), tip: say('badge.unreached') };
  if (unreached) return [never, ...pills];
  return pills.length > 0 ? pills : [{ status: 'Killed', text: '✓', tip: say('badge.Killed') }];
}

function draw({ id }: CanvasNode): SVGElement {
  const badge = badges.get(id);
  if (!badge) return svg('g');
  const group = svg('g', { class: 'shakedown-badge', 'data-stale': String(isStale) });
  let x = 0;
  for (const { status, text } of pillsOf(badge)) {
    const width = Math.max(HEIGHT, 10 + 6 * text.length);
    const pill = svg('g', { 'data-status': status });
    pill.append(
      svg('rect', { x, y: -3, width, height: HEIGHT, rx: HEIGHT / 2 }),
      Object.assign(svg('text', { x: x + width / 2, y: 9 }), { textContent: text }),
    );
    group.append(pill);
    x += width + 1;
  }
  group.addEventListener('mousedown', (event) => event.stopPropagation());
  group.addEventListener('click', () => {
    closePages();
    showSurvivorsOf(badge.elements);
  });
  return group;
}

function tooltip({ id }: CanvasNode): string {
  const badge = badges.get(id);
  const tips = badge ? pillsOf(badge).map(({ tip }) => tip) : [];
  return [...tips, ...(isStale ? [say('status.stale')] : [])].join('\n');
}

export function addBadges(): void {
  const drawn = new WeakMap<CanvasNode, string>();
  canvas.view.annotations.register('shakedown-survivors', {
    type: 'badge',
    element: draw,
    tooltip,
    filter: ({ type }: CanvasNode) => type !== 'group' && type !== 'junction',
    show: ({ id }: CanvasNode) => badges.has(id),
    refresh(node: CanvasNode) {
      const [before, now] = [drawn.get(node), JSON.stringify([badges.get(node.id), isStale])];
      drawn.set(node, now);
      return before !== now;
    },
  });
  classifyNodes('unreached-node', (id) => !isStale && badges.get(id)?.unreached === true);
  classifyNodes('outlined-node', (id) => isInView() && id === outlinedNode());

  const update = (): void => {
    const campaign = isInView() ? readyTab()?.campaign : undefined;
    if (!campaign && badges.size === 0) return;
    badges = new Map(Object.entries(campaign?.badges ?? {}));
    isStale = campaign?.stale !== undefined;
    redrawNodes();
  };
  onState(update);
  onViewChange(update);
}
