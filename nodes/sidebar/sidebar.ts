import type { NodeAPI } from 'node-red';
import { tabRoute } from './routes';

export default function register(RED: NodeAPI): void {
  (RED.plugins.registerPlugin as (id: string, definition: object) => void)('shakedown-sidebar', {});
  tabRoute(RED, 'get', 'scenarios', (tab) => tab.scenarios().map(({ name }) => name));
}
