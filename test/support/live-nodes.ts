import os from 'node:os';
import helper from 'node-red-node-test-helper';

// The user directory holds every folder that tests make. No node's state passes from one test to the next.
helper.init(require.resolve('node-red'), { userDir: os.tmpdir(), shakedownState: false });

const CORE = ['common/25-catch', 'common/24-complete'];
const coreNodes = () => CORE.map((name) => require(`@node-red/nodes/core/${name}.js`));

export { helper };
export { until } from './processes';

/**
 * Deploys nodes on one tab of the test helper's runtime. `got.out`, `got.second` and `got.errors` collect
 * what is wired to "out" and "second", and the messages of what Catch sees.
 */
export async function deploy(modules, nodes, credentials = {}) {
  const sinks = ['out', 'second', 'errors'].map((id) => ({ id, type: 'helper' }));
  const all = [...nodes, ...sinks, { id: 'catch', type: 'catch', scope: null, wires: [['errors']] }];
  const placed = all.map((node) =>
    node.type === 'shakedown-monitor' ? node : { z: 'tab', x: 0, y: 0, ...node },
  );
  await helper.load(
    [...modules, ...coreNodes()],
    [{ id: 'tab', type: 'tab', label: 'Tab' }, ...placed],
    credentials,
  );
  const got = { out: [], second: [], errors: [] };
  helper.getNode('out').on('input', (msg) => got.out.push(msg));
  helper.getNode('second').on('input', (msg) => got.second.push(msg));
  helper.getNode('errors').on('input', (msg) => got.errors.push(msg.error.message));
  return got;
}

export const payloads = (messages) => messages.map(({ payload }) => payload);

/** The last status that a node set. */
export const statusOf = (id) =>
  helper
    .getNode(id)
    .status.getCalls()
    .findLast((call) => call.thisValue.id === id)?.args[0];

const logged = (wanted) =>
  helper
    .log()
    .args.map(([entry]) => entry)
    .filter(({ level }) => level === helper.log()[wanted])
    .map(({ msg }) => String(msg));

export const loggedErrors = () => logged('ERROR');
export const loggedWarnings = () => logged('WARN');
