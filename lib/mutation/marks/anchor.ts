// Finds a marked mutant again after edits. An id will not do: lookalikes get theirs by order, so one can inherit another's.
import { digest } from '../../base/structures/digests';
import type { Mutant, MutantList } from '../../kernel/subject/mutant';

/** A mutant's place among those that look the same. */
export interface Rank {
  /** From 1. */
  nth: number;
  of: number;
  /** How many lines to each side it takes to tell it from the others. */
  lines: number;
  above: string;
  below: string;
}

export interface Anchor extends Rank {
  /** The closest of its likenesses, then the looser ones that no other mutant had. */
  likeness: string[];
}

const MOST_LINES = 32;

export class Anchors {
  private readonly lookalikes = new Map<string, Mutant[]>();

  constructor(private readonly list: MutantList) {
    for (const mutant of list.mutants) {
      for (const likeness of likenessOf(mutant)) {
        const group = this.lookalikes.get(likeness) ?? [];
        this.lookalikes.set(likeness, group);
        group.push(mutant);
      }
    }
  }

  of(mutant: Mutant): Anchor {
    const [closest = mutant.id, ...looser] = likenessOf(mutant);
    const group = this.lookalikes.get(closest) ?? [];
    let lines = 1;
    while (lines < MOST_LINES && this.between(group, { lines, ...this.sides(mutant, lines) }).length > 1)
      lines *= 2;
    return {
      likeness: [closest, ...looser.filter((likeness) => this.lookalikes.get(likeness)?.length === 1)],
      nth: group.findIndex(({ id }) => id === mutant.id) + 1,
      of: group.length,
      lines,
      ...this.sides(mutant, lines),
    };
  }

  /** Nothing when in doubt: a mark that lapses costs a moment, and one that slides hides a fault. */
  find(anchor: Anchor): Mutant | undefined {
    const group = anchor.likeness.map((likeness) => this.lookalikes.get(likeness)).find(Boolean) ?? [];
    if (anchor.of === 1 && group.length === 1) return group[0];
    const exact = this.between(group, anchor);
    if (exact.length === 1) return exact[0];
    const ranked = group[anchor.nth - 1];
    if (!ranked || group.length !== anchor.of) return undefined;
    if (exact.length > 0) return exact.includes(ranked) ? ranked : undefined;
    // With lines put in on one side, the other side still vouches for it.
    const { above, below } = this.sides(ranked, anchor.lines);
    return above === anchor.above || below === anchor.below ? ranked : undefined;
  }

  private between(group: Mutant[], { lines, above, below }: Omit<Rank, 'nth' | 'of'>): Mutant[] {
    return group.filter((mutant) => {
      const sides = this.sides(mutant, lines);
      return sides.above === above && sides.below === below;
    });
  }

  /** The rest of its own line, and `lines` more that are not blank, whatever their indent. */
  private sides({ source, start, end }: Mutant, lines: number): Pick<Rank, 'above' | 'below'> {
    const text = this.list.sources[source]?.text ?? '';
    const filled = (part: string): string[] => part.match(/\S(.*\S)?/g) ?? [];
    const before = filled(`${text.slice(0, start)}|`).slice(-lines - 1);
    const after = filled(`|${text.slice(end)}`).slice(0, lines + 1);
    return { above: digest(before.join('\n')), below: digest(after.join('\n')) };
  }
}

const likenessOf = ({ likeness, id }: Mutant): string[] => likeness ?? [id];
