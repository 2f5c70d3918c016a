// Finds today's part for a name that a test was written with.
import { addTo } from '../../base/structures/groups';
import type { NamedPart } from '../subject';

export class PartFinder {
  readonly parts: NamedPart[];
  private readonly byId: Map<string, NamedPart>;
  private readonly byName = new Map<string, NamedPart[]>();

  constructor(all: NamedPart[]) {
    this.parts = all.filter(({ role }) => role !== 'tab');
    this.byId = new Map(all.map((part) => [part.id, part]));
    for (const part of this.parts) if (part.name) addTo(this.byName, part.name, part);
  }

  withId(id: string | undefined): NamedPart | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  /** By the id that was recorded for the name, or else by the name itself. */
  find(name: string, recorded: ReadonlyMap<string, string>): NamedPart | undefined {
    return this.withId(recorded.get(name)) ?? this.withId(name) ?? this.named(name, recorded);
  }

  /** A part that was recorded under another name is another part. Among namesakes, a debug part is the newcomer. */
  private named(name: string, recorded: ReadonlyMap<string, string>): NamedPart | undefined {
    const others = new Set(recorded.has(name) ? recorded.values() : []);
    const namesakes = (this.byName.get(name) ?? []).filter(({ id }) => !others.has(id));
    const [part, rival] = namesakes.length > 1 ? namesakes.filter(({ role }) => role !== 'debug') : namesakes;
    return rival ? undefined : part;
  }

  isUnique(name: string): boolean {
    return this.byName.get(name)?.length === 1;
  }

  isNamed(name: string): boolean {
    return this.byId.has(name) || this.byName.has(name);
  }
}
