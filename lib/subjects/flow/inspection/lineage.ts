// Which message led to which, along wires and through timers, brokers and links.
import type { AtHop, Evidence, Hop } from '../../../kernel/subject/evidence';
import { snapshot } from '../analysis/conditions/snapshot';
import { fileId, type LiveNode, type Message } from '../runtime/internals';

/** A timer that is set at the start, and runs out later than this, is no part of starting. */
const LONGEST_START = 60_000;
/** In one instant: the laps after which the same few messages prove a loop endless, and after which any loop is stopped. */
const LAPS = { repeating: 100, most: 3000 };
const FEW_MESSAGES = 8;
/** A loop is shorter than this. */
const LONGEST_LAP = 200;

type Callback = (...args: unknown[]) => void;
type Schedule = (callback: Callback, ...rest: unknown[]) => unknown;

export class Lineage {
  readonly hops: Hop[] = [];
  loop?: Evidence['loop'];
  private current = 0;
  /** By hop. The instances of a subflow have ids of their own. */
  private readonly liveIds: string[] = [];
  private readonly senders = new WeakMap<object, number>();
  private readonly receivers = new WeakMap<object, number>();
  private readonly injected = new Set<string>();
  private lapping = { time: 0, count: 0, messages: new Map<string, string[]>() };

  /** `leaving` hears of each hop whose turn is over. The run's clock must be in place. */
  constructor(
    private readonly now: () => number,
    private readonly leaving: (at: AtHop) => void,
  ) {
    this.hops.push({ element: '', time: 0, cause: 'start' });
    this.liveIds.push('');
    for (const name of ['setTimeout', 'setInterval', 'setImmediate'] as const) this.carryThrough(name);
  }

  get here(): AtHop {
    return { hop: this.current, time: this.now(), element: this.hop.element };
  }

  get hop(): Hop {
    return this.hops[this.current] as Hop;
  }

  begin(cause: Hop['cause']): void {
    if (cause === 'start') this.injected.clear();
    this.add({ element: '', time: this.now(), cause }, '');
  }

  received(node: LiveNode, msg: Message): void {
    // A schedule sets each timer while the one before fires.
    if (node.type === 'inject' && this.hop.cause !== 'input') {
      const isFirst = this.injected.size < this.injected.add(node.id).size;
      this.begin(isFirst && (node as { once: unknown }).once === true ? 'start' : 'timer');
    }
    const from = this.senders.get(msg) ?? this.current;
    this.senders.delete(msg);
    this.arrive(node, from, msg);
    this.receivers.set(msg, this.current);
  }

  /** Makes the hop at which the node acts the current one. A node that holds messages back may act for an earlier hop. */
  acting(node: LiveNode, msg?: Message): void {
    const holder = msg && this.receivers.get(msg);
    if (holder !== undefined && this.liveIds[holder] === node.id) this.moveTo(holder);
    else if (this.liveIds[this.current] !== node.id) this.arrive(node, this.current, msg).starts = true;
  }

  delivering(msg: Message): void {
    this.senders.set(msg, this.current);
  }

  private arrive(node: LiveNode, from: number, msg?: Message): Hop {
    const hop: Hop = { element: fileId(node), time: this.now(), from };
    let earlier: number | undefined = from;
    for (let left = LONGEST_LAP; earlier !== undefined && this.liveIds[earlier] !== node.id; left--)
      earlier = left > 0 ? this.hops[earlier]?.from : undefined;
    this.add(hop, node.id);
    if (earlier === undefined) return hop;
    hop.laps = (this.hops[earlier]?.laps ?? 0) + 1;
    this.countLap(node, msg);
    return hop;
  }

  private countLap({ id }: LiveNode, msg?: Message): void {
    if (this.lapping.time !== this.now()) this.lapping = { time: this.now(), count: 0, messages: new Map() };
    const messages = this.lapping.messages.get(id) ?? [];
    this.lapping.messages.set(id, messages);
    if (messages.length < LAPS.repeating) messages.push(JSON.stringify(snapshot({ ...msg, _msgid: 0 })));
    // Many parts of one message may each go round once or twice.
    const isDeep = (this.hop.laps ?? 0) > 3;
    const repeats = isDeep && messages.length === LAPS.repeating && new Set(messages).size <= FEW_MESSAGES;
    if (repeats || (isDeep && ++this.lapping.count > LAPS.most)) this.loop ??= { hop: this.current, repeats };
  }

  private add(hop: Hop, liveId: string): void {
    this.liveIds.push(liveId);
    this.moveTo(this.hops.push(hop) - 1);
  }

  private moveTo(index: number): void {
    if (index !== this.current) this.leaving(this.here);
    this.current = index;
  }

  /** The clock puts its own functions back at the end of the run. */
  private carryThrough(name: 'setTimeout' | 'setInterval' | 'setImmediate'): void {
    const schedule = globalThis[name] as Schedule;
    const carrying: Schedule = (callback, ...rest) => {
      const setter = this.current;
      const isLate = name === 'setInterval' || (name === 'setTimeout' && Number(rest[0]) > LONGEST_START);
      const isOwnClock = isLate && this.hop.cause === 'start';
      const carried: Callback = (...args) => {
        if (isOwnClock) this.begin('timer');
        else this.moveTo(setter);
        callback(...args);
      };
      return schedule(carried, ...rest);
    };
    Object.assign(globalThis, { [name]: Object.assign(carrying, schedule) });
  }
}
