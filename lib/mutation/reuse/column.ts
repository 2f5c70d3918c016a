// One scenario's results, each with a fingerprint of the parts of the subject that can have had a hand in it.
import type { Baseline } from '../baseline';
import { digest, longDigest } from '../ids';
import type { Failure } from '../judge';
import type { Mutant } from '../mutant';
import { workLimitOf } from '../mutant-run';
import type { Outcome } from '../runner';
import type { Part } from '../subject';

/** What decides which parts count. */
interface Reach {
  /** The passive parts that the mutant woke, and the original did not. */
  woken: string[];
  /** Whether the groups failed to keep apart. */
  entangled: boolean;
  /** Whether the failure's words may tell where parts stand. */
  placed: boolean;
}

export interface Cell extends Reach {
  fingerprint: string;
  work: number;
  failure?: Failure;
  /** The part whose place begins the failure's reason. It is left off, so that the part may move. */
  at?: string;
}

/** An id stays when a neighbour in its line or rule changes what the mutant does, so more goes into a key. */
export const keyOf = ({ id, element, replacement, change }: Mutant): string =>
  id + digest(JSON.stringify([element, replacement, change]));

export class Column {
  private readonly fingerprints = new Map<string, string>();

  constructor(
    private readonly parts: ReadonlyMap<string, Part>,
    private readonly baseline: Baseline,
    /** Whether the oracle sees the groups together, as a specification does. */
    private readonly judgedAsOne: boolean,
    readonly cells: Map<string, Cell>,
  ) {}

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
    const known = new Set(this.baseline.footprint?.woken);
    const at = failure?.by === 'trace' ? this.partAt(failure.reason) : undefined;
    const reach = {
      woken: footprint.woken.filter((name) => !known.has(name)),
      entangled: footprint.entangled || failure?.by === 'runaway',
      placed: failure !== undefined && !at,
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
    const [part, namesake] = [...this.parts.values()].filter(({ place }) =>
      reason.startsWith(`${place}, at `),
    );
    return namesake ? undefined : part;
  }

  private fingerprint({ element }: Mutant, { woken, entangled, placed }: Reach): string {
    const original = this.baseline.footprint;
    const asOne = this.judgedAsOne || entangled || original?.entangled;
    const key = JSON.stringify([element, woken, asOne, placed]);
    const known = this.fingerprints.get(key);
    if (known !== undefined) return known;

    const group = asOne ? undefined : this.parts.get(element)?.group;
    const awake = new Set([element, ...woken, ...(original?.woken ?? [])]);
    const involved = [...this.parts.values()]
      .filter((part) => group === undefined || (part.group ?? group) === group)
      .filter(({ name, passive }) => !passive || awake.has(name));
    const fingerprint = longDigest(
      involved.map(({ name, digest, place, position }) =>
        JSON.stringify([name, digest, placed && [place, position]]),
      ),
    );
    this.fingerprints.set(key, fingerprint);
    return fingerprint;
  }
}
