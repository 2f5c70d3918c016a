// One specification's verdict on one headless run. docs/reference/rules.md says what it sees, and for how long.
import type { MonitorOptions, Violation } from '../contract';
import { RewritingMonitor } from '../engine/monitor';
import type { Specification } from '../specification';
import { RuleCheck, WrittenCheck, type Check } from './checks';
import { headingOf } from '../../base/events/heading';
import type { EventNames, Observation } from './observation';
import { outlineOf, type RuleOutline } from '../rules/outline';
import { inRuleWords } from '../rules/wording';
import type { Trigger } from './triggers';

export type { EventNames, Form, Observation } from './observation';
export { untriggered, type Trigger } from './triggers';

/** How many times the overtime is extended, for deadlines that began within it. */
const MOST_EXTENSIONS = 10;
const MOST_NAMES = 500;

export interface SessionOptions extends Pick<MonitorOptions, 'start' | 'onWarning'> {
  /** Hears of the first one only. */
  onViolation(violation: Violation): void;
}

interface Part {
  check: Check;
  monitor: RewritingMonitor;
  rule?: RuleOutline;
}

const worded = (violation: Violation | undefined, rule: RuleOutline | undefined): Violation | undefined =>
  violation && rule ? inRuleWords(rule, violation) : violation;

export class Session {
  names: EventNames = { known: [] };
  private readonly parts: Part[];
  /** The parts that still judge. */
  private active: Part[];
  private readonly namesSeen = new Set<string>();
  /** From a probe's event to the end of its instant, as a line that it only repeats may be yet to come. */
  private readonly held: Observation[] = [];
  private readonly hasRules: boolean;
  private time: number;
  private isViolated = false;
  private overtime?: { until: number; extensions: number };
  private isEndless = false;

  constructor(
    specification: Specification,
    private readonly options: SessionOptions,
  ) {
    const { start = 0, onWarning } = options;
    const outline = outlineOf(specification);
    const partOf = (check: Check, own: Specification, rule?: RuleOutline): Part => ({
      check,
      rule,
      monitor: new RewritingMonitor(own, { start, onWarning }),
    });
    this.hasRules = Array.isArray(outline);
    this.active = this.parts = Array.isArray(outline)
      ? outline.map((rule) => partOf(new RuleCheck(rule), rule.specification, rule))
      : [partOf(new WrittenCheck(outline), specification)];
    this.time = start;
  }

  observe(observation: Observation, time: number): void {
    this.advance(time);
    const mayRepeat = this.hasRules && this.names.probes === 'running';
    if (mayRepeat) for (const { check } of this.active) check.foresee(observation);
    if (mayRepeat && (observation.origin === 'probe' || this.held.length > 0)) this.held.push(observation);
    else this.judge(observation);
  }

  advance(time: number): void {
    if (time <= this.time) return;
    this.flush();
    this.time = time;
    if (this.overtime && this.active.every(({ monitor }) => monitor.verdict() === 'accepted'))
      this.active = [];
    if (this.isViolated) return;
    let first: Violation | undefined;
    for (const { monitor, rule } of this.active) {
      const [missed] = monitor.advance(time, this.overtime !== undefined);
      if (missed && missed.time < (first?.time ?? Infinity)) first = worded(missed, rule);
    }
    this.note(first);
  }

  /** Judges the events that were held back. */
  flush(): void {
    if (this.held.length > 0) for (const observation of this.held.splice(0)) this.judge(observation);
  }

  /**
   * Says that the scenario is over, and gives the time up to which the run must go on, if a deadline is open.
   * Ask again whenever the run has gone further.
   */
  openUntil(): number | undefined {
    this.flush();
    this.overtime ??= { until: -Infinity, extensions: -1 };
    this.active = this.active.filter(({ check }) => check.mayWait);
    const last = Math.max(...this.active.map(({ monitor }) => monitor.owedUntil() ?? -Infinity));
    if (last > this.time && !this.isViolated) {
      const { until, extensions } = this.overtime;
      if (until > this.time) return until;
      this.overtime = { until: last, extensions: extensions + 1 };
      if (extensions < MOST_EXTENSIONS) return last;
      this.isEndless = true;
    }
    this.active = [];
    return undefined;
  }

  /** What is still due, in words. */
  awaited(): string[] {
    this.flush();
    if (this.isViolated || this.isEndless) return [];
    return this.parts.flatMap(({ monitor }) => {
      if (monitor.verdict() === 'accepted') return [];
      const awaited = monitor.awaited();
      return awaited.length > 0 ? awaited : 'an event';
    });
  }

  /** `monitor` is the name of the monitor node that holds the specification, if one does. */
  triggers(monitor?: { id: string; name: string }): Trigger[] {
    this.flush();
    const holder = monitor ? ` of the monitor "${monitor.name}"` : '';
    const namesSeen = [...this.namesSeen];
    return this.parts.flatMap(({ check }, part) =>
      check.triggers(this.names).map((trigger, index) => ({
        ...trigger,
        owner: (check.title === undefined ? 'the specification' : `the rule "${check.title}"`) + holder,
        key: `${monitor?.id ?? ''} ${part} ${index}`,
        namesSeen: trigger.came ? [] : namesSeen,
      })),
    );
  }

  private judge(observation: Observation): void {
    for (const { check, monitor, rule } of this.active) {
      const event = check.select(observation, this.names);
      if (event !== undefined && !this.isViolated) this.note(worded(monitor.check(event), rule));
    }
    if (this.namesSeen.size >= MOST_NAMES || this.parts.every(({ check }) => check.isTriggered)) return;
    for (const { event, isAlias } of observation.forms) {
      if (isAlias) continue;
      const { name, topic } = headingOf(event);
      for (const text of [name, topic]) if (text) this.namesSeen.add(text);
    }
  }

  private note(violation: Violation | undefined): void {
    if (!violation) return;
    this.isViolated = true;
    this.options.onViolation(violation);
  }
}
