import assert from 'node:assert/strict';
import { behaviourOf } from '../../nodes/sidebar/tab/behaviour';
import { flowOf, node } from '../support/flows';

const flow = flowOf(
  node('in', 'mqtt in', { broker: 'broker', g: 'group' }, ['outer']),
  node('outer', 'subflow:a'),
  { id: 'group', type: 'group', z: 'tab', x: 0, y: 0, nodes: ['in'], env: [{ name: 'A', value: '1' }] },
  { id: 'broker', type: 'mqtt-broker', tls: 'tls' },
  { id: 'tls', type: 'tls-config' },
  { id: 'a', type: 'subflow' },
  node('nested', 'subflow:b', { z: 'a' }),
  { id: 'b', type: 'subflow' },
  node('deep', 'function', { z: 'b' }),
  { id: 'global', type: 'global-config', env: [{ name: 'B', value: '1' }] },
  { id: 'other', type: 'tab', label: 'Other' },
  node('theirs', 'subflow:c', { z: 'other', broker: 'their broker' }),
  { id: 'their broker', type: 'mqtt-broker' },
  { id: 'c', type: 'subflow' },
  node('their inner', 'function', { z: 'c' }),
);

describe("a tab's behaviour, which says whether its results hold", () => {
  const changesWith = (id, change) =>
    behaviourOf(
      flow.map((each) => (each.id === id ? { ...each, ...change } : each)),
      'tab',
    ) !== behaviourOf(flow, 'tab');

  it('changes with all that the tab uses, however deep, and with nothing else', () => {
    assert.deepEqual(
      flow.map(({ id }) => id).filter((id) => !changesWith(id, { env: [{ name: 'new', value: '' }] })),
      ['other', 'theirs', 'their broker', 'c', 'their inner'],
    );
  });

  it('stays when Node-RED notes the packages that another tab needs', () => {
    assert.equal(changesWith('global', { modules: { 'node-red-dashboard': '3.6.5' } }), false);
  });
});
