import assert from 'node:assert/strict';
import * as shakedown from '../../app';
import { flowOf, fn, node } from '../support/flows';
import { folderWith } from '../support/paths';

const options = { concurrency: 1 };
const shown = node('shown', 'debug');
const inject = (id, settings, ...wires) =>
  node(id, 'inject', { payload: '2', payloadType: 'num', ...settings }, ...wires);

describe('a campaign', () => {
  it("has Node-RED's messages from a worker's first run on", async () => {
    const flow = flowOf(fn('greet', "return 'hello';", ['shown']), shown);
    const { errors } = await shakedown.run(flow, [{ time: 0, channel: 'greet', data: {} }]);
    assert.deepEqual(
      errors.map(({ message }) => message),
      ['Function tried to send a message of type string'],
    );
  });

  it("counts a mutant under which a scenario's node does not run as killed", async () => {
    const ports = { in: [{ wires: [{ id: 'double' }] }], out: [{ wires: [{ id: 'double', port: 0 }] }] };
    const flow = flowOf(
      { id: 'hold', type: 'subflow', name: 'hold', ...ports },
      inject('refresh', { z: 'hold' }, ['double']),
      { ...fn('double', 'msg.payload *= 2;\nreturn msg;', []), z: 'hold' },
      inject('go', {}, ['once']),
      node('once', 'subflow:hold', {}, ['shown']),
      shown,
    );
    const { results } = await shakedown.mutate(
      flow,
      [
        [
          { time: 0, channel: 'refresh' },
          { time: 1, channel: 'go' },
        ],
      ],
      options,
    );
    const stopped = results.filter(({ detections }) => /refresh is not running/.test(detections[0]?.reason));
    assert.deepEqual([...new Set(stopped.map(({ status }) => status))], ['Killed']);
  });

  it('gives the same statuses narrowed, when code reads the ids that all nodes draw on', async () => {
    const flow = flowOf(
      fn('log', 'if (msg.payload > 0) node.send({ payload: 1 });', ['sink']),
      fn('sink', ''),
      fn('ticket', 'msg.payload = RED.util.generateId().slice(-4); return msg;', ['shown']),
      shown,
    );
    const scenario = ['log', 'ticket'].map((channel, time) => ({ time, channel, data: { payload: 5 } }));
    const statuses = async (narrow) =>
      (await shakedown.mutate(flow, [scenario], { ...options, narrow })).results.map(({ status }) => status);
    assert.deepEqual(await statuses(true), await statuses(false));
  });
});

describe('a written test', () => {
  it('fails on the fault that it kills by an error alone', async () => {
    const storing = (key) => flowOf(inject('reset', {}, ['keep']), fn('keep', `flow.set('${key}', 30);`, []));
    const out = folderWith();
    await shakedown.improve(storing('limit'), [], { ...options, tries: 10, out });
    const passes = async (key) => (await shakedown.test(storing(key), out, options)).passed;
    assert.deepEqual([await passes('limit'), await passes('')], [true, false]);
  });
});
