import type { Request, Response } from 'express';
import type { Node, NodeAPI } from 'node-red';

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
      else response.status(404).json({ code: 'not_deployed', message: 'No such node is deployed.' });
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
