// Flows for the tests of `diff`.
import fs from 'node:fs';
import { open } from '../../app';
import { flowOf, fn, node } from './flows';
import { fromRoot, parseLines } from './paths';

export const REPORTED_BUGS = parseLines(
  fs.readFileSync(fromRoot('test/fixtures/reported-bugs.jsonl'), 'utf8'),
);

export const BROKER = { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: '1883' };
export const listen = (id, topic, ...targets) =>
  node(id, 'mqtt in', { topic, broker: 'broker', datatype: 'auto-detect' }, targets);
export const publish = (id, topic) => node(id, 'mqtt out', { topic, broker: 'broker' });

/** The flow, with other settings for one node. */
export const edited = (flow, id, settings) =>
  flow.map((each) => (each.id === id ? { ...each, ...settings } : each));

/** A reading goes through one function to one output. */
export const through = (func, ...others) =>
  flowOf(
    listen('reading', 'room/temp', 'decide'),
    fn('decide', func, ['heater']),
    publish('heater', 'room/heater'),
    BROKER,
    ...others,
  );

const inSubflow = (each) => ({ ...each, z: 'scale' });
const instance = (id, factor, ...targets) =>
  node(id, 'subflow:scale', { env: [{ name: 'FACTOR', type: 'num', value: factor }] }, targets);
const room = (name) => [
  { ...listen(`${name} in`, 'house/temp', `${name} check`), name: '' },
  { ...fn(`${name} check`, 'if (msg.payload > 30) return msg;', [`${name} out`]), name: '' },
  { ...publish(`${name} out`, `${name}/alarm`), name: '' },
];

/** It has each way in which one node names another, and nodes that only their neighbours tell apart. */
export const HOUSE = flowOf(
  BROKER,
  {
    id: 'scale',
    type: 'subflow',
    name: 'Scale',
    in: [{ x: 0, y: 0, wires: [{ id: 'times' }] }],
    out: [{ x: 0, y: 0, wires: [{ id: 'times', port: 0 }] }],
  },
  inSubflow(fn('times', 'msg.payload *= env.get("FACTOR");\nreturn msg;', [])),
  listen('meter', 'meter/watts', 'double', 'triple'),
  instance('double', '2', 'away'),
  instance('triple', '3', 'ask'),
  node('away', 'link out', { mode: 'link', links: ['here'] }),
  node('ask', 'link call', { links: ['routine'], linkType: 'static', timeout: '30' }, ['shown']),
  node('shown', 'debug'),
  room('hall'),
  room('loft'),
  node('errors', 'catch', { scope: ['hall check', 'loft check'] }, ['log']),
  // Its topic is the id of a node by chance.
  publish('log', 'errors'),
  { id: 'other', type: 'tab', label: 'Other' },
  [
    node('here', 'link in', { links: ['away'] }, ['power']),
    publish('power', 'battery/power'),
    node('routine', 'link in', {}, ['limit']),
    fn('limit', 'msg.payload = Math.min(msg.payload, 1500);\nreturn msg;', ['back']),
    node('back', 'link out', { mode: 'return' }),
  ].map((each) => ({ ...each, z: 'other' })),
);

/** For each scenario's text: what comes out of the flow, without the names of its nodes. */
export async function seenBy(flow, texts) {
  const session = open(flow, { concurrency: 1 });
  const seen = (text) =>
    session.run(parseLines(text)).then(
      ({ trace, errors }) => ({ sent: trace.map(({ time, data }) => [time, data]), errors: errors.length }),
      (error) => {
        if (!/was stopped/.test(error.message)) throw error;
        return 'stopped';
      },
    );
  return Promise.all(texts.map(seen)).finally(() => session.close());
}
