import type { NodeAPI } from 'node-red';
import { fromTagged } from '../../lib/base/events/tagged';
import type { HeadlessHost } from '../../lib/subjects/flow/runtime/node-pack';
import { InputError } from '../../lib/base/input/input-error';
import { parseJson, type Json } from '../../lib/base/input/json';
import { defineNode } from './shared/define-node';
import { shortText } from './shared/status';
import { typedInput } from './shared/typed-input';
import { readInterval } from './shared/interval';

export const TYPE = 'shakedown-sensor';
const DEFAULTS = { values: '[20, 21, 22, 21]', valuesType: 'json', topic: '', interval: '1s', loop: true };

export function defineSensor(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    build({ node, settings, show, onInput }) {
      if (host?.hasScenario()) return;
      const interval = String(settings.interval).trim() && readInterval(settings.interval);
      const list = settings.valuesType === 'json' ? listIn(settings.values) : undefined;
      const compute = typedInput(RED, node, settings.values, settings.valuesType);
      const timer = interval ? setInterval(() => node.receive({}), interval) : undefined;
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
}

function listIn(text: string): Json[] {
  const values = parseJson(text, 'readings');
  const list = Array.isArray(values) ? values : [values];
  if (list.length === 0) throw new InputError('the list of readings is empty; write one such as [20, 21]');
  return list;
}
