// One confined node in a run: real until it tries to reach out, and from then on a stand-in.
import type { Node, NodeAPI } from 'node-red';
import type { FlowNode } from '../../model/flow-node';
import type { MockRun } from '../../mocks/mock';
import { Replies } from '../../mocks/replies';
import { owners, type Owner } from '../../runtime/confined/owner';
import { fileId, type Message } from '../../runtime/internals';
import { Silences } from '../../runtime/silences';
import type { VirtualClock } from '../../runtime/virtual-clock';

/** What real nodes need of the run in progress. */
export interface ContributedRun extends Pick<MockRun, 'footprint' | 'shared' | 'judges'> {
  readonly clock: VirtualClock;
  readonly plan: { placeOf(nodeId: string): string };
  readonly slice?: { strayed: boolean };
  readonly unchecked: string[];
  warnOnce(text: string): void;
}

export interface GuardHost {
  util: NodeAPI['util'];
  standIn(config: FlowNode): Node;
  /** Absent in the trial. */
  run?: ContributedRun;
  /** Whether nothing is wired after the node in the flow's file. */
  endsFlow(nodeId: string): boolean;
  denied(config: FlowNode, attempt: string): void;
}

type Method = (...args: unknown[]) => unknown;

/** By these a node acts on the rest of the flow. */
const EFFECTS = ['send', 'error', 'warn', 'status', '_complete'];
const ignore = (): void => {};

export class Guard implements Owner {
  isDenied = false;
  /** Whether the flow has seen something of the real node that a stand-in would not have done. */
  hasActed = false;
  private twin?: Node;
  /** The messages of the latest instant to which it has not responded, as they came. */
  private inHand: Message[] = [];
  private instant = 0;

  constructor(
    readonly config: FlowNode,
    private readonly host: GuardHost,
  ) {}

  /** A scenario that speaks for a node, as a recording does, takes its place. */
  get standsIn(): boolean {
    const [{ run }, id] = [this.host, fileId(this.config)];
    return this.isDenied || Boolean(run?.shared(Silences).has(id) || run?.shared(Replies).isScripted(id));
  }

  deny(attempt: string): void {
    if (!this.isDenied) this.host.denied(this.config, attempt);
  }

  /** Mutes the real node, and hands the stand-in what that was working on. */
  replace(): void {
    this.isDenied = true;
    if (!this.host.endsFlow(fileId(this.config))) for (const msg of this.inHand) this.handOver(msg);
    this.inHand = [];
  }

  /** Call it before the node's own constructor goes on. */
  attach(node: Node): void {
    const methods = node as unknown as Record<string, Method>;
    const wrap = (name: string, wrapper: (original: Method, ...args: unknown[]) => unknown): void => {
      const original = (methods[name] as Method).bind(node);
      const value = (...args: unknown[]): unknown => wrapper(original, ...args);
      Object.defineProperty(node, name, { value, writable: true, configurable: true });
    };
    for (const name of EFFECTS) {
      wrap(name, (original, ...args) => {
        // With no owner, it is the scenario that has the node send.
        const isOwn = owners.getStore() !== undefined;
        if (isOwn && this.standsIn) return undefined;
        if (isOwn && name === 'send') [this.hasActed, this.inHand] = [true, []];
        return owners.run(undefined, original, ...args);
      });
    }
    wrap('receive', (original, msg = {}) => {
      if (this.standsIn) return owners.run(undefined, () => this.standIn().receive(msg as Message));
      this.take(msg as Message);
      return owners.run(this, original, msg);
    });
    wrap('close', (original, ...args) =>
      this.isDenied ? Promise.resolve() : owners.run(this, original, ...args),
    );
  }

  standIn(): Node {
    return (this.twin ??= this.host.standIn(this.config));
  }

  private take(msg: Message): void {
    const copy = this.host.util.cloneMessage(msg);
    // Or else nothing in the trace would show what reaches the end of a flow.
    if (this.host.endsFlow(fileId(this.config))) return this.handOver(copy);
    if (this.instant !== Date.now()) {
      this.hasActed ||= this.inHand.length > 0;
      [this.instant, this.inHand] = [Date.now(), []];
    }
    this.inHand.push(copy);
  }

  /** Not by `receive`, as the runtime is told of the message once. */
  private handOver(msg: Message): void {
    const { _inputCallback } = this.standIn() as unknown as { _inputCallback?: Method };
    owners.run(undefined, () => _inputCallback?.(msg, ignore, ignore));
  }
}
