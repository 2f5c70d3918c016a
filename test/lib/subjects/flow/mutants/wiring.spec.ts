import assert from 'node:assert/strict';
import { applyMutant } from '../../../../../lib/subjects/flow/mutants';
import { helper } from '../../../../support/live-nodes';
import { assertSameMembers, mutantsOf, node, TAB } from './helpers';

const CORE = ['common/05-junction', 'common/60-link', 'function/10-switch', 'function/15-change'];
const sink = (id) => node(id, 'helper');
const setTo = (id, to, more) =>
  node(id, 'change', { rules: [{ t: 'set', p: 'payload', to, tot: 'str' }], ...more });

/** What the sinks get from the real runtime when node `in` receives the payload. */
async function deliveries(flow, payload) {
  await helper.load(
    CORE.map((file) => require(`@node-red/nodes/core/${file}.js`)),
    structuredClone(flow),
  );
  const seen = [];
  for (const { id } of flow.filter(({ type }) => type === 'helper')) {
    helper.getNode(id).on('input', (msg) => seen.push(`${id}:${msg.payload}`));
  }
  helper.getNode('in').receive({ payload });
  for (let hop = 0; hop < 20; hop += 1) await new Promise(setImmediate);
  await helper.unload();
  return seen.sort().join(' ');
}

async function outcomes(flow, operator, payload = 'x') {
  const results = [];
  for (const mutant of mutantsOf(flow, operator))
    results.push(await deliveries(applyMutant(flow, mutant), payload));
  return results;
}

describe('mutants of wiring', () => {
  const branching = { property: 'payload', rules: [{ t: 'eq', v: 'x' }, { t: 'else' }] };
  const withSubflow = [
    TAB,
    {
      id: 's',
      type: 'subflow',
      name: 'sorter',
      in: [{ wires: [{ id: 'inner' }] }],
      out: [{ wires: [{ id: 'inner', port: 0 }] }, { wires: [{ id: 'inner', port: 1 }] }],
    },
    node('inner', 'switch', { ...branching, z: 's', wires: [[], []] }),
    node('in', 'junction', { wires: [['instance']] }),
    node('instance', 'subflow:s', { wires: [['a'], ['b']] }),
    sink('a'),
    sink('b'),
  ];

  it('drops each wire, and bypasses a node', async () => {
    const flow = [TAB, setTo('in', 'y', { wires: [['a', 'b']] }), sink('a'), sink('b')];
    assert.deepEqual(await outcomes(flow, 'DropWire'), ['b:y', 'a:y']);
    assert.deepEqual(await outcomes(flow, 'BypassNode'), ['a:x b:x']);
    assert.deepEqual(mutantsOf(flow, 'DropWire')[0].reachedBy, ['wire:in:0:a']);
  });

  it('swaps outputs, also with one that has no wire', async () => {
    const flow = [TAB, node('in', 'switch', { ...branching, wires: [[], ['a']] }), sink('a')];
    assert.deepEqual(await outcomes(flow, 'SwapOutputs'), ['a:x']);
    assert.deepEqual(mutantsOf(flow, 'SwapOutputs')[0].reachedBy, ['node:in']);
  });

  it('drops a link, whichever end lists it', async () => {
    for (const [forward, back] of [
      [['to'], ['in']],
      [['to'], []],
      [[], ['in']],
    ]) {
      const ends = [
        node('in', 'link out', { links: forward }),
        node('to', 'link in', { links: back, wires: [['a']] }),
      ];
      const flow = [TAB, ...ends, sink('a')];
      assert.equal(await deliveries(flow, 'x'), 'a:x');
      assert.deepEqual(await outcomes(flow, 'DropWire'), ['', '']);
    }
  });

  it('drops, swaps and bypasses at the ports of a subflow', async () => {
    assert.equal(await deliveries(withSubflow, 'x'), 'a:x');
    // Of six wires, the two from the second outputs are not on the way of an x.
    assertSameMembers(await outcomes(withSubflow, 'DropWire'), ['', '', '', '', 'a:x', 'a:x']);
    assert.deepEqual(await outcomes(withSubflow, 'SwapOutputs'), ['b:x', 'b:x']);
    assert.deepEqual(await outcomes(withSubflow, 'BypassNode', 'other'), ['a:other', 'a:other']);
  });

  it("names no wire from an instance, since the subflow's nodes send for it", () => {
    const mutants = mutantsOf(withSubflow, 'DropWire').filter(({ element }) => element === 'instance');
    assert.deepEqual(
      mutants.map(({ reachedBy }) => reachedBy),
      [['node:a'], ['node:b']],
    );
  });

  it('gives the first change nodes working mutants', async () => {
    const old = node('in', 'change', { action: 'replace', property: 'payload', to: 'on', wires: [['a']] });
    assert.deepEqual(await outcomes([TAB, old, sink('a')], 'Change.*'), ['a:x', 'a:something else']);
  });

  it('leaves the harness and its wires alone', () => {
    const flow = [
      node('sensor', 'shakedown-sensor', { wires: [['logic']] }),
      node('logic', 'function', { wires: [['probe'], ['pump']] }),
      node('probe', 'shakedown-probe', { wires: [['logic']] }),
      node('pump', 'shakedown-actuator'),
    ];
    assert.deepEqual(mutantsOf(flow), []);
  });

  it('does not swap outputs that lead to the same nodes, or bypass a source', () => {
    const flow = [
      node('i', 'inject', {
        wires: [
          ['a', 'b'],
          ['b', 'a'],
        ],
      }),
      sink('a'),
      sink('b'),
    ];
    assert.deepEqual(mutantsOf(flow, 'SwapOutputs|BypassNode'), []);
  });
});
