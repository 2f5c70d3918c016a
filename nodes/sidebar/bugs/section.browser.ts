import type { Section } from '../base/shell.browser';
import { act, isIdle, look } from '../base/store.browser';
import { button, element, icon, notice, redraw, say, sentence } from '../base/widgets.browser';
import { addBugBadges } from './badges.browser';
import { findingRow } from './page.browser';
import type { FindingView, ScanView } from './protocol';
import { followScans, onScan, scanState } from './store.browser';
import { gradeOf, nearText } from './text.browser';

/** Every error is listed, and warnings until there are this many findings. The other sections must stay in reach. */
const MOST_LISTED = 6;
const MOST_MISSED = 30;
/** So that a fold stays open when the list is drawn again. */
const unfolded = new Set<string>();

export const bugsSection = (): Section => ({
  id: 'bugs',
  title: say('bugs.title'),
  mount(body, summary) {
    followScans();
    addBugBadges();
    onScan(() => {
      const { scan, fault } = scanState();
      summary.text(scan ? (scan.stale ? say('status.stale') : countsOf(scan)) : '');
      redraw(body, [
        element('div', 'toolbar').append(toolsFor(scan)),
        ...(fault === undefined ? [] : [notice('error', fault)]),
        ...(scan ? resultsOf(scan) : [element('p', 'hint', say('bugs.none'))]),
      ]);
    });
  },
});

const graded = ({ findings }: ScanView, grade: string): FindingView[] =>
  findings.filter((finding) => gradeOf(finding) === grade);

function countsOf(scan: ScanView): string {
  const counts = ['error', 'warning'].flatMap((grade) => {
    const count = graded(scan, grade).length;
    return count > 0 ? say(`bugs.${grade}s`, { count }) : [];
  });
  return counts.join(', ') || say('bugs.nothing');
}

function toolsFor(scan: ScanView | undefined): JQuery[] {
  const openReport = async (): Promise<void> => {
    const { html } = await look<{ html: string }>('scanReport');
    window.open(URL.createObjectURL(new Blob([html], { type: 'text/html' })));
  };
  return [
    button({
      label: say('bugs.find'),
      icon: 'search',
      writes: true,
      disabled: !isIdle(),
      onClick: () => act('scan'),
    }),
    element('span', 'spacer'),
    button({
      label: say('bugs.report'),
      icon: 'external-link',
      iconOnly: true,
      disabled: !scan,
      onClick: openReport,
    }),
  ];
}

function resultsOf(scan: ScanView): JQuery[] {
  const open = [...graded(scan, 'error'), ...graded(scan, 'warning')];
  const listed = Math.max(graded(scan, 'error').length, MOST_LISTED);
  return [
    ...(scan.stale && isIdle() ? [notice('warning', say('bugs.stale'))] : []),
    ...scan.warnings.map((warning) => notice('warning', sentence(nearText(warning)))),
    ...(open.length === 0 ? [notice('info', say('bugs.clean'))] : []),
    element('div', 'list').append(
      open.slice(0, listed).map(findingRow),
      foldOf('more', open.slice(listed)),
      foldOf('accepted', graded(scan, 'accepted')),
    ),
    aboutOf(scan),
  ];
}

function remembering(key: string, fold: JQuery): JQuery {
  return fold
    .prop('open', unfolded.has(key))
    .on('toggle', () => void (fold.prop('open') ? unfolded.add(key) : unfolded.delete(key)));
}

function foldOf(key: 'more' | 'accepted', findings: FindingView[]): JQuery {
  if (findings.length === 0) return $();
  const heading = element('summary', 'row-main').append(
    icon('angle-right'),
    element('span', 'row-text', say(`bugs.${key}`, { count: findings.length })),
  );
  return remembering(key, element('details', 'bug-fold').append(heading, findings.map(findingRow)));
}

function aboutOf({ tries, nodes, isThorough, notes }: ScanView): JQuery {
  const { reached = 0, total = 0, missed = [] } = nodes ?? {};
  const names =
    missed.slice(0, MOST_MISSED).map(nearText).join(', ') + (missed.length > MOST_MISSED ? '…' : '');
  const lines = [
    ...(isThorough ? [] : [say('bugs.longer')]),
    ...(missed.length > 0 ? [say('bugs.missed', { names })] : []),
    ...notes.map(sentence),
  ];
  const about = element('details', 'aside').append(
    $('<summary>').text(say('bugs.tried', { count: tries, reached, total })),
    lines.map((line) => element('p', 'hint', line)),
  );
  return remembering('about', about);
}
