import type { NodeAPI } from 'node-red';
import type { HeadlessHost } from '../../lib/subjects/flow/runtime/node-pack';
import { buttonRoute } from '../shared/admin';
import { defineNode } from '../shared/define-node';
import { graphParts } from '../shared/engines';
import { DEFAULTS, TYPE } from './settings';

export default function register(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    build: (parts) => graphParts().follow(RED, parts),
  });
  if (host) return;
  buttonRoute(RED, TYPE, 'cover', { cover: true });
  buttonRoute(RED, TYPE, 'reset', { reset: 'coverage' });
  RED.httpAdmin.post(
    '/shakedown/graph/preview',
    RED.auth.needsPermission(`${TYPE}.read`),
    (request, response) => {
      response.json(graphParts().preview(RED, request.body));
    },
  );
}
