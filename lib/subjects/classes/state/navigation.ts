// Reads attributes and follows links, whether they are stored or derived.
import {
  isComputed,
  opposite,
  type Association,
  type Attribute,
  type Constraint,
  type End,
  type Role,
} from '../model/elements';
import { spend } from '../ocl/budget';
import { evaluateConstraint, frameOn } from '../ocl/frame';
import { equal, flattened, Instance, type Link, type Tuple, type Value } from '../ocl/values';
import { nested } from './calls';
import { bySerial, type View, type SystemState } from './system-state';

const derive = (system: SystemState, derivation: Constraint, self: Value, view: View): Value =>
  nested(system, () => evaluateConstraint(derivation, frameOn(system, [self], view)));

export function attributeOf(
  system: SystemState,
  owner: Instance | Tuple,
  attribute: Attribute,
  view: View = system,
): Value {
  system.probe?.reach(attribute);
  if (owner instanceof Instance && !view.has(owner)) return null;
  if (attribute.derivation) return derive(system, attribute.derivation, owner, view);
  system.probe?.read?.(owner as Instance, attribute);
  const value = view.get(owner as Instance, attribute);
  return value instanceof Instance && !view.has(value) ? null : value;
}

/** Binary and stored, with one link for each pair of objects. */
export const isPlain = (association: Association): boolean =>
  association.ends.length === 2 &&
  !isComputed(association) &&
  association.ends.every(({ qualifiers, redefinedBy }) => qualifiers.length + redefinedBy.length === 0);

export function linksAt(
  system: SystemState,
  object: Instance,
  end: End,
  view: View = system,
): ReadonlySet<Link> {
  const links = view.linksAt(object, end);
  if (links.size > 0) system.probe?.reach(end.association);
  return links;
}

/** In the order in which they were linked. */
export function navigate(
  system: SystemState,
  object: Instance,
  role: Role,
  view: View = system,
  qualifiers?: Value[],
): Instance[] {
  const { association, from, to } = role;
  if (!from) return [object.link?.objects[(to as End).index] ?? []].flat();
  if (to && !isPlain(association) && association.ends.length === 2) {
    const computed = computedAt(system, object, to, view);
    if (computed) {
      if (computed.length > 0) system.probe?.reach(association);
      return [...new Set(computed)];
    }
  }
  const all = linksAt(system, object, from, view);
  spend(all.size);
  const isChosen = (link: Link): boolean =>
    qualifiers?.every((value, at) => equal(value, link.qualifiers[from.index]?.[at] ?? null)) ?? true;
  const links = [...all].filter(isChosen).sort(bySerial);
  const found = links.map((link) => (to ? link.objects[to.index] : link.object) as Instance);
  return association.ends.length > 2 ? [...new Set(found)] : found;
}

export const roleTo = (to: End): Role => ({
  kind: 'role',
  association: to.association,
  from: opposite(to),
  to,
});

/** Nothing, if the stored links say it all. */
function computedAt(system: SystemState, object: Instance, to: End, view: View): Instance[] | undefined {
  const from = opposite(to);
  const through = (ends: End[]): End[] => ends.filter((end) => object.type.lineage.has(opposite(end).type));
  const along = (ends: End[]): Instance[] =>
    nested(system, () => ends.flatMap((end) => navigate(system, object, roleTo(end), view)));
  const derived = (derivation: Constraint, self: Instance): Instance[] =>
    flattened([derive(system, derivation, self, view)]).filter((item) => item instanceof Instance);

  if (to.derivation) return derived(to.derivation, object);
  if (to.node.isUnion) return along(through([...to.subsetBy, ...to.redefinedBy]));
  if (from.node.isUnion) return along(through([...from.subsetBy, ...from.redefinedBy].map(opposite)));
  const { derivation } = from;
  if (derivation)
    return view.instancesOf(to.type).filter((other) => derived(derivation, other).includes(object));
  const redefining = through(to.redefinedBy);
  if (redefining.length === 0) return undefined;
  const stored = [...view.linksAt(object, from)]
    .sort(bySerial)
    .map(({ objects }) => objects[to.index] as Instance);
  return [...stored, ...along(redefining)];
}
