import type { Json } from '../../../../base/input/json';
import type { WatchResult } from '../../../../kernel/subject';
import { attempt, COMPARISONS, type Term } from './term';

const MAX_COMPARED = 256;
const MAX_COMPARED_IN_ONE_PLACE = 16;
/** A place whose values repeat is not read for ever. */
const MAX_LOOKS_AT_ONE_PLACE = 64;
const LONGEST_COMPARED_TEXT = 200;

/** What one run has shown of one mutant so far. */
class Tally {
  reached = 0;
  changed = 0;
  private nearest = Infinity;

  /** Whatever `isSame` throws counts as a change. */
  judge(isSame: () => boolean, distance?: () => number): void {
    this.reached += 1;
    if (!attempt(isSame, false)) this.changed += 1;
    else if (distance && this.changed === 0)
      this.nearest = Math.min(this.nearest, attempt(distance, Infinity));
  }

  /** Of the `visits` to its place, those that were not judged count as changes. */
  watchResult(visits = 0): WatchResult {
    const reached = Math.max(visits, this.reached);
    const changed = this.changed + reached - this.reached;
    const isMeasured = changed === 0 && this.nearest < Infinity;
    return { reached, changed, ...(isMeasured && { distance: this.nearest || 1 }) };
  }
}

/** The tallies of one run, by mutant, and the values that it compared. */
export class Tallies {
  readonly compared = new Set<Json>();
  private readonly byId = new Map<string, Tally>();
  private readonly places = new Map<object, { looks: number; found: number }>();

  constructor(ids: string[]) {
    for (const id of ids) this.byId.set(id, new Tally());
  }

  /** Undefined for a mutant that this run does not watch. */
  of(id: string): Tally | undefined {
    return this.byId.get(id);
  }

  noteOperands<Scope>(term: Term<Scope>, scope: Scope): void {
    const place = this.places.get(term) ?? { looks: 0, found: 0 };
    this.places.set(term, place);
    if (++place.looks > MAX_LOOKS_AT_ONE_PLACE || place.found >= MAX_COMPARED_IN_ONE_PLACE) return;
    const before = this.compared.size;
    const visit = ({ operator = '', parts = [] }: Term<Scope>): void => {
      for (const part of parts) {
        if (COMPARISONS.has(operator)) this.note(attempt(() => part.value(scope), undefined));
        visit(part);
      }
    };
    visit(term);
    place.found += this.compared.size - before;
  }

  private note(value: unknown): void {
    const isUsable =
      typeof value === 'string' ? value.length <= LONGEST_COMPARED_TEXT : Number.isFinite(value);
    if (isUsable && this.compared.size < MAX_COMPARED) this.compared.add(value as Json);
  }
}
