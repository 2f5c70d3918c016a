import { runCampaign } from '../../../app/subjects';
import { flowOf, node, scenarioOf, subjectOf } from '../../support/flows';

export const MARKUP = '<img id="made" src="data:," onerror="window.ran=1">';

const rules = [{ t: 'gt', v: '30', vt: 'num' }, { t: 'else' }];

/** Readings over 30 go to a fan, and the rest through a subflow. Only low readings are ever sent. */
export const FLOW = flowOf(
  {
    id: 'group',
    type: 'group',
    z: 'tab',
    name: MARKUP,
    x: 14,
    y: 39,
    w: 400,
    h: 100,
    nodes: ['in', 'hot?'],
    style: { fill: 'red" onload="window.ran=1' },
  },
  node('in', 'link in', { x: 55, y: 100, g: 'group' }, ['hot?']),
  node(
    'hot?',
    'switch',
    { x: 200, y: 100, g: 'group', property: 'payload', rules, outputs: 2 },
    ['fan'],
    ['instance'],
  ),
  node('fan', 'debug', { name: MARKUP, x: 700, y: 60 }),
  node('instance', 'subflow:inner', { name: '', x: 520, y: 160 }, ['log']),
  node('log', 'debug', { x: 700, y: 160 }),
  node('campaign', 'shakedown-mutate', { x: 200, y: 220 }, ['score']),
  node('score', 'debug', { x: 400, y: 220 }),
  node('off', 'debug', { x: 700, y: 220, d: true }),
  {
    id: 'inner',
    type: 'subflow',
    name: 'Scale',
    in: [{ x: 40, y: 40, wires: [{ id: 'clamp' }] }],
    out: [{ x: 340, y: 40, wires: [{ id: 'clamp', port: 0 }] }],
  },
  node(
    'clamp',
    'function',
    { z: 'inner', x: 180, y: 40, func: 'if (msg.payload < 0) msg.payload = 0;\nreturn msg;' },
    [],
  ),
  { id: 'unused', type: 'tab', label: 'Unused', disabled: true },
  node('idle', 'debug', { z: 'unused', x: 100, y: 100 }),
);

export const drawnCampaign = (options = {}) =>
  runCampaign({
    subject: subjectOf(FLOW),
    scenarios: [scenarioOf([{ time: 0, channel: 'hot?', data: { payload: 20 } }])],
    concurrency: 1,
    ...options,
  });
