// The sidebar's frame: sections that fold, and pages that cover them until the user goes back.
import { RED } from '../../shared/editor/editor-kit.browser';
import { activeCanvas, canvasLabel, isTab, tabsUsing } from './nodes.browser';
import { button, element, isRevealing, say } from './widgets.browser';

export interface Section {
  id: string;
  title: string;
  /** Called once. `summary` is a place in the heading, which shows even when the section is folded. */
  mount(body: JQuery, summary: JQuery): void;
}

export interface Page {
  title: string;
  body: JQuery;
  /** When the user goes back, or to another tab. */
  onClose?(): void;
  /** Hears the keys that are pressed anywhere in the page. */
  onKey?(event: JQuery.KeyDownEvent): void;
}

const TAB_ID = 'shakedown';
const pages: { frame: JQuery; page: Page }[] = [];
const root = element('div', 'sidebar');
const home = element('div', 'home').appendTo(root);

let shownTab: string | undefined;
let inView = false;
const tabListeners = new Set<() => void>();
const viewListeners = new Set<() => void>();

/**
 * The id of the tab that the sidebar is about: the one on the canvas, or one that uses the subflow that is there. A page
 * that has shown a node elsewhere keeps its tab until it closes.
 */
export const currentTab = (): string | undefined => shownTab;

/** A message whose places leave out the sidebar's own tab. */
export const nearNames = (text: string): string => text.replaceAll(`${canvasLabel(shownTab)} › `, '');

/** Calls the listener when the sidebar turns to another tab, and when flows have been deployed. */
export function onTabChange(listener: () => void): void {
  tabListeners.add(listener);
}

export const isInView = (): boolean => inView;

/** Calls the listener when the sidebar is shown or hidden. */
export function onViewChange(listener: () => void): void {
  viewListeners.add(listener);
}

const tell = (listeners: Set<() => void>): void => listeners.forEach((listener) => listener());

function follow(): void {
  if (isRevealing() && pages.length > 0) return;
  const canvas = activeCanvas();
  const tabs = isTab(canvas) ? [canvas] : tabsUsing(canvas);
  const tab = tabs.find((id) => id === shownTab) ?? tabs[0];
  if (tab === shownTab) return;
  dropPages();
  shownTab = tab;
  tell(tabListeners);
}

export function followCanvas(): void {
  RED.events.on('workspace:change', follow);
  RED.comms.subscribe('notification/runtime-deploy', () => tell(tabListeners));
  new ResizeObserver(([entry]) => {
    if (inView === Boolean(entry?.contentRect.width)) return;
    inView = !inView;
    tell(viewListeners);
  }).observe(root[0] as HTMLElement);
  follow();
}

export function showSidebar(): void {
  RED.sidebar.show(TAB_ID);
}

/** Covers what the sidebar shows. Pages stack. */
export function openPage(page: Page): void {
  const back = button({ label: say('back'), icon: 'chevron-left', onClick: closePage });
  const heading = element('div', 'page-heading').append(back, element('h3', 'page-title', page.title));
  const frame = element('div', 'page').append(heading, element('div', 'page-body').append(page.body));
  // So that a click on anything in the page leaves the keyboard there.
  frame.attr('tabindex', -1).on('keydown', (event) => page.onKey?.(event));
  root.children('.shakedown-home, .shakedown-page').hide();
  pages.push({ frame: frame.appendTo(root), page });
  back.trigger('focus');
}

export function closePage(): void {
  dropPage();
  if (pages.length === 0) follow();
}

/** Closes the top page, for another to take its place. */
export function dropPage(): void {
  const top = pages.pop();
  top?.page.onClose?.();
  top?.frame.remove();
  root.children().last().show();
}

export function dropPages(): void {
  while (pages.length > 0) dropPage();
}

export function closePages(): void {
  while (pages.length > 0) closePage();
}

/** `top` stands above the sections and pages. */
export function addSidebar(top: JQuery, sections: Section[]): void {
  root.prepend(top);
  for (const section of sections) {
    const summary = element('span', 'summary');
    const body = element('div', 'section-body');
    const heading = $('<summary>').append(
      $('<i class="fa fa-angle-right">'),
      $('<h3>').text(section.title),
      summary,
    );
    element('details', 'section')
      .attr({ open: '', id: `shakedown-${section.id}` })
      .append(heading, body)
      .appendTo(home);
    section.mount(body, summary);
  }
  RED.sidebar.addTab({
    id: TAB_ID,
    name: say('name'),
    label: say('label'),
    iconClass: 'fa fa-flask',
    content: root[0] as HTMLElement,
    action: 'shakedown:show-tab',
    enableOnEdit: true,
    pinned: true,
  } as Parameters<typeof RED.sidebar.addTab>[0]);
  // Each tab that comes later, as Debug does, has Node-RED sort the buttons again.
  RED.events.on('flows:loaded', keepButtonInSight);
  RED.actions.add('shakedown:show-tab', showSidebar);
}

/** Node-RED 4 has room for four buttons, and puts the later ones in a menu. An order that the user made stands. */
function keepButtonInSight(): void {
  if (RED.settings.get('editor.sidebar.order', null) !== null) return;
  const buttonOf = (id: string): JQuery => $(`#red-ui-tab-${id}-link-button`);
  buttonOf(TAB_ID).insertBefore(buttonOf('config'));
  const buttons = buttonOf(TAB_ID).parent().children(':not(.red-ui-tab-link-button-menu)');
  const room = buttons.filter((_, each) => each.style.display !== 'none').length;
  buttons.each((at, each) => void $(each).toggle(at < room));
}
