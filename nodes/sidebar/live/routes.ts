import type { NodeAPI } from 'node-red';
import { sidebarRoute } from '../tab/routes';
import { board } from './board';

/** The editor asks, and is not told: Node-RED's own channel goes to every user, whatever their permissions. */
export function liveRoutes(RED: NodeAPI): void {
  sidebarRoute(RED, 'get', 'live', ({ input }) => board.news(Number(input.after) || 0));
  sidebarRoute(RED, 'post', 'live/clear', () => board.clear());
}
