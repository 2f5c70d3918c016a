import type { Json } from '../../base/input/json';
import type { Monitor, MonitorOptions, Views, Violation } from '../contract';
import { RewritingMonitor } from '../engine/monitor';
import { atOnce, joined, type Piece } from '../engine/pieces';
import { LIMITS } from '../limits';
import { trailOf, type Instance } from '../state/instances';
import { NEVER } from '../state/state';
import { keyOfRule } from './identity';
import type { RuleOutline } from './outline';
import { settingsOf } from './settings';
import { piecesOfRules, readRules } from './snapshot';
import { inRuleWords } from './wording';

const MAX_AWAITED = 5;
/** With fewer parts than this to spare, idle devices are forgotten. */
const TIGHT_ROOM = 100;
const SWEPT_AT_ONCE = 1000;
const SWEEP_PAUSE_MS = 1000;

interface Part {
  key: string;
  rule: RuleOutline;
  monitor: RewritingMonitor;
}

/** Judges by a list of rules. Each has a state and a history of its own, and an event counts for all or for none. */
export class RuleMonitor implements Monitor {
  time: number;
  events = 0;
  private readonly parts: Part[];
  /** When a search for idle devices last found none. */
  private sweptAt = 0;

  constructor(
    rules: RuleOutline[],
    private readonly options: MonitorOptions,
  ) {
    const { start = 0, snapshot, ...rest } = options;
    this.time = start;
    this.parts = rules.map((rule) => ({
      key: keyOfRule(rule),
      rule,
      monitor: new RewritingMonitor(rule.specification, { ...rest, start }),
    }));
    if (snapshot !== undefined) atOnce(this.restore(snapshot));
  }

  get size(): number {
    let size = 0;
    for (const { monitor } of this.parts) size += monitor.size;
    return size;
  }

  get footprint(): number {
    let footprint = 0;
    for (const { monitor } of this.parts) footprint += monitor.footprint;
    return footprint;
  }

  advance(time: number): Violation[] {
    const violations: Violation[] = [];
    for (const { rule, monitor } of this.parts) {
      monitor.events = this.events;
      for (const missed of monitor.advance(time)) violations.push(inRuleWords(rule, missed));
    }
    if (time > this.time) this.time = time;
    return violations.length > 1 ? violations.sort((one, other) => one.time - other.time) : violations;
  }

  nextDeadline(): number | undefined {
    let next = NEVER;
    for (const { monitor } of this.parts) next = Math.min(next, monitor.nextDeadline() ?? NEVER);
    return next === NEVER ? undefined : next;
  }

  check(event: Json, views?: Views): Violation | undefined {
    const index = this.events++;
    const { maxSize = LIMITS.stateSize } = this.options;
    this.makeRoom(maxSize);
    let spare = maxSize - this.size;
    const taking: RewritingMonitor[] = [];
    for (const { key, rule, monitor } of this.parts) {
      const view = views?.[key];
      const seen = view ?? event;
      if (view === null || !rule.concerns(seen)) continue;
      monitor.events = index;
      const violation = monitor.consider(seen, spare);
      if (violation) return inRuleWords(rule, violation);
      spare -= monitor.growth;
      taking.push(monitor);
    }
    for (const monitor of taking) monitor.take();
    return undefined;
  }

  verdict(): 'accepted' | 'pending' {
    return this.parts.every(({ monitor }) => monitor.verdict() === 'accepted') ? 'accepted' : 'pending';
  }

  awaited(): string[] {
    return this.parts.flatMap(({ monitor }) => monitor.awaited()).slice(0, MAX_AWAITED);
  }

  reset(): void {
    for (const { monitor } of this.parts) monitor.reset();
    this.events = 0;
  }

  snapshot(): Json {
    return joined(this.pieces());
  }

  pieces(): Generator<Piece> {
    const { time, events, sweptAt } = this;
    return piecesOfRules(
      { time, events, sweptAt },
      this.parts.map(({ rule, monitor }) => [rule, monitor.pieces()]),
    );
  }

  /** A rule that the snapshot lacks starts afresh, at the later of the two clocks. */
  *restore(snapshot: Json): Generator<void> {
    const { states, ...clocks } = readRules(
      snapshot,
      this.parts.map(({ rule }) => rule),
    );
    ({ time: this.time, events: this.events, sweptAt: this.sweptAt } = clocks);
    for (const [at, { monitor }] of this.parts.entries()) {
      const state = states[at];
      if (state) yield* monitor.restore(state);
      else {
        monitor.time = Math.max(monitor.time, this.time);
        monitor.reset();
      }
    }
  }

  postpone(time: number): void {
    for (const { monitor } of this.parts) monitor.postpone(time);
  }

  private makeRoom(maxSize: number): void {
    const { room } = this.options;
    if (!room || Math.min(room(), maxSize - this.size) >= TIGHT_ROOM) return;
    if (this.time < this.sweptAt + SWEEP_PAUSE_MS) return;
    const before = this.size;
    for (const { rule, monitor } of this.parts) {
      const isIdle = idleness(rule, this.time);
      if (isIdle) monitor.forget(isIdle, SWEPT_AT_ONCE);
    }
    if (before - this.size < TIGHT_ROOM) this.sweptAt = this.time;
  }
}

/** An idle device gets the same verdicts as a new one, so it can be forgotten. No device of an order is idle. */
function idleness(rule: RuleOutline, now: number): ((instance: Instance) => boolean) | undefined {
  if (rule.type === 'heartbeat' || rule.type === 'response') return ({ state }) => state.due === NEVER;
  const { rate } = settingsOf(rule);
  return rate && ((instance) => (trailOf(instance).at(-1)?.time ?? now) + rate.within <= now);
}
