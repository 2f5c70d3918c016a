// What edits can bear on, and which of them a run's difference may come from.
import { addTo } from '../../base/structures/groups';
import { memoized } from '../../base/structures/memo';
import type { Edit } from '../../kernel/comparison/versions';
import type { Entry } from '../../kernel/subject/world';
import type { CoverageMap } from '../engine/coverage-map';
import type { Trial } from '../engine/trial-runner';
import type { Parts } from '../inputs/parts';
import type { Script } from '../inputs/script';

export class Aim {
  /** Those that are known to make a difference. */
  readonly shown = new Set<Edit>();
  private readonly feeders = new Map<string, string[]>();

  constructor(
    readonly edits: Edit[],
    readonly parts: Parts,
    readonly map: CoverageMap,
  ) {
    for (const [from, targets] of map.successors) for (const to of targets) addTo(this.feeders, to, from);
  }

  /** The sources that lead to an edit, and then those that share memory with them. All, if there are none. */
  get entries(): Entry[] {
    const { parts } = this;
    const edited = new Set(this.edits.flatMap(({ at }) => at));
    const having = (of: 'reaches' | 'supports'): Entry[] =>
      parts.entries.filter((entry) => entry[of].some((element) => edited.has(element)));
    const own = [...having('reaches'), ...having('supports')];
    const all = [...own, ...own.flatMap((entry) => parts.affectedBy(entry))];
    return own.length > 0
      ? [...new Set([...all, ...all.flatMap((entry) => parts.relatedTo(entry))])]
      : parts.entries;
  }

  /** The parts in which the edits take effect, and all that their messages can come to. */
  after(edits = this.edits): Set<string> {
    const elements = new Set(edits.flatMap(({ at }) => at));
    for (const each of elements) for (const next of this.map.successors.get(each) ?? []) elements.add(next);
    return elements;
  }

  /** The parts themselves, and all whose messages can come to them, the nearest first. */
  before(given: string[]): string[] {
    const elements = new Set(given);
    for (const each of elements) for (const other of this.feeders.get(each) ?? []) elements.add(other);
    return [...elements];
  }

  editsIn({ reached, script }: Pick<Trial, 'reached' | 'script'>): Edit[] {
    return this.edits.filter(
      ({ element, reachedBy, actsAtStart }) =>
        reachedBy.some((point) => reached.has(point)) || (actsAtStart && this.parts.runs(script, element)),
    );
  }

  /** The edits that the script's sources lead to. */
  editsAhead({ entries = [] }: Script): Edit[] {
    return [...new Set(entries.flatMap((entry) => this.editsAfter(entry)))];
  }

  private readonly editsAfter = memoized(({ reaches }: Entry): Edit[] => {
    const elements = new Set(reaches);
    return this.edits.filter(({ at }) => at.some((element) => elements.has(element)));
  });

  /** The edits that a shrunk try came to, without those that lead elsewhere and leave nothing behind. */
  causesAt(element: string, trial: Trial): Edit[] {
    const { parts } = this;
    const leadsThere = (edit: Edit): boolean => {
      const after = this.after([edit]);
      // A source that the try still needs, and that has no wire to the part, matters by what it leaves behind.
      const sources = edit.at.flatMap((each) => parts.entriesReaching(each));
      const isNeeded = parts.isFocused || sources.every(({ startsItself }) => !startsItself);
      const byMemory = isNeeded && sources.every(({ reaches }) => !reaches.includes(element));
      return after.has(element) || byMemory || trial.stored.some((stored) => after.has(stored.element));
    };
    const isMoreThanOrder = ({ change }: Edit): boolean => change !== 'reordered';
    const narrowed = (edits: Edit[], isKept: (edit: Edit) => boolean): Edit[] =>
      edits.some(isKept) ? edits.filter(isKept) : edits;
    return narrowed(narrowed(this.editsIn(trial), leadsThere), isMoreThanOrder);
  }
}
