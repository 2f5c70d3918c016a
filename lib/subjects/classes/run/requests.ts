// Does to the state what a message asks. Nothing in a message is ever read as OCL or SOIL.
import { longDigits } from '../../../base/input/long-integer';
import { clip } from '../../../base/text/clip';
import { isJsonObject, type Json, fieldOf } from '../../../base/input/json';
import { suggestion } from '../../../base/text/suggestion';
import { RunError, type FaultType } from '../faults';
import {
  isComputed,
  qualifiedName,
  type Association,
  type Attribute,
  type Classifier,
  type End,
  type Operation,
  type Role,
} from '../model/elements';
import type { Instance, Value } from '../ocl/values';
import { call } from '../state/calls';
import { createObject, deleteLink, findLink, insertLink, type Joint } from '../state/edits';
import { isPlain, navigate } from '../state/navigation';
import type { SystemState } from '../state/system-state';
import { fromJson, objectFrom } from './json';

export interface Request {
  /** `Class.operation`, `Association.insert`, or an operation's name alone. */
  operation: string;
  /** The arguments by name. `self` names the object, or `new` one to create first. */
  values?: Json;
  /** In place of `self`. */
  object?: Json;
  /** Takes the name of an object that is not there as `new`. */
  createsMissing?: boolean;
}

export interface Effect {
  object?: Instance;
  result?: Value;
}

/** The request names something that the model lacks, so no state could take it. */
export class UnknownRequest extends RunError {}

const BUILT_IN = ['create', 'set', 'get', 'destroy'];
const LINKING = ['insert', 'delete'];

const clipped = (name: string): string => JSON.stringify(clip(name, 80));

export function perform(system: SystemState, request: Request): Effect {
  const { classes, associations } = system.model;
  const [name = '', owner] = request.operation
    .trim()
    .split(/::|[./]/)
    .reverse();
  const association = associations.get(owner ?? '');
  if (association && LINKING.includes(name)) {
    if (association.linkClass) inSight(association.linkClass, 'Missing Class');
    if (isComputed(association))
      throw new UnknownRequest(`the links of ${owner} are derived`, 'Incorrect Association');
    (name === 'insert' ? insertLink : deleteLink)(system, jointFrom(request.values, association, system));
    return {};
  }
  const self = nameIn(request.object ?? fieldOf(request.values, 'self'));
  const type = owner === undefined ? classFor(name, self, system) : classes.get(owner);
  if (!type || type.node.isData) {
    if (association)
      throw new UnknownRequest(
        `an association takes "insert" or "delete", not ${clipped(name)}`,
        'Missing Operation',
      );
    const hint = suggestion(owner ?? '', [...classes.keys(), ...associations.keys()]);
    const fault = LINKING.includes(name) ? 'Missing Association' : 'Missing Class';
    throw new UnknownRequest(`there is no class or association ${clipped(owner ?? '')}${hint}`, fault);
  }
  inSight(type, 'Missing Class');
  system.probe?.mention?.(type);
  if (!type.operations.has(name) && !BUILT_IN.includes(name)) {
    const hint = suggestion(name, [...type.operations.keys(), ...BUILT_IN]);
    throw new UnknownRequest(`${type.name} has no operation ${clipped(name)}${hint}`, 'Missing Operation');
  }
  const declared = type.operations.get(name);
  if (declared) system.probe?.mention?.(inSight(declared, 'Missing Operation'));
  const isMissing =
    request.createsMissing &&
    !['get', 'destroy'].includes(name) &&
    isName(self) &&
    !system.objects.has(String(self));
  const fresh =
    nameIn(fieldOf(request.values, 'new')) ?? (isMissing || name === 'create' ? (self ?? null) : undefined);
  const object =
    fresh === undefined ? existing(self, type, system) : create(fresh, type, request.values, system);
  const operation = declared && object.type.operations.get(name);
  if (operation)
    return { object, result: invoke(operation, object, request.values, fresh !== undefined, system) };
  if (name === 'destroy') system.destroy(object);
  else if (name !== 'get') assignAll(object, request.values, system);
  return { object };
}

const nameIn = (json: Json | undefined): Json | undefined => longDigits(json) ?? json;
const isName = (json: Json | undefined): boolean => typeof json === 'string' || typeof json === 'number';

function inSight<Element extends Classifier | Attribute | Operation>(
  element: Element,
  fault: FaultType,
): Element {
  if (element.visibility === 'public') return element;
  const name = element.kind === 'class' ? element.name : qualifiedName(element);
  throw new UnknownRequest(`the ${element.kind} ${name} is ${element.visibility}`, fault);
}

/** Of an operation that is named alone: the object's class, or else the only class that declares it. */
function classFor(name: string, self: Json | undefined, system: SystemState): Classifier {
  const owners = [...system.model.classes.values()].filter(
    (type) => type.operations.get(name)?.owner === type,
  );
  const type =
    (isName(self) ? system.objects.get(String(self))?.type : undefined) ??
    (owners.length === 1 ? owners[0] : undefined);
  if (type) return type;
  const [first] = owners.length > 0 ? owners : system.model.classes.values();
  const example = `${first?.name ?? 'Class'}.${owners.length > 0 || BUILT_IN.includes(name) ? name : 'set'}`;
  throw new UnknownRequest(
    `${clipped(name)} does not name one operation; write it as in "${example}"`,
    'Missing Operation',
  );
}

function existing(self: Json | undefined, type: Classifier, system: SystemState): Instance {
  if (self !== undefined && self !== null) return objectFrom(self, type, system);
  const count = system.countOf(type);
  if (count === 1) return system.instancesOf(type)[0] as Instance;
  throw new RunError(
    count === 0 ? `there is no ${type.name}` : `there are ${count} ${type.name} objects; name one as "self"`,
  );
}

function create(name: Json, type: Classifier, values: Json | undefined, system: SystemState): Instance {
  if (type.node.isAbstract)
    throw new UnknownRequest(`the class ${type.name} is abstract`, 'Incorrect Generalization');
  if (name !== null && name !== true && !isName(name))
    throw new RunError("a new object's name must be text or a number");
  const joint = type.association && jointFrom(values, type.association, system);
  return createObject(system, type, isName(name) ? String(name) : undefined, joint);
}

function jointFrom(values: Json | undefined, association: Association, system: SystemState): Joint {
  const need = (name: string): Json => {
    const value = fieldOf(values, name);
    if (value !== undefined) return value;
    throw new RunError(`${association.name} needs "${name}"`, 'Incorrect Association');
  };
  system.probe?.mention?.(association);
  return {
    association,
    objects: association.ends.map(({ role, type }) => objectFrom(need(role), type, system)),
    qualifiers: association.ends.map(({ qualifiers }) =>
      qualifiers.map(({ name, type }) =>
        fromJson(need(name), type, system, `"${name}"`, 'Incorrect Association'),
      ),
    ),
  };
}

/** A message may hold more than the operation takes. A new object gets the attributes and roles among that. */
function invoke(
  operation: Operation,
  object: Instance,
  values: Json | undefined,
  isNew: boolean,
  system: SystemState,
): Value {
  const { parameters } = operation;
  const { attributes, roles } = object.type;
  for (const [name, value] of isNew && isJsonObject(values) ? Object.entries(values) : []) {
    const isStored = roles.has(name) || (attributes.has(name) && !attributes.get(name)?.derivation);
    if (isStored && !parameters.some((parameter) => parameter.name === name))
      assign(object, name, value, system);
  }
  const args = parameters.map(({ name, type }) => {
    const value = parameters.length === 1 && !isJsonObject(values) ? values : fieldOf(values, name);
    if (value === undefined)
      throw new RunError(`${qualifiedName(operation)} needs "${name}"`, 'Incorrect Parameter');
    return fromJson(value, type, system, `"${name}" of ${qualifiedName(operation)}`, 'Incorrect Parameter');
  });
  return call(system, inSight(operation, 'Missing Operation'), object, args);
}

function assignAll(object: Instance, values: Json | undefined, system: SystemState): void {
  if (values === undefined || values === null) return;
  if (!isJsonObject(values))
    throw new RunError(`the values of a ${object.type.name} come as an object, by their names`);
  const qualifiers =
    object.link?.association.ends.flatMap((end) => end.qualifiers.map(({ name }) => name)) ?? [];
  for (const [name, value] of Object.entries(values))
    if (!['self', 'new', ...qualifiers].includes(name)) assign(object, name, value, system);
}

function assign(object: Instance, name: string, value: Json, system: SystemState): void {
  const { attributes, roles } = object.type;
  const attribute = attributes.get(name);
  const [role] = roles.get(name) ?? [];
  if (attribute) {
    const what = qualifiedName(inSight(attribute, 'Missing Attribute'));
    if (attribute.derivation)
      throw new UnknownRequest(
        `${what} is derived, so it cannot be assigned`,
        'Extraneous Derived Attribute',
      );
    system.probe?.reach(attribute);
    system.set(object, attribute, fromJson(value, attribute.type, system, what, 'Incorrect Attribute'));
  } else if (role) {
    relink(object, role, value, system);
  } else {
    const hint = suggestion(name, [...attributes.keys(), ...roles.keys()]);
    throw new UnknownRequest(
      `${object.type.name} has no attribute or role ${clipped(name)}${hint}`,
      'Missing Attribute',
    );
  }
}

/** Makes these objects the only ones in the role. */
function relink(object: Instance, role: Role, value: Json, system: SystemState): void {
  const { association, from, to } = role;
  const wanted = new Set(
    [value ?? []]
      .flat()
      .map((name) => objectFrom(name, to?.type ?? (association.linkClass as Classifier), system)),
  );
  const present = navigate(system, object, role);
  system.probe?.mention?.(association);
  if (present.length === wanted.size && present.every((other) => wanted.has(other))) return;
  if (!from || !to || !isPlain(association))
    throw new RunError(`change the links of ${association.name} with ${association.name}.insert`);
  const jointWith = (other: Instance): Joint => ({
    association,
    objects: association.ends.map((end: End) => (end === from ? object : other)),
    qualifiers: [[], []],
  });
  for (const other of present) if (!wanted.has(other)) deleteLink(system, jointWith(other));
  for (const other of wanted) if (!findLink(system, jointWith(other))) insertLink(system, jointWith(other));
}
