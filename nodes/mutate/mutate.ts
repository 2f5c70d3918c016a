import type { NodeAPI } from 'node-red';
import { buttonRoute, nodeRoute } from '../shared/admin';
import { defineNode, type NodeParts } from '../../app/node-logic/shared/define-node';
import { campaignRunner, campaigns, sendReport, type CampaignNode } from './runner';
import { DEFAULTS, type MutateSettings } from './settings';

const TYPE = 'shakedown-mutate';

export default function register(RED: NodeAPI): void {
  defineNode(RED, undefined, { type: TYPE, defaults: DEFAULTS, build: (parts) => build(RED, parts) });

  buttonRoute(RED, TYPE, 'cancel', { cancel: true });
  nodeRoute<CampaignNode>(RED, { method: 'post', type: TYPE, action: 'run' }, (node, response) => {
    if (node.running) {
      response
        .status(409)
        .json({ code: 'running', message: 'A campaign is running. Open the node to cancel it.' });
      return;
    }
    node.receive({});
    response.sendStatus(202);
  });
  nodeRoute(RED, { method: 'get', type: TYPE, action: 'report' }, (node, response) =>
    sendReport(node.id, response),
  );
}

function build(RED: NodeAPI, parts: NodeParts<MutateSettings>): void {
  const { node, settings, onInput } = parts;
  const run = campaignRunner(RED, parts, { route: 'mutate', id: node.id });
  onInput(async (msg, send) => {
    const outcome = await run(msg, async (control) =>
      (await campaigns()).mutateTab(RED, node, settings, control),
    );
    if (outcome) send(Object.assign(msg, outcome));
  });
}
