// Which nodes a run woke, and whether nodes that no wire joins met in it. parts.ts has what shows before a run.
import type { Footprint } from '../../../kernel/subject';
import type { Message } from '../runtime/internals';

/** What these receive was not sent to them by wire, or changes what others hear. */
const OVERHEARS = new Set(['catch', 'status', 'complete', 'mqtt in']);
/** A message id, as text or inside a buffer. One counter makes them for all nodes. */
const MESSAGE_ID = /(?<!\d\.\d*)0{10}|MDAwMDAw/;

export class FlowFootprint {
  private readonly woken = new Set<string>();
  private entangled = false;
  private only?: { id: string }[] | 'all';

  wake(nodeId: string): void {
    this.woken.add(nodeId);
  }

  /** For a focused run: these nodes are all that had a hand in it. Absent: any may have. */
  cover(nodes: { id: string }[] | undefined): void {
    this.only = nodes ?? 'all';
  }

  entangle(): void {
    this.entangled = true;
  }

  received(nodeId: string, type: string, msg: Message): void {
    this.wake(nodeId);
    // An action opens or closes a connection that other nodes use.
    if (OVERHEARS.has(type) || (type === 'mqtt out' && msg.action)) this.entangle();
  }

  /** The subscribers of a topic share the bytes and the properties of its packets. */
  sent(type: string, { payload, userProperties, correlationData }: Message): void {
    if (type === 'mqtt in' && (Buffer.isBuffer(payload) || userProperties || correlationData))
      this.entangle();
  }

  /** Takes what an oracle is shown. */
  shown(value: unknown): void {
    if (!this.entangled && !this.only && MESSAGE_ID.test(JSON.stringify(value))) this.entangle();
  }

  outcome(): Footprint {
    if (this.only === 'all') return { woken: [], entangled: true, rests: 'on all' };
    if (this.only) return { woken: this.only.map(({ id }) => id), entangled: true, rests: 'on woken' };
    return { woken: [...this.woken], entangled: this.entangled };
  }
}
