import type { NodeAPI } from 'node-red';
import type { Response } from 'express';
import {
  adaptiveEngine,
  defineAdaptiveTest,
  TYPE,
  type AdaptiveNode,
} from '../../app/node-logic/adaptive-test';
import { buttonRoute, checkRoute, nodeRoute } from '../shared/admin';

export default function register(RED: NodeAPI): void {
  defineAdaptiveTest(RED);
  checkRoute(RED, TYPE, 'tests', check);
  nodeRoute(RED, { method: 'get', type: TYPE, action: 'report' }, report);
  buttonRoute(RED, TYPE, 'freeze', { freeze: true });
  buttonRoute(RED, TYPE, 'thaw', { freeze: false });
  buttonRoute(RED, TYPE, 'reset', { reset: true });
}

function report(node: AdaptiveNode, response: Response): void {
  if (node.report) void node.report(response.req.query.test).then((body) => response.json(body));
  else response.status(409).json({ code: 'invalid_settings', message: 'The deployed tests are not valid.' });
}

/** Tells the form what is wrong with tests as they are typed. */
function check(text: string): object {
  const { tests, warnings } = adaptiveEngine().readTests({ name: 'tests', text });
  return { tests: tests.map(({ name }) => name), warnings };
}
