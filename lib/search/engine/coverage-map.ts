// What a search has reached of a subject, and where it could go next.
import { roulette } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import { addTo } from '../../base/structures/groups';
import type { CoverageGoal, Variant } from '../../kernel/subject';

/** Something to reach, and the element that leads to it. */
interface Target {
  from: string;
  /** The element that it opens the way to. */
  to?: string;
  isReached: boolean;
}

/** The frontier is worked out again after this many draws. */
const DRAWS_FOR_A_FRONTIER = 40;

export class CoverageMap {
  /** The elements that each sends messages to. */
  readonly successors = new Map<string, string[]>();
  /** Of each element. */
  readonly places = new Map<string, string>();
  private readonly pointsOf = new Map<string, string[]>();
  private readonly elementAt = new Map<string, string>();
  private readonly targetsAt = new Map<string, Target[]>();
  private readonly targetsFrom = new Map<string, Target[]>();
  private readonly reached = new Set<string>();
  private readonly attempts = new Map<string, number>();
  private frontier: { element: string; worth: number }[] = [];
  private draws = 0;

  /** `starts` are the elements that need no other to send. */
  constructor(
    readonly goals: CoverageGoal[],
    variants: readonly Variant[],
    private readonly starts: ReadonlySet<string>,
  ) {
    for (const { elements: [from, to] = [], reachedBy, place } of goals) {
      if (from === undefined) continue;
      if (to !== undefined) addTo(this.successors, from, to);
      else {
        this.places.set(from, place);
        this.pointsOf.set(from, reachedBy);
        for (const point of reachedBy) this.elementAt.set(point, from);
      }
      this.aimAt(reachedBy, { from, to, isReached: false });
    }
    for (const { element, reachedBy = [] } of variants)
      if (reachedBy.some((point) => !this.targetsAt.has(point)))
        this.aimAt(reachedBy, { from: element, isReached: false });
  }

  get progress(): { done: number; total: number } {
    return { done: this.reached.size, total: this.places.size };
  }

  reach(point: string): void {
    const element = this.elementAt.get(point);
    if (element !== undefined) this.reached.add(element);
    for (const target of this.targetsAt.get(point) ?? []) {
      target.isReached = true;
      this.attempts.delete(target.from);
    }
  }

  elementsIn(points: Iterable<string>): string[] {
    return [...points].flatMap((point) => this.elementAt.get(point) ?? []);
  }

  /** True of an element that no point stands for. */
  mayBeAmong(points: ReadonlySet<string>, element: string): boolean {
    return this.pointsOf.get(element)?.some((point) => points.has(point)) ?? true;
  }

  /** Whether something just past the element has not been reached. */
  isOpen(element: string): boolean {
    return this.targetsFrom.get(element)?.some(({ isReached }) => !isReached) ?? false;
  }

  /** An open element that can be reached: more often one with much behind it, and less often one that has been tried much. */
  drawOpen(random: Random): string | undefined {
    if (this.draws++ % DRAWS_FOR_A_FRONTIER === 0) {
      this.frontier = [...this.targetsFrom.keys()]
        .filter((element) => (this.reached.has(element) || this.starts.has(element)) && this.isOpen(element))
        .map((element) => ({ element, worth: this.worthOf(element) }));
    }
    const weights = this.frontier.map(
      ({ element, worth }) => worth / (4 + (this.attempts.get(element) ?? 0)),
    );
    const element = this.frontier[roulette(random, weights)]?.element;
    if (element !== undefined) this.attempts.set(element, (this.attempts.get(element) ?? 0) + 1);
    return element;
  }

  private aimAt(points: string[], target: Target): void {
    addTo(this.targetsFrom, target.from, target);
    for (const point of points) addTo(this.targetsAt, point, target);
  }

  private worthOf(element: string): number {
    const behind = new Set([element]);
    let open = 0;
    for (const each of behind) {
      for (const { to, isReached } of this.targetsFrom.get(each) ?? []) {
        if (!isReached) open += to === undefined ? 1 : 3;
        if (to !== undefined && !this.reached.has(to) && behind.size < 50) behind.add(to);
      }
    }
    return Math.sqrt(open);
  }
}
