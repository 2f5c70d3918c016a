// The runtime's side of the sidebar. It registers routes, and loads an engine only when one is called.
import type { NodeAPI } from 'node-red';
import type { ACTIONS } from './actions';
import type { Context } from './tab/action';
import { cancel, cancelAll, forgetAllBut } from './tab/tab-session';
import { bugRoutes } from './bugs/routes';
import { liveRoutes } from './live/routes';
import { previewRoutes } from './preview/routes';
import { replayRoutes } from './replay/routes';
import { sidebarRoute, tabRoute } from './tab/routes';

const ROUTES: Record<'get' | 'post', (keyof typeof ACTIONS)[]> = {
  get: ['scenario', 'mutant', 'report', 'parts', 'draft'],
  post: [
    'record',
    'stop',
    'rename',
    'delete',
    'reviewed',
    'adopt',
    'test',
    'approve',
    'mutate',
    'improve',
    'mark',
    'unmark',
    'dismiss',
    ...(['toYaml', 'fromYaml', 'try', 'saveTest'] as const),
    ...(['expectOutput', 'expectInScenario', 'expectAllNow'] as const),
  ],
};

export default function register(RED: NodeAPI): void {
  const onDeploy = ({ id }: { id: string }): void => {
    if (id !== 'runtime-deploy') return;
    const deployed = new Set<string>();
    RED.nodes.eachNode((node) => void deployed.add(node.id));
    forgetAllBut(deployed);
  };
  const listeners = { 'flows:stopping': cancelAll, 'runtime-event': onDeploy };
  for (const [event, listener] of Object.entries(listeners)) RED.events.on(event, listener);
  (RED.plugins.registerPlugin as (id: string, definition: object) => void)('shakedown-sidebar', {
    onremove() {
      for (const [event, listener] of Object.entries(listeners)) RED.events.off(event, listener);
      cancelAll();
    },
  });

  sidebarRoute(RED, 'get', 'tabs/:tab', async (_, { params }) =>
    (await import('./describe.js')).describeTab(RED, String(params.tab)),
  );
  // With no look at the tab's files, so that a fault in them cannot stand in its way.
  sidebarRoute(RED, 'post', 'tabs/:tab/cancel', (_, { params }) => cancel(String(params.tab)));
  for (const method of ['get', 'post'] as const) {
    for (const name of ROUTES[method]) {
      tabRoute(RED, method, name, async (tab, call) => {
        const action: (context: Context) => unknown = (await import('./actions.js')).ACTIONS[name];
        const { openSession } = await import('./tab/open-session.js');
        return action({ RED, tab, session: openSession(RED, tab), ...call });
      });
    }
  }
  replayRoutes(RED);
  previewRoutes(RED);
  liveRoutes(RED);
  bugRoutes(RED);
}
