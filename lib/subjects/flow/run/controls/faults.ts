import type { NodeAPI } from 'node-red';
import { type ChannelFault, FaultyChannel, type Carrier } from '../../../../base/events/channel-faults';
import { fromTagged } from '../../../../base/events/tagged';
import { topicMatches } from '../../../../base/mqtt/topic';
import { InputError } from '../../../../base/input/input-error';
import type { Json } from '../../../../base/input/json';
import type { FlowNode } from '../../model/flow-node';
import { findNode } from '../inputs';
import type { FlowRun } from '..';
import type { LiveNode, Message } from '../../runtime/internals';
import { defineControl, DURATION, milliseconds } from '../../mocks/control';

type Duration = string | number;
interface WrittenFault extends Omit<ChannelFault, 'delay' | 'stuck'> {
  delay?: Duration | [Duration, Duration];
  stuck?: true;
  stuckAt?: Json;
  property?: string;
}

/** Faults by the topic filter that they apply to; '' is for every message. Each topic is a stream of its own. */
type ByFilter = Map<
  string,
  { open(topic: string): FaultyChannel<Message>; streams: Map<string, FaultyChannel<Message>> }
>;

/** The faults in force in one run: on nodes, and on what the scenario publishes. */
export class Faults {
  private readonly places = new Map<FlowNode | undefined, ByFilter>();
  private readonly attached = new WeakSet<LiveNode>();

  /** Replaces the fault at a place, or with no `open` ends it. */
  set(node: FlowNode | undefined, filter: string, open?: (topic: string) => FaultyChannel<Message>): void {
    const faults: ByFilter = this.places.get(node) ?? new Map<string, never>();
    this.places.set(node, faults);
    for (const stream of faults.get(filter)?.streams.values() ?? []) stream.release();
    if (open) faults.set(filter, { open, streams: new Map() });
    else faults.delete(filter);
  }

  onBroker(message: Message, deliver: (message: Message) => void): void {
    this.pass(undefined, message, deliver);
  }

  /** Stands between a source and its wires, or between any other node and what comes to it. */
  attach(run: FlowRun): void {
    for (const node of this.places.keys()) {
      for (const live of node ? run.instancesOf(node) : []) {
        if (this.attached.has(live)) continue;
        this.attached.add(live);
        const [send, receive] = [live.send.bind(live), live.receive.bind(live)];
        if (!run.plan.isSource(node as FlowNode))
          live.receive = (msg) => this.pass(node, { ...msg }, receive);
        else
          live.send = (sent) =>
            eachMessage(sent, (msg, before) => this.pass(node, msg, (out) => send([...before, out])));
      }
    }
  }

  releaseHeld(): void {
    for (const faults of this.places.values()) {
      for (const { streams } of faults.values()) for (const stream of streams.values()) stream.release();
    }
  }

  private pass(node: FlowNode | undefined, message: Message, deliver: (message: Message) => void): void {
    const topic = typeof message.topic === 'string' ? message.topic : '';
    for (const [filter, { open, streams }] of this.places.get(node) ?? []) {
      if (filter !== '' && !topicMatches(filter, topic)) continue;
      const stream = streams.get(topic) ?? open(topic);
      streams.set(topic, stream);
      return stream.pass(message, deliver);
    }
    deliver(message);
  }
}

/** Goes through what a node gives to `send`. `before` pads a message to its output. */
function eachMessage(sent: unknown, visit: (message: Message, before: null[]) => void): void {
  (Array.isArray(sent) ? (sent as unknown[]) : [sent]).forEach((output, port) => {
    for (const message of [output].flat())
      if (message) visit(message as Message, Array<null>(port).fill(null));
  });
}

function carrierOf(util: NodeAPI['util'], property: string): Carrier<Message> {
  return {
    copy: (message) => util.cloneMessage(message),
    read(message): unknown {
      try {
        return util.getMessageProperty(message, property);
      } catch {
        return undefined;
      }
    },
    write: (message, value) => void util.setMessageProperty(message, property, value, value !== undefined),
  };
}

function faultFrom({ delay, stuck, stuckAt, ...shares }: WrittenFault): ChannelFault {
  const [least = 0, most = least] = [delay ?? 0].flat().map(milliseconds);
  if (most < least) throw new InputError('"delay" is one duration, or the least and then the most');
  const held = stuckAt === undefined ? stuck && {} : { value: fromTagged(stuckAt) };
  return { ...shares, delay: [least, most], stuck: held };
}

const SHARE = { type: 'number', minimum: 0, maximum: 1 };

export const faultControl = defineControl<{ fault: WrittenFault | null; topic?: string }, FlowRun>({
  setsScene: true,
  properties: {
    fault: {
      type: ['object', 'null'],
      properties: {
        drop: SHARE,
        duplicate: SHARE,
        reorder: SHARE,
        delay: { type: ['number', 'string', 'array'], items: DURATION, maxItems: 2 },
        stuck: { enum: [true] },
        stuckAt: true,
        noise: { type: 'number', minimum: 0 },
        property: { type: 'string', pattern: '^[\\w$]+(\\.[\\w$]+)*$' },
      },
      additionalProperties: false,
    },
    topic: { type: 'string' },
  },
  apply({ fault: written, topic: filter = '' }, channel, run) {
    const node = channel === undefined ? undefined : findNode(channel, run.plan);
    const fault = written && faultFrom(written);
    const carrier = carrierOf(run.nodeRed.api.util, written?.property ?? 'payload');
    const open = (topic: string): FaultyChannel<Message> =>
      new FaultyChannel(fault ?? {}, carrier, run.randomFor(`fault ${node?.id} ${topic}`));
    run.shared(Faults).set(node, filter, fault ? open : undefined);
    run.shared(Faults).attach(run);
  },
});
