import type { Node, NodeAPI, NodeStatus } from 'node-red';
import type { Change } from '../../../lib/adaptive/state';
import type { WrittenBack } from '../../../lib/adaptive/write-back';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import { InputError } from '../../../lib/base/input/input-error';
import { inTurns } from '../../../lib/base/time/pace';
import { defineNode, type Message, type NodeParts, type Send } from '../shared/define-node';
import { parsedIfJson } from '../shared/json-payload';
import type { LiveTests } from './engine';
import { adaptiveEngine, KeptBounds } from './kept-bounds';
import { DEFAULTS, type AdaptiveSettings, type Report } from './settings';

export const TYPE = 'shakedown-adaptive-test';

export type AdaptiveNode = Node & {
  report?(test: unknown): Promise<Report>;
  learnt?(): Promise<WrittenBack>;
};

export { adaptiveEngine };

export function defineAdaptiveTest(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, { type: TYPE, defaults: DEFAULTS, build: (parts) => build(RED, parts) });
}

function build(RED: NodeAPI, parts: NodeParts<AdaptiveSettings>): void {
  const { node, settings, show, onInput } = parts;
  const { readTests, truthIn, explainChange, explainFault, writeBack } = adaptiveEngine();
  const source = { name: 'tests', text: String(settings.tests) };
  const set = readTests(source);
  for (const warning of set.warnings) node.warn(warning);
  const bounds = new KeptBounds(RED, parts, set);
  const { keeper } = bounds;

  let failing: 'fault' | 'alarm' | undefined;
  const status = ({ counts, veritas }: LiveTests): NodeStatus => {
    const shape = veritas.frozen ? 'ring' : 'dot';
    if (failing === 'fault') return { fill: 'red', shape, text: RED._('status.faults', counts) };
    if (veritas.frozen) return { fill: 'blue', shape, text: RED._('status.frozen') };
    if (counts.faults > 0) return { fill: 'yellow', shape, text: RED._('status.faults', counts) };
    return { fill: failing ? 'yellow' : 'green', shape, text: RED._('status.adapted', counts) };
  };
  const showStatus = (): void => show(() => status(bounds.tests));
  void keeper.run(showStatus);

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
    bounds.replaced(name === undefined);
    if (name === undefined) [failing, counts.faults, counts.adaptations] = [undefined, 0, 0];
  }

  function* judge(tests: LiveTests, msg: Message, send: Send): Generator<void> {
    const verdicts = [];
    for (const outcome of tests.judge({ ...msg, payload: parsedIfJson(msg.payload) } as Message)) {
      const { test, verdict, change } = outcome;
      const reason = explainFault(outcome);
      const reading = { topic: msg.topic, payload: msg.payload };
      const fault = reason === undefined ? null : told(msg, test, verdict, { reason, reading });
      verdicts.push(verdict);
      yield send([told(msg, test, verdict), fault, change ? changed(msg, change) : null]);
    }
    if (verdicts.length === 0) return;
    const isAlarmed = verdicts.some(({ passed }) => !passed);
    failing = verdicts.some(({ fault }) => fault) ? 'fault' : isAlarmed ? 'alarm' : undefined;
  }

  function* handle(msg: Message, send: Send): Generator<void> {
    if (msg.freeze !== undefined || msg.reset) steer(bounds.tests, msg, send);
    else yield* judge(bounds.tests, msg, send);
    bounds.changed();
    showStatus();
  }

  onInput((msg, send) => keeper.run(() => inTurns<undefined>(handle(msg, send)), msg));
  (node as AdaptiveNode).learnt = async () => {
    await bounds.restored;
    return writeBack(source, bounds.tests.veritas);
  };
  (node as AdaptiveNode).report = async (test) => {
    await bounds.restored;
    return { ...bounds.tests.report(test), persistent: keeper.isLasting };
  };
}
