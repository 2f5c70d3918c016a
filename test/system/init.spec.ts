import assert from 'node:assert/strict';
import { shakedown } from '../support/cli';
import { flowOf, node } from '../support/flows';
import { folderWith } from '../support/paths';

const hallLight = (watched, state) =>
  flowOf(
    { id: 'home', type: 'server', name: 'Home Assistant', version: 5 },
    node(
      'motion',
      'server-state-changed',
      { server: 'home', version: 6, entities: { entity: [watched] }, ifState: state },
      ['light'],
      [],
    ),
    node(
      'light',
      'api-call-service',
      { server: 'home', version: 7, action: 'light.turn_on', entityId: ['light.hall'] },
      [],
    ),
  );

describe('init on a flow for Home Assistant', () => {
  it('lists the entities, and writes a test that fails once the trigger is wrong', async () => {
    const folder = folderWith({
      'flows.json': hallLight('binary_sensor.hall', 'on'),
      'other-entity.json': hallLight('binary_sensor.attic', 'on'),
      'other-state.json': hallLight('binary_sensor.hall', 'nonsense'),
    });
    const run = (...args) => shakedown(args, folder);
    assert.match((await run('init', 'flows.json')).stdout, /entities \(1\): binary_sensor\.hall\n/);
    const codes = [];
    for (const args of [['--update'], [], ['other-entity.json'], ['other-state.json']])
      codes.push((await run('test', ...args)).code);
    assert.deepEqual(codes, [0, 0, 1, 1]);
  });
});
