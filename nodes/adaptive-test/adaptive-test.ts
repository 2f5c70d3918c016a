import type { NodeAPI } from 'node-red';
import type { Response } from 'express';
import {
  adaptiveEngine,
  defineAdaptiveTest,
  TYPE,
  type AdaptiveNode,
} from '../../app/node-logic/adaptive-test';
import { messageOf } from '../../lib/base/input/input-error';
import { buttonRoute, checkRoute, nodeRoute } from '../shared/admin';

export default function register(RED: NodeAPI): void {
  defineAdaptiveTest(RED);
  checkRoute(RED, TYPE, 'tests', check);
  nodeRoute<AdaptiveNode>(RED, { method: 'get', type: TYPE, action: 'report' }, (node, response) =>
    answer(response, node.report?.(response.req.query.test)),
  );
  nodeRoute<AdaptiveNode>(RED, { method: 'get', type: TYPE, action: 'learnt' }, (node, response) =>
    answer(response, node.learnt?.()),
  );
  buttonRoute(RED, TYPE, 'freeze', { freeze: true });
  buttonRoute(RED, TYPE, 'thaw', { freeze: false });
  buttonRoute(RED, TYPE, 'reset', { reset: true });
}

function answer(response: Response, body: Promise<object> | undefined): void {
  const refuse = (message: string): void =>
    void response.status(409).json({ code: 'invalid_settings', message });
  if (!body) return refuse('The deployed tests are not valid.');
  body.then(
    (found) => response.json(found),
    (error: unknown) => refuse(messageOf(error)),
  );
}

/** Tells the form what is wrong with tests as they are typed. */
function check(text: string): object {
  const { tests, warnings } = adaptiveEngine().readTests({ name: 'tests', text });
  return { tests: tests.map(({ name }) => name), warnings };
}
