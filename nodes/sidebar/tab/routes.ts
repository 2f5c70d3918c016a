// Loaded when Node-RED starts, so it imports nothing heavy. Handlers `import()` what they need.
import type { Request, Response } from 'express';
import type { NodeAPI } from 'node-red';
import { InputError, messageOf } from '../../../lib/base/input/input-error';
import type { TabProject } from './tab-project';

/** An answer other than 200, with a sentence for the user. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export interface Call {
  /** The query of a GET, or the JSON body of a POST. */
  input: Record<string, unknown>;
  /** Aborted when the browser stops waiting. */
  signal: AbortSignal;
}

type Method = 'get' | 'post';

/**
 * Serves `shakedown/sidebar/PATH` with the handler's result as JSON. GET needs the permission
 * `shakedown.read`. POST needs `shakedown.write`, and is for all that starts or saves something.
 */
export function sidebarRoute(
  RED: NodeAPI,
  method: Method,
  path: string,
  handle: (call: Call, request: Request) => unknown,
): void {
  const answer = async (request: Request, response: Response): Promise<void> => {
    const gone = new AbortController();
    response.on('close', () => response.writableEnded || gone.abort());
    response.set('cache-control', 'no-store');
    try {
      // Another site's page can post a form here, but not JSON.
      if (method === 'post' && !request.is('json')) throw new Refusal(415, 'not_json', 'Send JSON.');
      const input = ((method === 'get' ? request.query : request.body) ?? {}) as Call['input'];
      response.json((await handle({ input, signal: gone.signal }, request)) ?? {});
    } catch (error) {
      const { status, code, message } = asRefusal(error);
      response.status(status).json({ code, message });
    }
  };
  RED.httpAdmin[method](
    `/shakedown/sidebar/${path}`,
    RED.auth.needsPermission(method === 'get' ? 'shakedown.read' : 'shakedown.write'),
    (request: Request, response: Response) => void answer(request, response),
  );
}

/** Serves `shakedown/sidebar/tabs/ID/ACTION` for a deployed tab. */
export function tabRoute(
  RED: NodeAPI,
  method: Method,
  action: string,
  handle: (tab: TabProject, call: Call) => unknown,
): void {
  sidebarRoute(RED, method, `tabs/:tab/${action}`, async (call, { params }) => {
    const { TabProject } = await import('./tab-project.js');
    return handle(new TabProject(RED, String(params.tab)), call);
  });
}

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  return error instanceof InputError
    ? new Refusal(400, 'bad_input', error.message)
    : new Refusal(500, 'failed', messageOf(error));
}
