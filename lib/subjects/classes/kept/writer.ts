// Keeps the stored form in step with a system state, at the cost of each change and not of the whole.
import { weightOf } from '../../../base/structures/weight';
import { RunError } from '../faults';
import type { Attribute, Machine } from '../model/elements';
import type { Instance, Link } from '../ocl/values';
import type { Change, SystemState } from '../state/system-state';
import { KEPT_VERSION, type KeptLink, type KeptState } from './format';
import { toKept } from './values';

type Write = () => void;

export class KeptStateWriter {
  private bytes = 0;

  /** `onChange` always gets the same object, which goes on changing, and the serial numbers of the changed entries. */
  constructor(
    private readonly system: SystemState,
    private readonly onChange: (state: KeptState, serials: number[]) => void,
    private readonly maxBytes = Infinity,
    private readonly state: KeptState = { version: KEPT_VERSION, last: 0, objects: {}, links: {} },
  ) {}

  /** Takes in all that the system state has now. */
  adopt(): void {
    const { system } = this;
    this.write([
      ...[...system.objects.values()].flatMap((object): Change[] => [
        { kind: 'create', object },
        ...[...object.values.keys()].map((field): Change => ({ kind: 'set', object, field, old: null })),
      ]),
      ...system.allLinks().map((link): Change => ({ kind: 'link', link })),
    ]);
  }

  /** All of the changes or, if one cannot be stored, none. */
  follow(changes: Change[]): void {
    if (changes.length === 0) return;
    if (this.bytes > this.maxBytes && changes.some((change) => this.grows(change))) {
      const megabytes = Math.round(this.maxBytes / 1e6);
      throw new RunError(`the objects hold ${megabytes} MB, which is the limit for this Node-RED's memory`);
    }
    this.onChange(this.state, this.write(changes));
  }

  /** Counts the bytes of the stored form that it was given. Yields after each entry. */
  *weigh(): Generator<void> {
    for (const table of [this.state.objects, this.state.links])
      for (const serial in table) yield void (this.bytes += weightOf(table[serial]));
  }

  private write(changes: Change[]): number[] {
    const writes = changes.flatMap((change) => this.prepare(change) ?? []);
    const serials = new Set(changes.flatMap(serialOf));
    for (const serial of serials) this.bytes -= this.weightAt(serial);
    for (const write of writes) write();
    for (const serial of serials) this.bytes += this.weightAt(serial);
    this.state.last = this.system.serial;
    return [...serials];
  }

  private weightAt(serial: number): number {
    const entry = this.state.objects[serial] ?? this.state.links[serial];
    return entry ? weightOf(entry) : 0;
  }

  private grows(change: Change): boolean {
    if (change.kind !== 'set') return change.kind === 'create' || change.kind === 'link';
    const { object, field, old } = change;
    return (
      'kind' in field && weightOf(toKept(object.values.get(field) ?? null)) > weightOf(toKept(old ?? null))
    );
  }

  private prepare(change: Change): Write | undefined {
    const { objects, links } = this.state;
    switch (change.kind) {
      case 'create': {
        const { serial, name, type } = change.object;
        return () => (objects[serial] = { name, class: type.name, attributes: {} });
      }
      case 'destroy':
        return () => Reflect.deleteProperty(objects, change.object.serial);
      case 'link': {
        const kept = keptLink(change.link);
        return () => (links[change.link.serial] = kept);
      }
      case 'unlink':
        return () => Reflect.deleteProperty(links, change.link.serial);
      case 'set':
        return this.prepareField(change.object, change.field);
      case 'other':
        return undefined;
    }
  }

  private prepareField(object: Instance, field: Attribute | Machine): Write {
    const value = toKept(object.values.get(field) ?? null);
    const table = 'kind' in field ? 'attributes' : 'states';
    return () => {
      const kept = this.state.objects[object.serial];
      // Defined and not assigned, as a model may have an attribute called `__proto__`.
      const property = { value, enumerable: true, writable: true, configurable: true };
      if (kept) Object.defineProperty((kept[table] ??= {}), field.name, property);
    };
  }
}

function serialOf(change: Change): number | [] {
  if (change.kind === 'other') return [];
  return ('link' in change ? change.link : change.object).serial;
}

function keptLink({ association, objects, qualifiers, object }: Link): KeptLink {
  return {
    association: association.name,
    objects: objects.map(({ serial }) => serial),
    ...(qualifiers.flat().length > 0 && {
      qualifiers: qualifiers.map((values) => values.map((value) => toKept(value))),
    }),
    ...(object && { object: object.serial }),
  };
}
