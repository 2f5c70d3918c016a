// What a run reads and writes in context, and which stored objects change with no write.
import { types } from 'node:util';
import type { Access, AtHop, Sharing } from '../../../kernel/subject/evidence';
import { snapshot } from '../analysis/conditions/snapshot';
import { pathOf } from '../analysis/inputs/values';
import type { ContextKeys } from './context-keys';
import { flawIn } from './flaws';

const MOST_ACCESSES = 2000;
const MOST_OBJECTS = 16;
/** What a stored object holds is compared after each of this many hops. */
const MOST_HOPS = 400;

interface StoredObject extends Pick<Access, 'label'> {
  /** The key of the whole that it is part of. */
  root: string;
  object: object;
  print: string;
  readers: Set<number>;
  writers: string[];
  changed?: AtHop;
}

/** Node-RED gives each message an id, also one that is stored. */
export const printOf = (object: object): string =>
  JSON.stringify(snapshot(object), (key, value: unknown) => (key === '_msgid' ? undefined : value));

export class MemoryLog {
  readonly accesses: Access[] = [];
  readonly sharings: Sharing[] = [];
  private readonly objects = new Map<string, StoredObject>();

  /** What the items of stored lists were when they were first seen. */
  private readonly items = new WeakMap<object, string>();

  constructor(private readonly keys: ContextKeys) {}

  /** `owner` is `global`, or the id of a tab or an instance, or with a colon that of a node. */
  note(at: AtHop, owner: string, path: string, value: unknown, isWrite: boolean): void {
    const [name = ''] = pathOf(path);
    const scope = owner === 'global' ? owner : owner.includes(':') ? 'context' : 'flow';
    if (name === 'homeassistant' || this.accesses.length === MOST_ACCESSES) return;
    const [key, root, label] = [`${owner} ${path}`, `${owner} ${name}`, `${scope}.${path}`];
    const writers = (): string[] => this.keys.writersOf(scope, name, at.element);
    this.accesses.push({
      ...at,
      key,
      label,
      isWrite,
      value: snapshot(value),
      flaw: flawIn(value),
      ...(!isWrite && value === undefined && { writers: writers() }),
    });
    if (isWrite) this.noteTwins(at, root, label, value);
    if (isWrite)
      for (const [other, stored] of this.objects) if (stored.root === root) this.objects.delete(other);
    if (typeof value !== 'object' || value === null) return;
    if (!this.objects.has(key) && this.objects.size < MOST_OBJECTS) {
      const print = printOf(value);
      this.objects.set(key, { root, label, object: value, print, readers: new Set(), writers: writers() });
    }
    const stored = this.objects.get(key);
    if (stored && !isWrite) this.noteRead(stored, at.hop);
  }

  /** Lays each change since the last call on this hop. */
  compare(at: AtHop): void {
    for (const stored of at.hop < MOST_HOPS ? this.objects.values() : []) {
      const print = printOf(stored.object);
      if (print !== stored.print) Object.assign(stored, { print, changed: stored.changed ?? at });
    }
  }

  /** A changed object is stored, which another key holds too, or which a list in it holds twice. */
  private noteTwins(at: AtHop, root: string, label: string, value: unknown): void {
    if (typeof value !== 'object' || value === null || at.hop >= MOST_HOPS) return;
    const twin = [...this.objects.values()].find(
      (other) =>
        other.root !== root &&
        other.object === value &&
        other.readers.has(at.hop) &&
        other.print !== printOf(value),
    );
    const items =
      Array.isArray(value) && !types.isProxy(value) ? (value.slice(-MOST_OBJECTS) as unknown[]) : [];
    const isRepeated = (item: unknown, index: number): boolean => {
      if (typeof item !== 'object' || item === null) return false;
      const first = this.items.get(item) ?? printOf(item);
      this.items.set(item, first);
      return items.indexOf(item) < index && first !== printOf(item);
    };
    if (items.filter(isRepeated).length > 0) this.sharings.push({ ...at, list: label });
    else if (twin) {
      const stored = { label: twin.label, reader: at.hop, wasRead: false, isOwn: true, isLate: false };
      this.sharings.push({ ...at, stored });
    }
  }

  private noteRead(stored: StoredObject, reader: number): void {
    const { changed, label, readers, writers } = stored;
    readers.add(reader);
    if (!changed || changed.hop === reader) return;
    const [wasRead, isOwn] = [readers.has(changed.hop), writers.includes(changed.element)];
    const own = this.accesses.filter((access) => access.hop === changed.hop && access.label === label);
    const isLate =
      own.some(({ isWrite }) => isWrite) && own.some(({ isWrite, value }) => !isWrite && value !== undefined);
    this.sharings.push({ ...changed, stored: { label, reader, wasRead: wasRead || isLate, isOwn, isLate } });
  }
}
