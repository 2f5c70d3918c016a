import type { Request, Response } from 'express';
import type { Node, NodeAPI } from 'node-red';
import { InputError, messageOf } from '../../lib/base/input/input-error';
import type { JsonObject } from '../../lib/base/input/json';

export function refuseUndeployed(response: Response): void {
  response.status(404).json({ code: 'not_deployed', message: 'No such node is deployed.' });
}

/** Serves `shakedown/NAME/:id/ACTION` for deployed nodes of one type. GET needs its read permission, POST its write. */
export function nodeRoute<N extends Node>(
  RED: NodeAPI,
  route: { method: 'get' | 'post'; type: string; action: string },
  handle: (node: N, response: Response) => void,
): void {
  const { method, type, action } = route;
  RED.httpAdmin[method](
    `/${type.replace('-', '/')}/:id/${action}`,
    RED.auth.needsPermission(`${type}.${method === 'get' ? 'read' : 'write'}`),
    (request: Request, response: Response) => {
      const node = RED.nodes.getNode(String(request.params.id)) as Node | null;
      if (node?.type === type) handle(node as N, response);
      else refuseUndeployed(response);
    },
  );
}

/** Serves a button that hands the node a message. */
export function buttonRoute(RED: NodeAPI, type: string, action: string, msg: object = {}): void {
  nodeRoute(RED, { method: 'post', type, action }, (node, response) => {
    node.receive({ ...msg });
    response.sendStatus(202);
  });
}

/** Anything thrown, as a form shows it. */
export function textErrorOf(error: unknown): { reason: string; line?: number; column?: number } {
  if (!(error instanceof InputError)) return { reason: messageOf(error) };
  return { reason: error.reason, line: error.place?.line, column: error.place?.column };
}

/** Serves `shakedown/NAME/ACTION`, by which a form asks about settings that are not deployed yet. */
export function formRoute(
  RED: NodeAPI,
  type: string,
  action: string,
  answer: (body: JsonObject, response: Response) => object | Promise<object>,
): void {
  RED.httpAdmin.post(
    `/${type.replace('-', '/')}/${action}`,
    RED.auth.needsPermission(`${type}.read`),
    (request: Request, response: Response, next: (error: unknown) => void) =>
      void Promise.resolve(answer((request.body ?? {}) as JsonObject, response)).then(
        (body) => response.json(body),
        next,
      ),
  );
}

/** Serves `shakedown/NAME/check`, which gives a form what `inspect` finds in a setting's text, or `error`. */
export function checkRoute(
  RED: NodeAPI,
  type: string,
  setting: string,
  inspect: (text: string, body: JsonObject) => object,
): void {
  formRoute(RED, type, 'check', (body, response) => {
    const text = body[setting];
    if (typeof text !== 'string') {
      response.status(400);
      return { code: 'invalid_request', message: `Send {"${setting}": "…"}.` };
    }
    try {
      return inspect(text, body);
    } catch (error) {
      return { error: textErrorOf(error) };
    }
  });
}
