// Fills an empty system state from its stored form, under a model that may have been edited since.
import { InputError, messageOf } from '../../../base/input/input-error';
import { RunError } from '../faults';
import { isComputed } from '../model/elements';
import { STRING } from '../model/types';
import { withBudget } from '../ocl/budget';
import { frameOn } from '../ocl/frame';
import type { Instance } from '../ocl/values';
import { addLink } from '../state/edits';
import type { Change, SystemState } from '../state/system-state';
import { checkLink, checkObject, type KeptLink, type KeptObject, type KeptState } from './format';
import { ValueReader } from './values';

const INITIAL_STEPS = 3_000_000;

/**
 * Yields after each entry, so that the caller can let other work in. Leaves `state` as it is, and gives the changes
 * that it lacks: the first values of what the model has gained.
 */
export function* restore(system: SystemState, state: KeptState): Generator<void, Change[]> {
  const reader = new ValueReader(system.model);
  function* each<Entry>(
    table: Record<number, Entry>,
    take: (entry: Entry, serial: number) => void,
  ): Generator<void> {
    for (const key in table) {
      const serial = Number(key);
      if (!(serial <= state.last)) throw new InputError(`"${key}" is not one of their serial numbers`);
      system.serial = serial - 1;
      take(table[serial] as Entry, serial);
      system.journal.length = 0;
      yield;
    }
  }
  const eachObject = (take: (entry: KeptObject, object: Instance) => void): Generator<void> =>
    each(state.objects, (entry, serial) => {
      const object = reader.objects.get(serial) as Instance;
      naming(`the ${object.type.name} "${object.name}"`, () => take(entry, object));
    });

  yield* each(state.objects, (entry, serial) =>
    reader.objects.set(serial, create(system, checkObject(entry))),
  );
  yield* each(state.links, (entry) => link(system, reader, checkLink(entry)));
  yield* eachObject((entry, object) => assign(system, reader, entry, object));
  // Last, as a first value may be worked out from any other.
  const gained: Change[] = [];
  yield* eachObject((entry, object) => {
    withBudget(INITIAL_STEPS, () => initialise(system, entry, object));
    gained.push(...system.journal);
  });
  system.serial = state.last;
  return gained;
}

function naming(what: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw new RunError(`${what}: ${messageOf(error)}`);
  }
}

function create(system: SystemState, { name, class: className }: KeptObject): Instance {
  const type = system.model.classes.get(className);
  if (type && !type.node.isAbstract && !type.node.isData) return system.create(type, name);
  throw new RunError(
    `"${name}" is a ${className}, and the model ${type ? 'allows no such object' : 'has no such class'}`,
  );
}

function link(system: SystemState, reader: ValueReader, entry: KeptLink): void {
  const association = system.model.associations.get(entry.association);
  if (!association || isComputed(association))
    throw new RunError(`they have links of ${entry.association}, and the model stores no such association`);
  const { ends, linkClass } = association;
  const objects = entry.objects.flatMap((serial) => reader.objects.get(serial) ?? []);
  const object = entry.object === undefined ? undefined : reader.objects.get(entry.object);
  const given = ends.map(({ index }) => entry.qualifiers?.[index] ?? []);
  const fits =
    objects.length === ends.length &&
    ends.every(
      ({ index, type, qualifiers }) =>
        objects[index]?.type.lineage.has(type) && given[index]?.length === qualifiers.length,
    ) &&
    (linkClass ? object?.type.lineage.has(linkClass) : entry.object === undefined);
  naming(`the link (${objects.map(({ name }) => name).join(', ')})`, () => {
    if (!fits) throw new RunError(`${association.name} has other ends now`);
    const qualifiers = ends.map((end) =>
      end.qualifiers.map(({ type }, at) => reader.read(given[end.index]?.[at] ?? null, type)),
    );
    addLink(system, { association, objects, qualifiers }, object);
  });
}

/** A value whose attribute has gone stays in the stored form, and is there again if the attribute comes back. */
function assign(
  system: SystemState,
  reader: ValueReader,
  { attributes, states = {} }: KeptObject,
  object: Instance,
): void {
  if (object.type.association && !object.link)
    throw new RunError('it has no link, which its class now needs');
  for (const [name, value] of Object.entries(attributes)) {
    const attribute = object.type.attributes.get(name);
    if (attribute && !attribute.derivation)
      naming(name, () => system.set(object, attribute, reader.read(value, attribute.type)));
  }
  for (const machine of object.type.machines.filter(({ name }) => Object.hasOwn(states, name))) {
    const state = String(reader.read(states[machine.name] ?? null, STRING));
    if (!machine.states.has(state)) throw new RunError(`${machine.name} has no state "${state}"`);
    system.set(object, machine, state);
  }
}

function initialise(system: SystemState, { attributes, states = {} }: KeptObject, object: Instance): void {
  for (const machine of object.type.machines)
    if (!Object.hasOwn(states, machine.name)) system.set(object, machine, machine.first);
  for (const attribute of object.type.attributes.values())
    if (attribute.initial && !Object.hasOwn(attributes, attribute.name))
      system.set(object, attribute, attribute.initial(frameOn(system, [object])));
}
