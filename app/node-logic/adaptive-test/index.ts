import type { Node, NodeAPI, NodeStatus } from 'node-red';
import type { Change } from '../../../lib/adaptive/state';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import { InputError, messageOf } from '../../../lib/base/input/input-error';
import { defineNode, type Message, type NodeParts, type Send } from '../shared/define-node';
import { lazy } from '../shared/engines';
import { isPersistent, Store } from '../shared/store';
import type { LiveTests } from './engine';
import { DEFAULTS, type AdaptiveSettings, type Report } from './settings';

export const TYPE = 'shakedown-adaptive-test';

export type AdaptiveNode = Node & { report?(test: unknown): Promise<Report> };

export const adaptiveEngine = lazy<typeof import('./engine')>('./engine', __filename);

export function defineAdaptiveTest(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, { type: TYPE, defaults: DEFAULTS, build: (parts) => build(RED, parts) });
}

function build(RED: NodeAPI, { node, settings, show, onInput }: NodeParts<AdaptiveSettings>): void {
  const { readTests, LiveTests, truthIn, explainChange, explainFault } = adaptiveEngine();
  const set = readTests({ name: 'tests', text: String(settings.tests) });
  for (const warning of set.warnings) node.warn(warning);
  const store = new Store(RED, node, settings.store, { key: 'adaptive', plural: 'bounds' });
  const open = (stored: unknown): LiveTests => new LiveTests(set, stored, (warning) => node.warn(warning));

  // What cannot be read is not written over. The tests go on from their written bounds, as a monitor must not stop.
  let maySave = true;
  const opened = store
    .load()
    .then(open)
    .catch((error: unknown) => {
      maySave = false;
      node.error(`${messageOf(error)}. Nothing is stored until the node is reset`, {});
      return open(undefined);
    });
  /** Every message waits on the same promise, which keeps them in order. */
  const whenOpen = <Result>(task: (tests: LiveTests) => Result): Promise<Result> => opened.then(task);

  let failing: 'fault' | 'alarm' | undefined;
  const status = ({ counts, veritas }: LiveTests): NodeStatus => {
    const shape = veritas.frozen ? 'ring' : 'dot';
    if (failing === 'fault') return { fill: 'red', shape, text: RED._('status.faults', counts) };
    if (veritas.frozen) return { fill: 'blue', shape, text: RED._('status.frozen') };
    return { fill: failing ? 'yellow' : 'green', shape, text: RED._('status.adapted', counts) };
  };
  void whenOpen((tests) => show(() => status(tests)));

  const told = (msg: Message, topic: string, payload: object, more: object = {}): Message =>
    RED.util.cloneMessage({ ...msg, topic, payload, ...more });
  const changed = (msg: Message, change: Change): Message =>
    told(msg, change.test, change, { reason: explainChange(change) });

  function steer({ veritas, counts }: LiveTests, { freeze, reset, ...msg }: Message, send: Send): void {
    if (freeze !== undefined) {
      const frozen = truthIn(freeze);
      if (frozen === undefined) throw new InputError('msg.freeze must be true or false');
      veritas.frozen = frozen;
    }
    if (!reset) return;
    const name = typeof reset === 'string' && truthIn(reset) !== true ? reset : undefined;
    for (const change of veritas.reset(name, Date.now())) send([null, null, changed(msg, change)]);
    if (name !== undefined) return;
    [maySave, failing, counts.faults, counts.adaptations] = [true, undefined, 0, 0];
  }

  function judge(tests: LiveTests, msg: Message, send: Send): void {
    const outcomes = tests.judge(msg);
    for (const outcome of outcomes) {
      const { test, verdict, change } = outcome;
      const reason = explainFault(outcome);
      const reading = { topic: msg.topic, payload: msg.payload };
      const fault = reason === undefined ? null : told(msg, test, verdict, { reason, reading });
      send([told(msg, test, verdict), fault, change ? changed(msg, change) : null]);
    }
    if (outcomes.length === 0) return;
    const isAlarmed = outcomes.some(({ verdict }) => !verdict.passed);
    failing = outcomes.some(({ verdict }) => verdict.fault) ? 'fault' : isAlarmed ? 'alarm' : undefined;
  }

  onInput((msg, send) =>
    whenOpen((tests) => {
      (msg.freeze !== undefined || msg.reset ? steer : judge)(tests, msg, send);
      if (maySave) store.saveSoon(() => tests.veritas.save());
      show(() => status(tests));
    }),
  );
  node.on('close', (done: () => void) => void whenOpen(() => store.flush()).then(done));
  (node as AdaptiveNode).report = (test) =>
    whenOpen((tests) => ({ ...tests.report(test), persistent: isPersistent(RED, settings.store) }));
}
