import { ofTab, request } from './request.browser';
import { currentTab, onTabChange, type Section } from './shell.browser';
import { element, say } from './widgets.browser';

export const scenariosSection = (): Section => ({
  id: 'scenarios',
  title: say('scenarios.title'),
  mount(body) {
    onTabChange(async () => {
      const tab = currentTab();
      const names = tab ? await request<string[]>('get', ofTab(tab, 'scenarios')).catch(() => []) : [];
      body.empty().append(names.map((name) => element('div', 'row', name)));
    });
  },
});
