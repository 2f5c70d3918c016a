// The objects and links of one run, with a journal that can undo each change.
import { RunError } from '../faults';
import type { Association, Attribute, Classifier, End, Machine, Model } from '../model/elements';
import { spend } from '../ocl/budget';
import type { Probe } from '../ocl/frame';
import { Instance, type Link, type Value } from '../ocl/values';
import { Readers, type ReadTracked } from './readers';

/** A state that can be read. */
export interface View {
  has(object: Instance): boolean;
  get(object: Instance, field: Attribute | Machine): Value;
  /** The links that have the object at this end, in no order. */
  linksAt(object: Instance, end: End): ReadonlySet<Link>;
  /** With those of its subclasses, oldest first. */
  instancesOf(type: Classifier): Instance[];
  countOf(type: Classifier): number;
  named(name: string, type: Classifier): Instance | undefined;
}

export type Change =
  | { kind: 'set'; object: Instance; field: Attribute | Machine; old: Value }
  | { kind: 'create' | 'destroy'; object: Instance }
  | { kind: 'link' | 'unlink'; link: Link }
  | { kind: 'other'; undo: () => void };

const DEFAULT_MAX_OBJECTS = 100_000;
const LINKS_PER_OBJECT = 10;
/** The steps that a change counts for: it costs memory as well as time. */
const CHANGE_COST = 10;
const NO_LINKS: ReadonlySet<Link> = new Set();

export const bySerial = (one: { serial: number }, other: { serial: number }): number =>
  one.serial - other.serial;

export class SystemState implements View, ReadTracked {
  readonly objects = new Map<string, Instance>();
  readonly journal: Change[] = [];
  readonly tracking = new Readers();
  /** The objects that came or went since the constraints were last checked. */
  readonly turnover = new Set<Instance>();
  readers: ReadTracked['readers'];
  probe?: Probe;
  /** How deep calls are nested just now. */
  depth = 0;
  /** While a contract is checked, those of the queries that it calls are not. */
  isInContract = false;
  /** That of the newest object or link. */
  serial = 0;
  private readonly extents = new Map<Classifier, Set<Instance>>();
  private readonly links = new Map<Association, Map<string, Link>>();
  private readonly nameCounts = new Map<Classifier, number>();
  private linkCount = 0;

  constructor(
    readonly model: Model,
    readonly maxObjects = DEFAULT_MAX_OBJECTS,
  ) {}

  has(object: Instance): boolean {
    this.tracking.read(object, object);
    return object.alive;
  }

  get(object: Instance, field: Attribute | Machine): Value {
    this.tracking.read(object, field);
    return object.values.get(field) ?? null;
  }

  linksAt(object: Instance, end: End): ReadonlySet<Link> {
    this.tracking.read(object, end);
    return object.links.get(end) ?? NO_LINKS;
  }

  instancesOf(type: Classifier): Instance[] {
    spend(this.countOf(type));
    return type.family.flatMap((member) => [...(this.extents.get(member) ?? [])]).sort(bySerial);
  }

  countOf(type: Classifier): number {
    this.tracking.read(this, type);
    return type.family.reduce((count, member) => count + (this.extents.get(member)?.size ?? 0), 0);
  }

  named(name: string, type: Classifier): Instance | undefined {
    const object = this.objects.get(name);
    if (object?.type.lineage.has(type) && this.has(object)) return object;
    this.tracking.read(this, type);
    return undefined;
  }

  linksOf(association: Association): ReadonlyMap<string, Link> {
    this.tracking.read(this, association);
    return this.links.get(association) ?? new Map();
  }

  allLinks(): Link[] {
    return [...this.model.associations.values()].flatMap((each) => [...this.linksOf(each).values()]);
  }

  /** With no name, it gets the next of `Bin1`, `Bin2` and so on. */
  create(type: Classifier, name = this.freeName(type)): Instance {
    if (this.objects.has(name)) throw new RunError(`there is already an object "${name}"`);
    if (this.objects.size >= this.maxObjects)
      throw new RunError(`there are already ${this.maxObjects} objects, which is the limit`);
    const object = new Instance(name, type, ++this.serial);
    this.record({ kind: 'create', object });
    this.setAlive(object, true);
    return object;
  }

  /** Its links go with it. Its parts stay, as in USE. */
  destroy(object: Instance): void {
    if (!object.alive) return;
    this.record({ kind: 'destroy', object });
    this.setAlive(object, false);
    for (const link of [object.link ?? [], ...[...object.links.values()].map((links) => [...links])].flat())
      this.unlink(link);
  }

  set(object: Instance, field: Attribute | Machine, value: Value): void {
    const old = object.values.get(field) ?? null;
    if (old === value) return;
    this.record({ kind: 'set', object, field, old });
    this.write(object, field, value);
  }

  link(link: Omit<Link, 'serial'>): void {
    const most = this.maxObjects * LINKS_PER_OBJECT;
    if (this.linkCount >= most) throw new RunError(`there are already ${most} links, which is the limit`);
    const made = { ...link, serial: ++this.serial };
    this.record({ kind: 'link', link: made });
    if (made.object) made.object.link = made;
    this.setLinked(made, true);
  }

  unlink(link: Link): void {
    if (this.links.get(link.association)?.get(link.key) !== link) return;
    this.record({ kind: 'unlink', link });
    this.setLinked(link, false);
    if (link.object) this.destroy(link.object);
  }

  onUndo(undo: () => void): void {
    this.journal.push({ kind: 'other', undo });
  }

  /** Undoes all since the journal was this long. */
  rollBack(mark: number): void {
    while (this.journal.length > mark) {
      const change = this.journal.pop() as Change;
      if (change.kind === 'set') this.write(change.object, change.field, change.old);
      else if (change.kind === 'other') change.undo();
      else if ('link' in change) this.setLinked(change.link, change.kind === 'unlink');
      else this.setAlive(change.object, change.kind === 'destroy');
    }
  }

  private record(change: Change): void {
    spend(CHANGE_COST);
    this.journal.push(change);
  }

  private freeName(type: Classifier): string {
    const before = this.nameCounts.get(type) ?? 0;
    let count = before + 1;
    while (this.objects.has(`${type.name}${count}`)) count += 1;
    this.nameCounts.set(type, count);
    this.onUndo(() => this.nameCounts.set(type, before));
    return `${type.name}${count}`;
  }

  private write(object: Instance, field: Attribute | Machine, value: Value): void {
    object.values.set(field, value);
    this.tracking.changed(object, field);
  }

  private setAlive(object: Instance, alive: boolean): void {
    const extent = this.extents.get(object.type) ?? new Set();
    this.extents.set(object.type, extent);
    object.alive = alive;
    if (alive) {
      extent.add(object);
      this.objects.set(object.name, object);
    } else {
      extent.delete(object);
      this.objects.delete(object.name);
    }
    this.turnover.add(object);
    this.tracking.changed(object, object);
    for (const type of object.type.lineage) this.tracking.changed(this, type);
  }

  private setLinked(link: Link, linked: boolean): void {
    const { association, objects, key } = link;
    const all = this.links.get(association) ?? new Map<string, Link>();
    this.links.set(association, all);
    if (linked) all.set(key, link);
    else all.delete(key);
    this.linkCount += linked ? 1 : -1;
    this.tracking.changed(this, association);
    for (const end of association.ends) {
      const object = objects[end.index] as Instance;
      const own = object.links.get(end) ?? new Set();
      object.links.set(end, own);
      if (linked) own.add(link);
      else own.delete(link);
      this.tracking.changed(object, end);
    }
  }
}
