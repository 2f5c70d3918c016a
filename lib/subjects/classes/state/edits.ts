// The changes that scripts, operations and messages have in common.
import { RunFault } from '../faults';
import type { Association, Classifier } from '../model/elements';
import { frameOn } from '../ocl/frame';
import { textKey, type Instance, type Link } from '../ocl/values';
import type { World } from './world';

/** A link that may or may not be there. */
export type Joint = Pick<Link, 'association' | 'objects' | 'qualifiers'>;

const MAX_NAME_LENGTH = 200;

const keyOfJoint = ({ objects, qualifiers }: Joint): string =>
  [...objects, ...qualifiers.flat()].map(textKey).join();

const describe = ({ association, objects }: Joint): string =>
  `link (${objects.map(({ name }) => name).join(', ')}) in ${association.name}`;

export const findLink = (world: World, joint: Joint): Link | undefined =>
  world.linksOf(joint.association).get(keyOfJoint(joint));

/** `joint` is for an association class. */
export function createObject(world: World, type: Classifier, name?: string, joint?: Joint): Instance {
  if (name === '' || (name?.length ?? 0) > MAX_NAME_LENGTH)
    throw new RunFault(`an object's name has from 1 to ${MAX_NAME_LENGTH} characters`);
  const object = world.create(type, name);
  if (joint) addLink(world, joint, object);
  for (const ancestor of type.lineage) world.probe?.reach(ancestor);
  for (const machine of type.machines) world.set(object, machine, machine.first);
  for (const attribute of type.attributes.values())
    if (attribute.initial) world.set(object, attribute, attribute.initial(frameOn(world, [object])));
  return object;
}

export function insertLink(world: World, joint: Joint): void {
  const { linkClass } = joint.association;
  if (linkClass?.node.isAbstract) throw new RunFault(`the class ${linkClass.name} is abstract`);
  if (linkClass) createObject(world, linkClass, undefined, joint);
  else addLink(world, joint);
}

/** `object` is for an association class. */
export function addLink(world: World, joint: Joint, object?: Instance): void {
  if (findLink(world, joint))
    throw new RunFault(`there is already a ${describe(joint)}`, 'Incorrect Association');
  refuseRedefined(joint.association, joint.objects);
  world.probe?.reach(joint.association);
  world.link({ ...joint, key: keyOfJoint(joint), object });
}

function refuseRedefined({ name, ends }: Association, objects: Instance[]): void {
  for (const { association } of ends.flatMap(({ redefinedBy }) => redefinedBy)) {
    if (
      association.ends.some(
        ({ type, index }) => type !== ends[index]?.type && objects[index]?.type.lineage.has(type),
      )
    )
      throw new RunFault(
        `${association.name} redefines ${name} for these objects; link them there`,
        'Incorrect Association',
      );
  }
}

export function deleteLink(world: World, joint: Joint): void {
  const link = findLink(world, joint);
  if (!link) throw new RunFault(`there is no ${describe(joint)}`, 'Incorrect Association');
  world.unlink(link);
}
