// A badge on each node that is at fault, while the sidebar is in view.
import { closePages, isInView, onViewChange, openPage } from '../base/shell.browser';
import { element, say, svg } from '../base/widgets.browser';
import { canvas, redrawNodes, type CanvasNode } from '../campaign/canvas.browser';
import { findingRow, openFinding } from './page.browser';
import type { FindingView, ScanView } from './protocol';
import { onScan, scanState } from './store.browser';

/** Font Awesome's bug, which tells this badge from a campaign's. */
const BUG = '\uf188';
let shown: ScanView | undefined;

function findingsAt({ id }: CanvasNode): FindingView[] {
  const ids = shown && Object.hasOwn(shown.badges, id) ? shown.badges[id] : undefined;
  return (ids && shown?.findings.filter((finding) => ids.includes(finding.id))) ?? [];
}

function draw(node: CanvasNode): SVGElement {
  const findings = findingsAt(node);
  if (findings.length === 0) return svg('g');
  const grade = findings.some(({ severity }) => severity === 'error') ? 'error' : 'warning';
  const count = findings.length > 1 ? ` ${findings.length}` : '';
  const width = 20 + 5 * count.length;
  const badge = svg('g', { class: 'shakedown-bug-badge', 'data-grade': shown?.stale ? 'stale' : grade });
  badge.append(
    svg('rect', { y: -5, width, height: 18, rx: 4 }),
    Object.assign(svg('text', { x: width / 2, y: 8.5 }), { textContent: BUG + count }),
  );
  badge.addEventListener('mousedown', (event) => event.stopPropagation());
  badge.addEventListener('click', () => open(findingsAt(node)));
  return badge;
}

function open(findings: FindingView[]): void {
  closePages();
  if (findings.length === 1) return openFinding(findings[0] as FindingView);
  openPage({ title: say('bugs.here'), body: element('div', 'list').append(findings.map(findingRow)) });
}

export function addBugBadges(): void {
  const drawnFor = new WeakMap<CanvasNode, ScanView | undefined>();
  canvas.view.annotations.register('shakedown-bugs', {
    type: 'badge',
    element: draw,
    tooltip: (node: CanvasNode) =>
      findingsAt(node)
        .map(({ kind }) => say(`bugs.kind.${kind}`))
        .join('\n'),
    filter: ({ type }: CanvasNode) => type !== 'group' && type !== 'junction',
    show: (node: CanvasNode) => findingsAt(node).length > 0,
    refresh(node: CanvasNode) {
      const isNew = drawnFor.get(node) !== shown;
      drawnFor.set(node, shown);
      return isNew;
    },
  });
  const update = (): void => {
    const next = isInView() ? scanState().scan : undefined;
    if (next === shown) return;
    shown = next;
    redrawNodes();
  };
  onScan(update);
  onViewChange(update);
}
