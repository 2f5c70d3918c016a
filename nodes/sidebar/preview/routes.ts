// Loaded when Node-RED starts, so it imports nothing heavy.
import type { NodeAPI } from 'node-red';
import { Refusal, sidebarRoute } from '../tab/routes';

/** Each is two processes, and Node-RED's machine may be small. */
const MOST_AT_ONCE = 2;

export function previewRoutes(RED: NodeAPI): void {
  const running = new Set<AbortSignal>();
  for (const [path, action] of [
    ['preview', 'preview'],
    ['preview/replay', 'replay'],
  ] as const) {
    // It runs the code that it is sent, which only those may do who can deploy it.
    RED.httpAdmin.post(`/shakedown/sidebar/${path}`, RED.auth.needsPermission('flows.write'));
    sidebarRoute(RED, 'post', path, async (call) => {
      if ([...running].filter(({ aborted }) => !aborted).length >= MOST_AT_ONCE)
        throw new Refusal(429, 'busy', `${MOST_AT_ONCE} previews are running. Try again when one has ended.`);
      running.add(call.signal);
      try {
        return await (await import('./run.js'))[action](RED, call);
      } finally {
        running.delete(call.signal);
      }
    });
  }
}
