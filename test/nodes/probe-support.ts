import monitor from '../../nodes/monitor/monitor';
import probe from '../../nodes/probe/probe';
import { deploy, helper } from '../support/live-nodes';

export const UNDER_100 = "safe matches {event:'reading', value:v} with v < 100; Main = safe*;";
export const TAKE_TURNS = "a matches {event:'a'}; b matches {event:'b'}; Main = (a b)*;";

// The test helper runs the real hooks, but leaves them out of the API that it gives to nodes.
const probeWithHooks = (RED) => probe({ ...RED, hooks: require('@node-red/util').hooks });

export const probeNode = (settings = {}) => ({
  id: 'probe',
  type: 'shakedown-probe',
  monitor: 'monitor',
  event: 'reading',
  wires: [['out'], ['second']],
  ...settings,
});
export const start = ({ token, ...monitorSettings }, ...probes) =>
  deploy(
    [monitor, probeWithHooks],
    [{ id: 'monitor', type: 'shakedown-monitor', ...monitorSettings }, ...probes],
    token && { monitor: { token } },
  );
export const feed = (...values) => values.forEach((payload) => helper.getNode('probe').receive({ payload }));
