import { flowOf, fn, node } from './flows';

const mqttIn = (id, topic, ...wires) =>
  node(id, 'mqtt in', { topic, broker: 'broker', datatype: 'auto-detect' }, ...wires);
const mqttOut = (id) => node(id, 'mqtt out', { topic: `out/${id}`, broker: 'broker' });
const setRule = (p, to, tot, pt = 'msg') => ({ t: 'set', p, pt, to, tot });

/** A flow with a counter in context, a mode set by another topic, an extendable timer and JSONata thresholds. */
export const greenhouse = flowOf(
  { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: '1883' },
  mqttIn('mode', 'house/mode', ['keep mode']),
  node('keep mode', 'change', { rules: [setRule('mode', 'payload', 'msg', 'flow')] }),
  mqttIn('sensors', 'house/+/state', ['route']),
  node(
    'route',
    'switch',
    {
      property: 'topic',
      rules: [
        { t: 'cont', v: 'climate', vt: 'str' },
        { t: 'eq', v: 'house/door/state', vt: 'str' },
      ],
    },
    ['too hot', 'rate'],
    ['count'],
  ),
  node(
    'too hot',
    'switch',
    {
      property: 'payload',
      rules: [
        {
          t: 'jsonata_exp',
          v: '$flowContext("mode") = "summer" and payload.air.celsius > 27.5',
          vt: 'jsonata',
        },
      ],
    },
    ['hold'],
  ),
  node(
    'hold',
    'trigger',
    { op1: 'on', op1type: 'str', op2: 'off', op2type: 'str', duration: '90', units: 's', extend: true },
    ['fan'],
  ),
  node(
    'rate',
    'change',
    { rules: [setRule('payload', '{"dry": $round($average(payload.soil)) < 30, "at": $now()}', 'jsonata')] },
    ['valve'],
  ),
  fn(
    'count',
    `const { open, battery: volts } = msg.payload;
if (volts * 1000 < 2400) node.send({ payload: 'battery' });
if (!open) return null;
const state = context.get('state') || { openings: 0, since: Date.now() };
if (Date.now() - state.since > 10 * 60 * 1000) state.openings = 0;
state.openings += 1;
state.since = Date.now();
context.set('state', state);
if (state.openings >= 3 && ['away', 'night'].includes(flow.get('mode'))) {
  return { payload: 'intruder' };
}`,
    ['siren'],
  ),
  ['fan', 'valve', 'siren'].map(mqttOut),
);
