// Which part of a subject a script tests, and what that part needs of the world.
import { addTo } from '../../base/structures/groups';
import type { Entry, WorldInput } from '../../kernel/subject/world';
import type { Catalogue } from './catalogue';
import type { InputKind } from './kind';
import { inputOf, keyOfEntries, SECOND, type Script, type Step } from './script';
import { Vocabulary } from './vocabulary';

/** With no more kinds of input than this, any may matter to any part. */
const FEW_KINDS = 8;
const MOST_PARTS_KEPT = 2000;
/** How much each sort of input matters to a part, in all. */
const WEIGHTS = { own: 6, read: 2, related: 3 };

interface Part {
  /** Absent: all of them. */
  elements?: ReadonlySet<string>;
  standing: InputKind[];
  vocabulary?: Vocabulary;
}

export class Parts {
  private readonly byElement: Map<string, Entry>;
  private readonly firing = new Map<string, InputKind[]>();
  private readonly asked = new Map<string, InputKind[]>();
  private readonly reaching = new Map<string, Entry[]>();
  private readonly affected = new Map<string, Entry[]>();
  private readonly inParts: Set<string>;
  private readonly kept = new Map<string, Part>();

  constructor(
    readonly catalogue: Catalogue,
    readonly entries: Entry[],
    /** Whether a script runs only its part. */
    readonly isFocused: boolean,
  ) {
    this.byElement = new Map(entries.map((entry) => [entry.element, entry]));
    this.inParts = new Set(entries.flatMap(({ reaches, supports }) => [...reaches, ...supports]));
    for (const entry of entries) {
      for (const element of entry.reaches) addTo(this.reaching, element, entry);
      for (const element of entry.related) addTo(this.affected, element, entry);
    }
    for (const kind of catalogue.kinds) this.index(kind);
  }

  /** Takes in an input that a run asked for, and says whether that is news. */
  discover(input: WorldInput): boolean {
    const kind = this.catalogue.add(input);
    if (!kind) return false;
    this.index(kind);
    this.kept.clear();
    return true;
  }

  kindsFiring({ element }: Entry): InputKind[] {
    return (this.firing.get(element) ?? []).filter((kind) => this.catalogue.isWanted(kind));
  }

  kindsAskedBy(element: string): InputKind[] {
    return this.asked.get(element) ?? [];
  }

  entriesReaching(element: string): Entry[] {
    return this.reaching.get(element) ?? [];
  }

  isInAPart(element: string): boolean {
    return this.inParts.has(element);
  }

  /** The entries that can change what this one does. */
  relatedTo({ related }: Entry): Entry[] {
    return related.flatMap((element) => this.byElement.get(element) ?? []);
  }

  /** The entries whose behaviour this one can change. */
  affectedBy({ element }: Entry): Entry[] {
    return this.affected.get(element) ?? [];
  }

  entriesFiredBy({ kind }: Step): Entry[] {
    return kind?.input.fires?.flatMap((element) => this.byElement.get(element) ?? []) ?? [];
  }

  /** Whether the element runs when the script is played. */
  runs(script: Script, element: string): boolean {
    return this.partOf(script).elements?.has(element) ?? true;
  }

  /** A script that can be played: it names the sources of its steps, and opens with all that their part asks for. */
  complete(script: Script): Script {
    const named =
      script.entries ?? this.entries.filter(({ channel }) => script.settings?.focus?.includes(channel));
    const entries = new Set(named);
    for (const step of script.steps) {
      const fired = this.entriesFiredBy(step);
      // A state may also change for the sake of those that read it.
      const isRead = step.kind?.input.readBy?.some((element) =>
        named.some(({ reaches }) => reaches.includes(element)),
      );
      if (!isRead && !fired.some((entry) => entries.has(entry)))
        for (const entry of fired) entries.add(entry);
    }
    const steps = script.steps.filter(({ kind }) => !kind?.isConstant);
    const hasSources = steps.every(
      (step) => !step.kind || step.kind.isStanding || this.entriesFiredBy(step).length > 0,
    );
    const focus =
      this.isFocused && hasSources && entries.size > 0
        ? [...entries].map(({ channel }) => channel)
        : undefined;
    const placed = {
      ...script,
      settings: { ...script.settings, focus, debug: undefined },
      entries: [...entries],
    };

    const scene = new Map<unknown, Step>();
    for (const step of [...(script.scene ?? []), ...script.steps.filter(({ kind }) => kind?.isConstant)])
      scene.set(step.kind ?? step, { ...step, gap: 0 });
    const lacking = this.partOf(placed).standing.filter((kind) => !scene.has(kind));
    const [first] = steps;
    return {
      ...placed,
      // The user's own control lines come last, so that they win.
      scene: [...lacking.map((kind) => ({ ...inputOf(kind, kind.usual), gap: 0 })), ...scene.values()],
      // At time 0 it would be how the world is found, and no change.
      steps: first?.gap === 0 && first.kind?.isStanding ? steps.with(0, { ...first, gap: SECOND }) : steps,
    };
  }

  /** Without the part of its scene that a run did not ask for. */
  trim(script: Script, wasReached: (element: string) => boolean): Script {
    const changed = new Set(script.steps.map(({ kind }) => kind));
    const isEntry = (element: string): boolean =>
      script.entries?.some((entry) => entry.element === element) ?? false;
    const matters = ({ kind }: Step): boolean => {
      const { readBy = [], fires = [] } = kind?.input ?? {};
      const users = [...readBy, ...fires];
      return (
        !kind || changed.has(kind) || users.length === 0 || users.some(wasReached) || readBy.some(isEntry)
      );
    };
    return { ...script, scene: script.scene?.filter(matters) };
  }

  vocabularyFor(script: Script): Vocabulary {
    const { entries = [] } = script;
    if (entries.length === 0 || (!this.isFocused && this.catalogue.kinds.length <= FEW_KINDS))
      return (this.whole.vocabulary ??= new Vocabulary(this.catalogue));
    const part = this.partAround(entries);
    return (part.vocabulary ??= this.vocabularyOf(entries, part));
  }

  private index(kind: InputKind): void {
    const { fires = [], readBy = [] } = kind.input;
    for (const [lists, elements] of [
      [this.firing, fires],
      [this.asked, readBy],
    ] as const)
      for (const element of elements) if (!lists.get(element)?.includes(kind)) addTo(lists, element, kind);
  }

  private partOf({ settings, entries = [] }: Script): Part {
    return settings?.focus ? this.partAround(entries) : this.whole;
  }

  private get whole(): Part {
    return this.cached('', () => ({ standing: this.catalogue.kinds.filter((kind) => kind.isStanding) }));
  }

  private partAround(entries: readonly Entry[]): Part {
    return this.cached(keyOfEntries(entries), () => {
      const elements = new Set(entries.flatMap(({ reaches, supports }) => [...reaches, ...supports]));
      const kinds = [...elements].flatMap((element) => [
        ...this.kindsAskedBy(element),
        ...(this.firing.get(element) ?? []),
      ]);
      return { elements, standing: [...new Set(kinds)].filter((kind) => kind.isStanding) };
    });
  }

  private cached(key: string, make: () => Part): Part {
    const part = this.kept.get(key) ?? make();
    if (this.kept.size >= MOST_PARTS_KEPT) this.kept.clear();
    this.kept.set(key, part);
    return part;
  }

  private vocabularyOf(entries: readonly Entry[], { elements, standing }: Part): Vocabulary {
    const weights = new Map<InputKind, number>();
    const share = (kinds: InputKind[], total: number): void => {
      for (const kind of kinds) weights.set(kind, (weights.get(kind) ?? 0) + total / kinds.length);
    };
    const others = entries.flatMap((entry) => this.relatedTo(entry));
    share(
      entries.flatMap((entry) => this.kindsFiring(entry)),
      WEIGHTS.own,
    );
    share(standing, WEIGHTS.read);
    share(
      [...new Set(others)].flatMap((entry) => this.kindsFiring(entry)),
      WEIGHTS.related,
    );
    return new Vocabulary(this.catalogue, {
      weights,
      durations: [...new Set(entries.flatMap(({ durations }) => durations))],
      moments: this.catalogue.world.moments?.filter(({ element }) => elements?.has(element)) ?? [],
    });
  }
}
