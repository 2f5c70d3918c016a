// Commands that change which objects and links there are.
import { isComputed, type Association, storedIn } from '../../model/elements';
import { BOOLEAN, isNumeric, STRING, type Type } from '../../model/types';
import { Collection, type Instance, type Link, type Value } from '../../ocl/values';
import type { Joint } from '../../state/edits';
import { bySerial, type Change, type SystemState } from '../../state/system-state';
import { datumOf, literal, refTo, spell, varied } from '../wording';

export const linksIn = (system: SystemState, association: Association): Link[] =>
  [...system.linksOf(association).values()].sort(bySerial);

/** Whether a script can link two objects by naming them alone. */
export const isSimple = (association: Association): boolean =>
  association.ends.length === 2 &&
  !isComputed(association) &&
  association.ends.every(({ qualifiers }) => qualifiers.length === 0);

/** `names` stand in for the objects at some ends. */
function participants({ objects, qualifiers }: Joint, names: Record<number, string> = {}): string {
  const each = objects.map((object, end) => {
    const values = qualifiers[end] ?? [];
    return (
      (names[end] ?? refTo(object)) +
      (values.length > 0 ? ` {${values.map((value) => literal(value)).join(', ')}}` : '')
    );
  });
  return `(${each.join(', ')})`;
}

export const insertion = (joint: Joint, names?: Record<number, string>): string =>
  `insert ${participants(joint, names)} into ${joint.association.name}`;

export const deletion = (joint: Joint): string =>
  `delete ${participants(joint)} from ${joint.association.name}`;

/** Some value of the type, where nothing says which. */
export function anyValue(type: Type, system: SystemState): Value {
  if (isNumeric(type)) return 3;
  if (type === BOOLEAN || type === STRING) return type === STRING ? 'text' : true;
  if (type.kind === 'enum') return [...type.literals.values()][0] ?? null;
  if (type.kind === 'collection') return new Collection(type.of === 'Collection' ? 'Set' : type.of, []);
  return type.kind === 'class' && !type.node.isData ? (system.instancesOf(type)[0] ?? null) : null;
}

export interface Duplicate {
  name: string;
  command: string;
}

/**
 * Another object with the same values, but for the `unique` attributes. It shares the links that can be shared,
 * other than those of `apart`.
 */
export function duplicateOf(
  object: Instance,
  system: SystemState,
  unique: ReadonlySet<string>,
  apart?: Association,
): Duplicate {
  const stem = /^[A-Za-z_]\w*$/.test(object.name) ? object.name : object.type.name;
  let number = 2;
  while (system.objects.has(`${stem}_${number}`)) number += 1;
  const name = `${stem}_${number}`;
  const values = storedIn(object.type).flatMap((attribute) => {
    const value = datumOf(system.get(object, attribute), attribute.type);
    const own = unique.has(attribute.name) ? varied(value, number - 1) : value;
    return own === null ? [] : `${name}.${attribute.name} := ${spell(own, attribute.type)}`;
  });
  const links = [...object.links].flatMap(([end, all]) =>
    end.most > 1 && end.association !== apart
      ? [...all].sort(bySerial).map((link) => insertion(link, { [end.index]: name }))
      : [],
  );
  return { name, command: [`${name} := new ${object.type.name}('${name}')`, ...values, ...links].join('; ') };
}

/** The commands that make these changes again. The state is the one after them. */
export function replay(changes: Change[], system: SystemState): string[] {
  const commands = changes.flatMap((change) => {
    if (change.kind === 'other') return [];
    if ('link' in change) {
      const { link } = change;
      if (change.kind === 'unlink')
        return link.objects.every(({ alive }) => alive) && !link.object ? deletion(link) : [];
      return link.object
        ? `new ${link.object.type.name}(${literal(link.object.name)}) between ${participants(link)}`
        : insertion(link);
    }
    const { object } = change;
    if (change.kind === 'destroy') return `destroy ${refTo(object)}`;
    if (change.kind !== 'set') return object.link ? [] : `new ${object.type.name}(${literal(object.name)})`;
    const { field } = change;
    return 'type' in field && object.alive
      ? `${refTo(object)}.${field.name} := ${literal(system.get(object, field), field.type)}`
      : [];
  });
  return [...new Set(commands)];
}
