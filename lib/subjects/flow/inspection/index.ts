// One run that gathers the evidence for a scan.
import type { TraceEvent } from '../../../base/events/event';
import { objectIn } from '../../../base/input/json';
import { groupBy } from '../../../base/structures/groups';
import type { Compared, Evidence } from '../../../kernel/subject/evidence';
import type { ConditionListener, Place } from '../analysis/conditions/log';
import { snapshot } from '../analysis/conditions/snapshot';
import type { FlowClues } from '../clues';
import { visibleMessage } from '../mocks/mock';
import { nodeTypeOf } from '../node-types';
import type { FlowPlan } from '../plan';
import type { ContextListener } from '../runtime/context-stores';
import { fileId, type LiveNode, type Message, type SendEvent } from '../runtime/internals';
import type { ContextKeys } from './context-keys';
import { describeEffect } from './effects';
import { findFlaw, flawAsNull, flawIn, hasRepeatedItem } from './flaws';
import { Lineage } from './lineage';
import { MemoryLog, printOf } from './memory';
import { isSpeltBefore, mayBeSentTo } from './wiring';

const MOST = { effects: 3000, errors: 50, joins: 50, comparisons: 400, ofACondition: 6 };
/** These act on the payload, so they need one. */
const NEEDS_PAYLOAD =
  /^(mqtt out|rpi-gpio out|(serial|tcp|udp|websocket|s7) out|modbus-write|ui[_-](text|gauge))$/;

/** Whether no value of this type has that text. */
const cannotBeSpelt = (value: unknown, text: string): boolean =>
  typeof value === 'boolean'
    ? !/^(true|false)$/.test(text)
    : typeof value === 'number' && String(Number(text)) !== text;

export class FlowInspection implements ContextListener, ConditionListener {
  readonly lineage: Lineage;
  private readonly memory: MemoryLog;
  private readonly found: Pick<Evidence, 'effects' | 'errors' | 'joins' | 'comparisons' | 'sharings'> = {
    effects: [],
    errors: [],
    joins: [],
    comparisons: [],
    sharings: [],
  };
  /** What the payloads were that wait in a node. */
  private readonly held = new WeakMap<Message, string>();
  private readonly counts = new Map<Place, number>();

  constructor(
    private readonly plan: FlowPlan,
    keys: ContextKeys,
    private readonly clues: FlowClues,
    now: () => number,
  ) {
    this.memory = new MemoryLog(keys);
    this.lineage = new Lineage(now, (at) => this.memory.compare(at));
    clues.log.listener = this;
  }

  get evidence(): Evidence {
    const { found, memory, lineage } = this;
    const sharings = [...found.sharings, ...memory.sharings];
    return { ...found, sharings, hops: lineage.hops, accesses: memory.accesses, loop: lineage.loop };
  }

  received(node: LiveNode, msg: Message): void {
    this.lineage.received(node, msg);
    if (node.type === 'delay') this.held.set(msg, printOf({ payload: msg.payload }));
    // The node drops such a message without a word.
    if (node.type === 'mqtt out' && !('payload' in msg) && !('action' in msg)) {
      const data = { topic: String((node as { topic?: string }).topic || msg.topic) };
      this.output(node, data, { channel: this.plan.channels.of(fileId(node)), data }, true);
    }
  }

  sending(events: SendEvent[]): void {
    const [first] = events;
    if (!first) return;
    this.lineage.acting(first.source.node, first.msg);
    const { hop, here } = this.lineage;
    const messages = [...new Set(events.map(({ msg }) => msg))];
    hop.sends = true;
    for (const msg of messages) hop.flaw ??= flawIn(visibleMessage(msg)) ?? flawIn(msg.payload, true);
    const print = this.held.get(first.msg);
    this.held.delete(first.msg);
    if (print !== undefined && print !== printOf({ payload: first.msg.payload }))
      this.found.sharings.push({ ...here, isHeld: true });
    const [node] = this.plan.inOrder([here.element]);
    const code = node && nodeTypeOf(node).code;
    if (!code) return;
    // The wires of one output share a message until Node-RED copies it. It serves them one after another.
    const sent = [...groupBy(events, ({ source }) => source.port)]
      .flatMap(([port, own]) => own.slice(0, Math.ceil(own.length / (node.wires?.[port]?.length || 1))))
      .map(({ msg }) => msg);
    const isSentTwice = [sent, sent.map(({ payload }) => payload)].some((items) => hasRepeatedItem(items, 1));
    const isListedTwice = !isSentTwice && messages.some(({ payload }) => hasRepeatedItem(payload));
    if ((isSentTwice || isListedTwice) && code.changesShared(node, isListedTwice))
      this.found.sharings.push(here);
  }

  output(
    node: LiveNode,
    data: unknown,
    { channel, data: tagged }: Omit<TraceEvent, 'time'>,
    isLost?: true,
  ): void {
    const [config] = this.plan.inOrder([fileId(node)]);
    if (!config || this.found.effects.length === MOST.effects) return;
    // A route answers for whichever node has its request.
    if (node.type !== 'http in') this.lineage.acting(node);
    const lacksPayload = NEEDS_PAYLOAD.test(node.type) && !('refused' in objectIn(tagged));
    const { hops, hop } = this.lineage;
    const flawed =
      findFlaw(data) ??
      (lacksPayload ? findFlaw((data as Message).payload, true) : undefined) ??
      flawAsNull(data, hops[hop.from ?? -1]?.flaw);
    const effect = describeEffect(config, tagged, this.plan);
    this.found.effects.push({
      ...this.lineage.here,
      element: config.id,
      channel,
      data: tagged,
      ...flawed,
      isLost,
      ...effect,
    });
  }

  failed(element: string, message: string): void {
    if (this.found.errors.length < MOST.errors)
      this.found.errors.push({ ...this.lineage.here, element, message });
  }

  read(owner: string, key: string, value: unknown): void {
    this.clues.context.read(owner, key, value);
    this.memory.note(this.lineage.here, owner, key, value, false);
  }

  written(owner: string, key: string, value: unknown): void {
    this.clues.context.written(owner, key, value);
    this.memory.note(this.lineage.here, owner, key, value, true);
  }

  compared(
    place: Place,
    outcome: boolean,
    operator: Compared['operator'],
    actual: unknown,
    other: unknown,
  ): void {
    const count = this.counts.get(place) ?? 0;
    if (count === MOST.ofACondition || this.found.comparisons.length === MOST.comparisons) return;
    this.counts.set(place, count + 1);
    const { element, words = '', goals, ifNever } = place;
    const areTexts = operator === '=' && !outcome && typeof actual === 'string' && typeof other === 'string';
    const isUnheard =
      areTexts && isSpeltBefore(this.plan, element, actual) && !isSpeltBefore(this.plan, element, other);
    const isOtherType =
      place.isAsText &&
      cannotBeSpelt(actual, String(other)) &&
      !mayBeSentTo(this.plan, element, String(other));
    const operands = { actual: snapshot(actual), other: snapshot(other), isUnheard, isOtherType };
    this.found.comparisons.push({
      ...this.lineage.here,
      element,
      words,
      point: goals[0],
      ifNever,
      operator,
      outcome,
      ...operands,
    });
  }

  joined(element: string, words: string, left: string, right: string): void {
    if (this.found.joins.length < MOST.joins)
      this.found.joins.push({ ...this.lineage.here, element, words, left, right });
  }
}
