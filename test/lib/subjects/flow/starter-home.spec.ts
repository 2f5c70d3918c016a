import assert from 'node:assert/strict';
import { withPool } from '../../../../app/subjects';
import { DEFAULT_SETTINGS as settings } from '../../../../lib/base/events/event';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../../../support/flows';

const home = (id, type, more, ...wires) => node(id, type, { server: 'home', ...more }, ...wires);
const data = [{ property: 'data', propertyType: 'msg', value: '', valueType: 'eventData' }];
const condition = {
  halt_if: '100',
  halt_if_type: 'num',
  halt_if_compare: 'lt',
  state_type: 'num',
  outputProperties: [],
};
const entities = { entity: ['binary_sensor.hall'], substring: [], regex: [] };
const FLOW = flowOf(
  { id: 'home', type: 'server', name: 'Home Assistant', version: 5, enableGlobalContextStore: true },
  home(
    'motion',
    'server-state-changed',
    { version: 6, entities, ifState: 'on', outputProperties: data },
    ['dark'],
    [],
  ),
  home('dark', 'api-current-state', { version: 3, entity_id: 'sensor.lux', ...condition }, ['read'], []),
  fn(
    'read',
    "return { payload: [msg.data.new_state.state, global.get('homeassistant').homeAssistant.states['switch.guests'].state] };",
    ['out'],
  ),
  home(
    'button',
    'server-events',
    { version: 3, eventType: 'zha_event', eventData: '{"command": "toggle"}' },
    ['out'],
  ),
  node('out', 'debug'),
);

describe('a first scenario for Home Assistant', () => {
  it('gets through the real triggers and conditions, with no error', () =>
    withPool({ subject: subjectOf(FLOW), concurrency: 1 }, async (pool) => {
      const { lines } = await pool.ask('starter');
      const { outputs, errors } = await pool.run({ scenario: scenarioOf(lines), settings });
      assert.deepEqual([lines.filter(({ channel }) => channel), errors, outputs], [[], [], 2]);
    }));
});
