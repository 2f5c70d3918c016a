// The sidebar's frame: sections that fold, and pages that cover them until the user goes back.
import { RED } from '../../shared/editor/editor-kit.browser';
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
}

const TAB_ID = 'shakedown';
const pages: { frame: JQuery; page: Page }[] = [];
const root = element('div', 'sidebar');
const home = element('div', 'home').appendTo(root);

let shownTab: string | undefined;
let inView = false;
const tabListeners = new Set<() => void>();
const viewListeners = new Set<() => void>();

/** The id of the tab that the sidebar is about: the one on the canvas, or the one that led to what is there. */
export const currentTab = (): string | undefined => shownTab;

/** Calls the listener when the sidebar turns to another tab, and when flows have been deployed. */
export function onTabChange(listener: () => void): void {
  tabListeners.add(listener);
}

export const isInView = (): boolean => inView;

/** Calls the listener when the sidebar is shown or hidden. */
export function onViewChange(listener: () => void): void {
  viewListeners.add(listener);
}

export function followCanvas(): void {
  const tell = (listeners: Set<() => void>): void => listeners.forEach((listener) => listener());
  const follow = (): void => {
    const id = RED.workspaces.active() as unknown as string;
    const isTab = Boolean((RED.nodes.workspace as (id: string) => unknown)(id));
    if (!isTab || id === shownTab || isRevealing()) return;
    closePages();
    shownTab = id;
    tell(tabListeners);
  };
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
  root.children('.shakedown-home, .shakedown-page').hide();
  pages.push({ frame: frame.appendTo(root), page });
  back.trigger('focus');
}

export function closePage(): void {
  const top = pages.pop();
  top?.page.onClose?.();
  top?.frame.remove();
  root.children().last().show();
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
  RED.actions.add('shakedown:show-tab', showSidebar);
}
