import type { NodeAPI } from 'node-red';
import { parseDuration } from '../../lib/base/time/duration';
import { fromTagged } from '../../lib/base/events/tagged';
import type { HeadlessHost } from '../../lib/subjects/flow/runtime/node-pack';
import { InputError } from '../../lib/base/input/input-error';
import { parseJson, type Json } from '../../lib/base/input/json';
import { buttonRoute } from '../shared/admin';
import { defineNode } from '../shared/define-node';
import { shortText } from '../shared/status';
import { typedInput } from '../shared/typed-input';
import { intervalFault } from '../shared/interval';

const TYPE = 'shakedown-sensor';
const DEFAULTS = { values: '[20, 21, 22, 21]', valuesType: 'json', topic: '', interval: '1s', loop: true };

export default function register(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    build({ node, settings, show, onInput }) {
      if (host?.hasScenario()) return;
      const interval = String(settings.interval).trim();
      const fault = intervalFault(interval);
      if (fault) throw new InputError(`the interval "${interval}" ${fault}`);
      const list = settings.valuesType === 'json' ? listIn(settings.values) : undefined;
      const compute = typedInput(RED, node, settings.values, settings.valuesType);
      const timer = interval ? setInterval(() => node.receive({}), parseDuration(interval)) : undefined;
      node.on('close', () => clearInterval(timer));

      let count = 0;
      onInput(async (msg, send) => {
        const index = count++;
        if (list && !settings.loop && count >= list.length) clearInterval(timer);
        msg.payload = list ? fromTagged(list[index % list.length] ?? null) : await compute({ index });
        if (settings.topic) msg.topic = settings.topic;
        const text = shortText(msg.payload);
        show(() => ({ fill: 'blue', shape: 'dot', text }));
        send(msg);
      });
    },
  });
  if (!host) buttonRoute(RED, TYPE, 'read');
}

function listIn(text: string): Json[] {
  const values = parseJson(text, 'readings');
  const list = Array.isArray(values) ? values : [values];
  if (list.length === 0) throw new InputError('the list of readings is empty; write one such as [20, 21]');
  return list;
}
