// A run with its evidence, and the questions that checks ask of it.
import { valueAt } from '../../base/input/json';
import { addTo } from '../../base/structures/groups';
import {
  EFFECT_ROLES,
  type Access,
  type AtHop,
  type Effect,
  type Evidence,
  type Hop,
  type PartTraits,
  type Reading,
} from '../../kernel/subject/evidence';
import type { Trial } from '../engine/trial-runner';
import { allStepsOf, type Script, type Step } from '../inputs/script';
import { isRestart, timesOf } from './steps';

export const weightOf = (effect?: Effect): number =>
  effect ? EFFECT_ROLES.indexOf(effect.role) : EFFECT_ROLES.length;

/** The first of those that matter most. */
export const weightiest = (effects: Effect[]): Effect | undefined =>
  effects.reduce<Effect | undefined>(
    (best, each) => (weightOf(each) < weightOf(best) ? each : best),
    undefined,
  );

/** It switches something, or tells somebody. */
export const isAction = ({ role, isLost }: Effect): boolean =>
  !isLost && (role === 'command' || role === 'message');

export class Observed {
  readonly script: Script;
  readonly evidence: Evidence;
  /** Of a good day: with no rough line, restart or failed request, and no answer to a dialog that is not shown. */
  readonly isOrdinary: boolean;
  private readonly roots: number[] = [];
  private readonly times: number[];
  private children?: Map<number | undefined, number[]>;

  /** `rough`: what a probe says of its own rough step. */
  constructor(
    readonly trial: Trial,
    private readonly reading: Reading,
    readonly rough?: string,
  ) {
    this.script = trial.script;
    this.evidence = trial.evidence as Evidence;
    this.times = timesOf(this.script);
    this.evidence.hops.forEach(({ from }, at) =>
      this.roots.push(from === undefined ? at : this.rootOf(from)),
    );
    const fails = ({ data }: Step): boolean => Number(valueAt(data, ['reply', 'statusCode'])) >= 300;
    const { hops } = this.evidence;
    const isUnasked = (hop: Hop): boolean =>
      Boolean(hop.starts && this.traitsOf(hop.element).isDialog) &&
      hops.find(({ element }) => element === hop.element) === hop;
    this.isOrdinary =
      !rough &&
      !trial.isRough &&
      !allStepsOf(this.script).some((step) => isRestart(step) || fails(step)) &&
      !hops.some(isUnasked);
  }

  get effects(): Effect[] {
    return this.evidence.effects;
  }

  get length(): number {
    return (this.times.at(-1) ?? 0) + this.script.tail;
  }

  hop(index: number): Hop {
    return this.evidence.hops[index] as Hop;
  }

  traitsOf(element: string): Partial<PartTraits> {
    return Object.hasOwn(this.reading.parts, element) ? (this.reading.parts[element] as PartTraits) : {};
  }

  placeOf(element: string): string {
    return this.traitsOf(element).place ?? 'the flow';
  }

  rootOf(hop: number): number {
    return this.roots[hop] as number;
  }

  /** The index of the step that set the hop off, or -1. */
  stepOf(hop: number): number {
    const { cause, time } = this.hop(this.rootOf(hop));
    return cause === 'input' ? this.times.lastIndexOf(time) : -1;
  }

  timeOfStep(index: number): number {
    return this.times[index] ?? 0;
  }

  /** The hop itself, and then those that led to it, without the root. */
  chainOf(hop: number): number[] {
    const chain: number[] = [];
    for (let at = hop, from; (from = this.hop(at).from) !== undefined; at = from) chain.push(at);
    return chain;
  }

  /** The element at which the hop's messages began. */
  sourceOf(hop: number): string {
    return this.hop(this.chainOf(hop).at(-1) ?? hop).element;
  }

  leadsTo(ancestor: number, hop: number): boolean {
    let at: number | undefined = hop;
    while (at !== undefined && at > ancestor) at = this.hop(at).from;
    return at === ancestor;
  }

  /** The hop itself, and all that it led to. */
  hopsFrom(hop: number): number[] {
    if (!this.children) {
      const children = (this.children = new Map<number | undefined, number[]>());
      this.evidence.hops.forEach(({ from }, at) => addTo(children, from, at));
    }
    const all = [hop];
    for (const at of all) all.push(...(this.children.get(at) ?? []));
    return all;
  }

  /** Those of the items that are at the hop, or at one that it led to. */
  after<Item extends AtHop>(hop: number, items: Item[]): Item[] {
    return items.filter((item) => this.leadsTo(hop, item.hop));
  }

  outputAfter(hop: number): Effect | undefined {
    return weightiest(this.after(hop, this.effects));
  }

  /** The write whose value a read got. */
  writeBefore(read: Access): Access | undefined {
    const { accesses } = this.evidence;
    return accesses
      .slice(0, accesses.indexOf(read))
      .findLast(({ isWrite, key }) => isWrite && key === read.key);
  }

  /** The hops that had a hand in one: those that led to it, and those that stored what they read. */
  trailOf(hop: number): Set<number> {
    const trail = new Set(this.chainOf(hop));
    for (const read of this.evidence.accesses.toReversed()) {
      const write = !read.isWrite && trail.has(read.hop) && this.writeBefore(read);
      if (write) for (const at of this.chainOf(write.hop)) trail.add(at);
    }
    return trail;
  }

  elementsOf(hops: Iterable<number>): string[] {
    return [...new Set([...hops].map((hop) => this.hop(hop).element))];
  }

  hasSort(hops: Iterable<number>, sort: PartTraits['sort']): boolean {
    return this.elementsOf(hops).some((element) => this.traitsOf(element).sort === sort);
  }

  /** The hop that made the flawed value which `at` has. */
  makerOf({ hop, flaw }: Effect | Access): number {
    let maker = hop;
    for (;;) {
      const { from } = this.hop(maker);
      const read = this.evidence.accesses.find((each) => each.hop === maker && !each.isWrite && each.flaw);
      const write = read && this.writeBefore(read);
      const before = from === undefined ? undefined : this.hop(from);
      // A source may send no payload, and the fault is then with whoever uses it.
      const isSource = before?.from === undefined || this.hop(before.from).cause !== undefined;
      if (before?.flaw && (before.flaw === flaw || (flaw !== 'undefined' && !isSource)))
        maker = from as number;
      else if (write && write.hop < maker) maker = write.hop;
      else return maker;
    }
  }
}
