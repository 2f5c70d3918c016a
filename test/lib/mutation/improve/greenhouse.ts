import { flowOf, fn, node } from '../../../support/flows';

const from = (id, topic, ...wires) =>
  node(id, 'mqtt in', { topic, datatype: 'auto-detect', broker: 'broker' }, wires);
const to = (id, topic) => node(id, 'mqtt out', { topic, broker: 'broker' });

/** A counter in context, a mode set by another topic, a timer that can be extended, and thresholds in JSONata. */
export const GREENHOUSE = flowOf(
  { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: '1883' },
  from('mode', 'house/mode', 'keep mode'),
  node(
    'keep mode',
    'change',
    { rules: [{ t: 'set', p: 'mode', pt: 'flow', to: 'payload', tot: 'msg' }] },
    [],
  ),
  from('climate', 'house/+/climate', 'muggy?'),
  node(
    'muggy?',
    'switch',
    {
      property: 'payload',
      propertyType: 'msg',
      rules: [{ t: 'jsonata_exp', v: 'payload.temp > 27.5 and payload.humidity >= 83', vt: 'jsonata' }],
      outputs: 1,
    },
    ['count'],
  ),
  fn(
    'count',
    `if (flow.get('mode') !== 'auto') return null;
const count = (context.get('count') || 0) + 1;
context.set('count', count);
if (count < 7) return null;
context.set('count', 0);
return msg;`,
    ['run fan'],
  ),
  node(
    'run fan',
    'trigger',
    {
      op1: 'on',
      op1type: 'str',
      op2: 'off',
      op2type: 'str',
      duration: '90',
      units: 's',
      extend: true,
      bytopic: 'all',
      outputs: 1,
    },
    ['fan'],
  ),
  to('fan', 'house/fan'),
);
