import { until } from './processes';

/** What a user does and sees in the sidebar of a `useEditor`. */
export function sidebarOf(editor) {
  const sidebar = () => editor.page.locator('.shakedown-sidebar');
  const find = (selector, hasText) => sidebar().locator(selector, { hasText }).filter({ visible: true });
  const button = (name) => sidebar().getByRole('button', { name, exact: true });
  const see = (text) => sidebar().getByText(text).filter({ visible: true }).first().waitFor();
  const idle = () => sidebar().locator('.shakedown-activity').waitFor({ state: 'hidden' });
  const isAbout = (label) => find('.shakedown-tab-name', new RegExp(`^${label}$`)).waitFor();
  return {
    sidebar,
    find,
    button,
    see,
    idle,
    isAbout,
    gone: (text) =>
      until(async () => (await sidebar().getByText(text).filter({ visible: true }).count()) === 0),
    rowIs: (name, status) => find(`.shakedown-row[data-status=${status}]`, name).waitFor(),
    open: (name) => find('.shakedown-row .shakedown-row-main', name).click(),
    /** Presses a button that starts an activity, and waits for its end. */
    async finish(name) {
      await button(name).click();
      await sidebar().locator('.shakedown-activity').waitFor();
      await idle();
    },
    /** Shows a tab, and the sidebar's first page for it. */
    async turnTo(label) {
      await editor.invoke('shakedown:show-tab');
      while (await button('Back').count()) await button('Back').click();
      await editor.showTab(label);
      await isAbout(label);
    },
    async record(name, events, work) {
      await button('Record').click();
      await see('Recording: 0 events');
      await work();
      await see(`Recording: ${events} events`);
      await button('Stop').click();
      await see('A replay gives the same');
      await sidebar().getByLabel('Name').fill(name);
      await button('Keep').click();
      await find('.shakedown-row', name).waitFor();
    },
    /** Changes a node's settings, and deploys. */
    async change(id, settings) {
      await editor.page.evaluate(
        ([wanted, changes]) => {
          Object.assign(RED.nodes.node(wanted), changes, { changed: true, dirty: true });
          RED.nodes.dirty(true);
        },
        [id, settings],
      );
      await editor.deploy();
    },
  };
}
