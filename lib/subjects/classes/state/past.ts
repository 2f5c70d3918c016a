import type { Attribute, Classifier, End, Machine } from '../model/elements';
import { spend } from '../ocl/budget';
import type { Instance, Link, Value } from '../ocl/values';
import { bySerial, type View, type SystemState } from './system-state';

/** The state as it was when the journal was `mark` long, for `@pre`. It is read off the changes since, with no copy. */
export class Past implements View {
  private readonly values = new Map<Instance, Map<Attribute | Machine, Value>>();
  /** For those that came or went: whether they were there. */
  private readonly objects = new Map<Instance, boolean>();
  private readonly links = new Map<Instance, Map<Link, boolean>>();

  constructor(
    private readonly system: SystemState,
    mark: number,
  ) {
    spend(system.journal.length - mark);
    // Latest first, so that the earliest change has the last word.
    for (const change of system.journal.slice(mark).reverse()) {
      if (change.kind === 'set') inner(this.values, change.object).set(change.field, change.old);
      else if ('object' in change) this.objects.set(change.object, change.kind === 'destroy');
      else if ('link' in change)
        for (const object of change.link.objects)
          inner(this.links, object).set(change.link, change.kind === 'unlink');
    }
  }

  has(object: Instance): boolean {
    return this.objects.get(object) ?? object.alive;
  }

  get(object: Instance, field: Attribute | Machine): Value {
    const old = this.values.get(object)?.get(field);
    return old === undefined ? this.system.get(object, field) : old;
  }

  linksAt(object: Instance, end: End): ReadonlySet<Link> {
    const now = this.system.linksAt(object, end);
    const changed = this.links.get(object);
    if (!changed) return now;
    spend(now.size + changed.size);
    const links = new Set(now);
    for (const [link, wasThere] of changed) {
      if (!wasThere) links.delete(link);
      else if (link.association === end.association && link.objects[end.index] === object) links.add(link);
    }
    return links;
  }

  instancesOf(type: Classifier): Instance[] {
    const all = new Set([...this.system.instancesOf(type), ...this.changedOf(type)]);
    return [...all].filter((object) => this.has(object)).sort(bySerial);
  }

  countOf(type: Classifier): number {
    const gain = (object: Instance): number => Number(object.alive) - Number(this.has(object));
    return this.changedOf(type).reduce((count, object) => count - gain(object), this.system.countOf(type));
  }

  named(name: string, type: Classifier): Instance | undefined {
    const candidates = [this.system.named(name, type) ?? [], this.changedOf(type)].flat();
    return candidates.find((object) => object.name === name && this.has(object));
  }

  private changedOf(type: Classifier): Instance[] {
    spend(this.objects.size);
    return [...this.objects.keys()].filter((object) => object.type.lineage.has(type));
  }
}

function inner<Key, Entry>(outer: Map<Instance, Map<Key, Entry>>, object: Instance): Map<Key, Entry> {
  const map = outer.get(object) ?? new Map<Key, Entry>();
  outer.set(object, map);
  return map;
}
