import type { NodeAPI } from 'node-red';
import type { Action } from '../tab/action';
import { tabRoute } from '../tab/routes';
import type { BUG_ACTIONS } from './actions';

const METHODS: Record<keyof typeof BUG_ACTIONS, 'get' | 'post'> = {
  findings: 'get',
  scanReport: 'get',
  scan: 'post',
  accept: 'post',
  unaccept: 'post',
  saveFinding: 'post',
  replayFinding: 'post',
};

export function bugRoutes(RED: NodeAPI): void {
  for (const [name, method] of Object.entries(METHODS)) {
    tabRoute(RED, method, name, async (tab, call) => {
      const actions: Record<string, Action> = (await import('./actions.js')).BUG_ACTIONS;
      const { openSession } = await import('../tab/open-session.js');
      return actions[name]?.({ RED, tab, session: openSession(RED, tab), ...call });
    });
  }
}
