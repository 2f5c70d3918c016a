// The changes that scripts, operations and messages have in common.
import { RunError } from '../faults';
import type { Association, Classifier } from '../model/elements';
import { frameOn } from '../ocl/frame';
import { textKey, type Instance, type Link } from '../ocl/values';
import type { SystemState } from './system-state';

/** A link that may or may not be there. */
export type Joint = Pick<Link, 'association' | 'objects' | 'qualifiers'>;

const MAX_NAME_LENGTH = 200;

const keyOfJoint = ({ objects, qualifiers }: Joint): string =>
  [...objects, ...qualifiers.flat()].map(textKey).join();

const describe = ({ association, objects }: Joint): string =>
  `link (${objects.map(({ name }) => name).join(', ')}) in ${association.name}`;

export const findLink = (system: SystemState, joint: Joint): Link | undefined =>
  system.linksOf(joint.association).get(keyOfJoint(joint));

/** `joint` is for an association class. */
export function createObject(system: SystemState, type: Classifier, name?: string, joint?: Joint): Instance {
  if (name === '' || (name?.length ?? 0) > MAX_NAME_LENGTH)
    throw new RunError(`an object's name has from 1 to ${MAX_NAME_LENGTH} characters`);
  const object = system.create(type, name);
  if (joint) addLink(system, joint, object);
  for (const ancestor of type.lineage) system.probe?.reach(ancestor);
  for (const machine of type.machines) system.set(object, machine, machine.first);
  for (const attribute of type.attributes.values())
    if (attribute.initial) system.set(object, attribute, attribute.initial(frameOn(system, [object])));
  return object;
}

export function insertLink(system: SystemState, joint: Joint): void {
  const { linkClass } = joint.association;
  if (linkClass?.node.isAbstract) throw new RunError(`the class ${linkClass.name} is abstract`);
  if (linkClass) createObject(system, linkClass, undefined, joint);
  else addLink(system, joint);
}

/** `object` is for an association class. */
export function addLink(system: SystemState, joint: Joint, object?: Instance): void {
  if (findLink(system, joint))
    throw new RunError(`there is already a ${describe(joint)}`, 'Incorrect Association');
  refuseRedefined(joint.association, joint.objects);
  system.probe?.reach(joint.association);
  system.link({ ...joint, key: keyOfJoint(joint), object });
}

function refuseRedefined({ name, ends }: Association, objects: Instance[]): void {
  for (const { association } of ends.flatMap(({ redefinedBy }) => redefinedBy)) {
    if (
      association.ends.some(
        ({ type, index }) => type !== ends[index]?.type && objects[index]?.type.lineage.has(type),
      )
    )
      throw new RunError(
        `${association.name} redefines ${name} for these objects; link them there`,
        'Incorrect Association',
      );
  }
}

export function deleteLink(system: SystemState, joint: Joint): void {
  const link = findLink(system, joint);
  if (!link) throw new RunError(`there is no ${describe(joint)}`, 'Incorrect Association');
  system.unlink(link);
}
