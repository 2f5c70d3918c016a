// The sidebar's frame: sections that fold, and pages that cover them until the user goes back.
import { RED } from '../shared/editor-kit.browser';
import { button, element, say } from './widgets.browser';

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

/** The id of the tab on the canvas. Nothing in a subflow's own tab. */
export function currentTab(): string | undefined {
  const id = RED.workspaces.active() as unknown as string;
  return (RED.nodes.workspace as (id: string) => unknown)(id) ? id : undefined;
}

/** Calls the listener when the canvas shows another tab, and when flows have been deployed. */
export function onTabChange(listener: () => void): void {
  RED.events.on('workspace:change', listener);
  RED.comms.subscribe('notification/runtime-deploy', listener);
}

export function showSidebar(): void {
  RED.sidebar.show(TAB_ID);
}

/** Covers what the sidebar shows. Pages stack. */
export function openPage(page: Page): void {
  const back = button({ label: say('back'), icon: 'chevron-left', onClick: closePage });
  const heading = element('div', 'page-heading').append(back, element('h3', 'page-title', page.title));
  const frame = element('div', 'page').append(heading, element('div', 'page-body').append(page.body));
  root.children().hide();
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

/** `top` stands above the sections. */
export function addSidebar(top: JQuery, sections: Section[]): void {
  home.append(top);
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
  RED.events.on('workspace:change', closePages);
}
