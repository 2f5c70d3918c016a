// Keeps the stored form in step with a system state, at the cost of each change and not of the whole.
import type { Attribute, Machine } from '../model/elements';
import type { Instance, Link } from '../ocl/values';
import type { Change, SystemState } from '../state/system-state';
import { KEPT_VERSION, type KeptLink, type KeptState } from './format';
import { toKept } from './values';

type Write = () => void;

export class KeptStateWriter {
  /** `onChange` always gets the same object, which goes on changing. */
  constructor(
    private readonly system: SystemState,
    private readonly onChange: (state: KeptState) => void,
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
    this.write(changes);
    this.onChange(this.state);
  }

  private write(changes: Change[]): void {
    for (const write of changes.flatMap((change) => this.prepare(change) ?? [])) write();
    this.state.last = this.system.serial;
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
