import type { NodeAPI, NodeStatus } from 'node-red';
import { toTagged } from '../../lib/events/tagged';
import type { HeadlessHost } from '../../lib/flow/node-pack';
import { InputError } from '../../lib/input/input-error';
import type { Json } from '../../lib/input/json';
import { inOrder } from '../../lib/probe/in-order';
import type { Refusal } from '../../lib/probe/link';
import type { MonitorNode } from '../monitor/monitor';
import { defineNode, type Message, type NodeParts, type Send } from '../shared/define-node';
import { typedInput } from '../shared/typed-input';

const DEFAULTS = { monitor: '', event: '', eventType: 'str', value: 'payload', valueType: 'msg' };
const MIN_WARNING_GAP_MS = 1000;

type Parts = NodeParts<typeof DEFAULTS>;

export default function register(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: 'shakedown-probe',
    defaults: DEFAULTS,
    transparent: true,
    build(parts) {
      host?.useProbes();
      const monitor = RED.nodes.getNode(parts.settings.monitor) as MonitorNode | null;
      // Headless, the specification may come from the command line instead.
      if (!monitor?.link && !host) {
        throw new InputError(monitor ? "this probe's monitor has wrong settings" : 'choose a monitor');
      }
      const turns = monitor?.turns ?? inOrder();
      const eventOf = eventReader(RED, parts);
      const display = host ? undefined : verdictDisplay(RED, parts);

      const observe = async (msg: Message, send: Send): Promise<void> => {
        const { topic } = msg;
        // The message waits for its event to be read, as later nodes may change it, but not for the verdict.
        const { event, verdict } = await turns(async () => {
          try {
            const event = await eventOf(msg);
            host?.probe(event);
            return { event, verdict: monitor?.link?.check(event) };
          } finally {
            send(msg);
          }
        });
        const refusal = await verdict;
        display?.verdict(refusal);
        if (refusal) send([null, { topic, payload: { ...refusal, event: toTagged(event) } }]);
      };
      parts.onInput((msg, send) =>
        observe(msg, send).catch((error: unknown) => {
          display?.unchecked();
          throw error;
        }),
      );
    },
  });
}

/** `{event, value, topic}` as in the paper, or the value alone if the event has no name. */
function eventReader(RED: NodeAPI, { node, settings }: Parts): (msg: Message) => Promise<Json> {
  const named = settings.eventType !== 'none' && settings.event !== '';
  const nameOf = typedInput(RED, node, settings.event, settings.eventType);
  const valueOf = typedInput(RED, node, settings.value, settings.valueType);
  return async (msg) => {
    const value = await valueOf(msg);
    const event = named ? await nameOf(msg) : value;
    if (event === undefined) {
      throw new InputError(
        `there is no event to check: ${named ? settings.event : settings.value} is not set`,
      );
    }
    return toTagged(named ? { event, value, topic: msg.topic || undefined } : value);
  };
}

function verdictDisplay(
  RED: NodeAPI,
  { node, show }: Parts,
): { verdict(refusal: Refusal | undefined): void; unchecked(): void } {
  const counts = { passed: 0, violations: 0 };
  let warnedAt = -Infinity;
  const current = (): NodeStatus =>
    counts.violations > 0
      ? { fill: 'red', shape: 'dot', text: RED._('status.violations', { count: counts.violations }) }
      : { fill: 'green', shape: 'dot', text: RED._('status.passed', { count: counts.passed }) };
  show(() => ({ fill: 'grey', shape: 'ring', text: RED._('status.waiting') }));
  return {
    verdict(refusal) {
      counts[refusal ? 'violations' : 'passed'] += 1;
      show(current);
      if (refusal && performance.now() - warnedAt >= MIN_WARNING_GAP_MS) {
        warnedAt = performance.now();
        node.warn(refusal.reason);
      }
    },
    unchecked: () => show(() => ({ fill: 'yellow', shape: 'ring', text: RED._('status.unchecked') })),
  };
}
