// Keeps track of which constraints the state breaks, and checks again only what a change can have touched.
import { identityOf, type Violation } from '../faults';
import type { Classifier, Invariant } from '../model/elements';
import { spend } from '../ocl/budget';
import type { Instance } from '../ocl/values';
import type { Reader } from './readers';
import { invariantRules, wholeRule, type Rule } from './rules';
import { structureRules } from './structure';
import type { SystemState } from './system-state';

interface Check extends Reader {
  rule: Rule;
  object?: Instance;
}

/** An invariant that is checked in pieces also runs whole for coverage, while there are no more objects than this. */
const MOST_FOR_COVERAGE = 40;
/** And for this many states only, or a long scenario would spend its time on that. */
const MOST_COVERS = 200;
const CHECK_COST = 5;

export class ConstraintChecker {
  private readonly rules: Rule[];
  private readonly ranks: Map<Rule, number>;
  private readonly rulesByClass = new Map<Classifier, Rule[]>();
  private readonly checks = new Map<Instance, Check[]>();
  private readonly broken = new Map<Check, Violation>();
  private readonly stale: Set<Check>;
  private covers = 0;

  /** `invariants` are those in force. */
  constructor(
    private readonly system: SystemState,
    private readonly invariants: Invariant[] = system.model.invariants,
  ) {
    this.rules = [
      ...structureRules(system),
      ...invariants.flatMap((invariant) => invariantRules(invariant, system)),
    ];
    this.ranks = new Map(this.rules.map((rule, rank) => [rule, rank]));
    this.stale = system.tracking.stale as Set<Check>;
    for (const rule of this.rules) if (!rule.on) this.stale.add({ rule, sources: [] });
    for (const object of system.objects.values()) system.turnover.add(object);
  }

  /** Brings the checks up to date, and gives the violations that were not there at the last call. */
  settle(): Violation[] {
    this.followTurnover();
    const wasBroken = new Map<Check, boolean>();
    for (const check of this.stale) {
      if (!wasBroken.has(check)) wasBroken.set(check, this.broken.has(check));
      this.run(check);
      // Only now, so that a check that runs out of steps is still due.
      this.stale.delete(check);
    }
    if (wasBroken.size > 0) this.cover();
    return this.sorted([...wasBroken].flatMap(([check, was]) => (was ? [] : check)));
  }

  /** All that the state breaks now. */
  violations(): Violation[] {
    this.settle();
    return this.sorted([...this.broken.keys()]);
  }

  /** Stops following the system state. */
  close(): void {
    for (const check of [...this.checks.values(), [...this.broken.keys()]].flat())
      this.system.tracking.release(check);
    this.system.readers = undefined;
    this.stale.clear();
  }

  private sorted(checks: Check[]): Violation[] {
    const rank = ({ rule }: Check): number => this.ranks.get(rule) ?? 0;
    const order = (one: Check, other: Check): number =>
      rank(one) - rank(other) || (one.object?.serial ?? 0) - (other.object?.serial ?? 0);
    const violations = checks
      .filter((check) => this.broken.has(check))
      .sort(order)
      .map((check) => this.broken.get(check) as Violation);
    // An invariant in pieces can fail in several for one object.
    const seen = new Set<string>();
    return violations.filter((violation) => seen.size < seen.add(identityOf(violation)).size);
  }

  private followTurnover(): void {
    for (const object of this.system.turnover) {
      const known = this.checks.get(object);
      if (object.alive && !known) {
        const checks = this.rulesFor(object.type).map((rule) => ({ rule, object, sources: [] }));
        this.checks.set(object, checks);
        for (const check of checks) this.stale.add(check);
      } else if (!object.alive && known) {
        this.checks.delete(object);
        for (const check of known) this.drop(check, object);
      }
    }
    this.system.turnover.clear();
  }

  private drop(check: Check, object: Instance): void {
    this.system.tracking.release(check);
    this.stale.delete(check);
    this.broken.delete(check);
    if (check.rule.on) check.rule.forget?.(object, this.recheck(check.rule));
  }

  private rulesFor(type: Classifier): Rule[] {
    const rules = this.rulesByClass.get(type) ?? this.rules.filter(({ on }) => on && type.lineage.has(on));
    this.rulesByClass.set(type, rules);
    return rules;
  }

  private recheck(rule: Rule): (other: Instance) => void {
    return (other) => {
      const check = this.checks.get(other)?.find((each) => each.rule === rule);
      if (check) this.stale.add(check);
    };
  }

  private run(check: Check): void {
    const { rule, object } = check;
    spend(CHECK_COST);
    const finding = this.system.tracking.record(check, () =>
      rule.on ? rule.test(object as Instance, this.recheck(rule)) : rule.test(),
    );
    if (!finding) this.broken.delete(check);
    else
      this.broken.set(check, {
        constraint: rule.constraint,
        kind: rule.kind,
        ...(object && { object: object.name }),
        ...finding,
      });
  }

  private cover(): void {
    const { system } = this;
    if (!system.probe || system.probe.isThorough) return;
    this.covers += 1;
    for (const invariant of this.invariants) {
      if (!invariant.pieces || system.countOf(invariant.owner) === 0) continue;
      system.probe.reach(invariant);
      if (system.objects.size > MOST_FOR_COVERAGE || this.covers > MOST_COVERS) {
        system.probe.overlook?.(invariant);
        continue;
      }
      const rule = wholeRule(invariant, system);
      for (const object of system.instancesOf(invariant.owner)) rule.test(object, () => undefined);
    }
  }
}
