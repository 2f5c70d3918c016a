import type { LiveNode, Message, ReceiveEvent, SendEvent } from '../../runtime/internals';
import type { Log } from '../log';
import { NodeCapture, type Guard } from './node-capture';
import type { LiveTab } from '../tab';

interface CompleteEvent {
  msg: Message;
  error?: unknown;
  node: { node: LiveNode };
}

/** Hands the runtime's hook events to the nodes of the tab that they concern. */
export class Capture {
  private readonly nodes = new Map<string, NodeCapture>();
  /** Calls by `link call` nodes on other tabs, which stay marked on a message as it goes on through ours. */
  private readonly calls = new Set<string>();

  constructor(tab: LiveTab, log: Log, guard: Guard) {
    for (const [id, node] of tab.nodes) this.nodes.set(id, new NodeCapture(tab, node, log, guard));
  }

  /** There is one event for each wire and message. */
  onSend(events: SendEvent[]): void {
    const sender = this.nodes.get(events[0]?.source.node.id ?? '');
    if (!sender) {
      for (const { msg, destination } of events) {
        const target = this.nodes.get(destination.id);
        if (!target) continue;
        this.isNewCall(msg);
        target.arrived(msg);
      }
      return;
    }
    const firstWires = new Map(
      events.toReversed().map(({ source, destination }) => [source.port, destination.id]),
    );
    const once = events.filter(({ source, destination }) => firstWires.get(source.port) === destination.id);
    sender.sending(once.map(({ source: { port }, msg }) => ({ port, msg })));
  }

  onReceive({ msg, destination: { node } }: ReceiveEvent): void {
    const target = this.nodes.get(node.id);
    // A call is not a send, so it shows only here.
    if (target && node.type === 'link in' && this.isNewCall(msg)) target.arrived(msg);
    target?.receiving(msg);
  }

  postReceive({ destination: { node } }: ReceiveEvent): void {
    this.nodes.get(node.id)?.finishReceiving();
  }

  onComplete({ msg, error, node: { node } }: CompleteEvent): void {
    this.nodes.get(node.id)?.completing(msg, error);
  }

  close(): void {
    for (const node of this.nodes.values()) node.finishReceiving();
  }

  private isNewCall({ _linkSource: callers }: Message): boolean {
    const call = Array.isArray(callers)
      ? (callers.at(-1) as { id: string; node: string } | undefined)
      : undefined;
    if (!call || this.nodes.has(call.node) || this.calls.has(call.id)) return false;
    this.calls.add(call.id);
    return true;
  }
}
