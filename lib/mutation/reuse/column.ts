// One scenario's results, each with a fingerprint of the parts of the subject that can have had a hand in it.
import type { Baseline } from '../runs/baseline';
import { digest, longDigest } from '../../base/structures/digests';
import { addTo } from '../../base/structures/groups';
import type { Failure } from '../../kernel/judge';
import type { Mutant } from '../../kernel/subject/mutant';
import { workLimitOf } from '../../kernel/judge/work-limit';
import type { Outcome } from '../runs/runner';
import type { Part } from '../../kernel/subject';

/** What decides which parts count. */
interface Reach {
  /** The passive parts that the mutant woke, and the original did not. */
  woken: string[];
  /** Whether the groups failed to keep apart. */
  entangled: boolean;
  /** Whether the failure's words may tell where parts stand. */
  placed: boolean;
  /** Whether the mutant's edit had a say in what a focused scenario ran. */
  restsOnAll?: true;
}

export interface Cell extends Reach {
  fingerprint: string;
  work: number;
  failure?: Failure;
  /** The part whose place begins the failure's reason. It is left off, so that the part may move. */
  at?: string;
}

const keys = new WeakMap<Mutant, string>();

/** An id stays when a neighbour in its line or rule changes what the mutant does, so more goes into a key. */
export function keyOf(mutant: Mutant): string {
  const { id, element, replacement, change } = mutant;
  const key = keys.get(mutant) ?? id + digest(JSON.stringify([element, replacement, change]));
  keys.set(mutant, key);
  return key;
}

const placeIndexes = new WeakMap<object, Map<string, Part[]>>();

/** Made once for all of a campaign's columns. */
function byPlace(parts: ReadonlyMap<string, Part>): Map<string, Part[]> {
  let index = placeIndexes.get(parts);
  if (!index) {
    placeIndexes.set(parts, (index = new Map<string, Part[]>()));
    for (const part of parts.values()) addTo(index, part.place, part);
  }
  return index;
}

const groupIndexes = new WeakMap<object, Map<string | undefined, Part[]>>();

/** With those that belong to every group, in the subject's order. Made once, too. */
function partsIn(parts: ReadonlyMap<string, Part>, group: string | undefined): Part[] {
  const index = groupIndexes.get(parts) ?? new Map<string | undefined, Part[]>();
  const members =
    index.get(group) ??
    [...parts.values()].filter((part) => group === undefined || (part.group ?? group) === group);
  groupIndexes.set(parts, index.set(group, members));
  return members;
}

export class Column {
  private readonly fingerprints = new Map<string, string>();
  /** The parts that the original woke. */
  private readonly awake: ReadonlySet<string>;

  constructor(
    private readonly parts: ReadonlyMap<string, Part>,
    private readonly baseline: Baseline,
    /** Whether the oracle sees the groups together, as a specification does. */
    private readonly judgedAsOne: boolean,
    readonly cells: Map<string, Cell>,
  ) {
    this.awake = new Set(baseline.footprint?.woken);
  }

  /** Nothing, unless a run now would end as the stored one did. */
  recall(mutant: Mutant): { failure?: Failure } | undefined {
    const cell = this.cells.get(keyOf(mutant));
    if (!cell || cell.fingerprint !== this.fingerprint(mutant, cell)) return undefined;
    const { failure, at, work } = cell;
    // The limit on work is shared with the other groups, which now do at most the original's.
    if (failure?.by !== 'runaway' && work + this.baseline.work > workLimitOf(this.baseline)) return undefined;
    const place = at === undefined ? '' : this.parts.get(at)?.place;
    return { failure: failure && { ...failure, reason: `${place}${failure.reason}` } };
  }

  /** A run that took its worker down has no footprint. It was timed and not counted, so it may not repeat. */
  keep(mutant: Mutant, { failure, run: { footprint, work } }: Outcome): void {
    if (!footprint) return void this.cells.delete(keyOf(mutant));
    const at = failure?.by === 'trace' ? this.partAt(failure.reason) : undefined;
    const reach = {
      woken: footprint.woken.filter((name) => !this.awake.has(name)),
      entangled: footprint.entangled || failure?.by === 'runaway',
      placed: failure !== undefined && !at,
      ...(footprint.rests === 'on all' && { restsOnAll: true as const }),
    };
    this.cells.set(keyOf(mutant), {
      ...reach,
      fingerprint: this.fingerprint(mutant, reach),
      work,
      failure: failure && { ...failure, reason: failure.reason.slice(at?.place.length) },
      at: at?.name,
    });
  }

  private partAt(reason: string): Part | undefined {
    const places = [...reason.matchAll(/, at |, in reply to |: /g)].map(({ index }) =>
      reason.slice(0, index),
    );
    const [part, namesake] = places.flatMap((place) => byPlace(this.parts).get(place) ?? []);
    return namesake ? undefined : part;
  }

  private fingerprint({ element }: Mutant, { woken, entangled, placed, restsOnAll }: Reach): string {
    const original = this.baseline.footprint;
    const asOne = this.judgedAsOne || entangled || original?.entangled;
    const part = this.parts.get(element);
    const group = asOne ? undefined : part?.group;
    // Most mutants of a group have the same parts awake.
    const isFocused = original?.rests !== undefined;
    const roused = (part?.passive || isFocused) && !this.awake.has(element) ? [element, ...woken] : woken;
    const key = JSON.stringify([group, roused, placed, restsOnAll]);
    const known = this.fingerprints.get(key);
    if (known !== undefined) return known;

    const awake = new Set([...roused, ...this.awake]);
    const involved = partsIn(this.parts, group).filter(
      ({ name, passive }) => restsOnAll || (!passive && !isFocused) || awake.has(name),
    );
    const fingerprint = longDigest(
      involved.map(({ name, digest, place, position }) =>
        JSON.stringify([name, digest, placed && [place, position]]),
      ),
    );
    this.fingerprints.set(key, fingerprint);
    return fingerprint;
  }
}
