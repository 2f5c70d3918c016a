// Builds a model's classes and associations from its text. define.ts then adds the code.
import { suggestion } from '../../../base/text/suggestion';
import { TextError } from '../faults';
import { Scope } from '../ocl/scope';
import { Literal } from '../ocl/values';
import type {
  AssociationNode,
  AttributeNode,
  ClassNode,
  EndNode,
  Name,
  OperationNode,
  Typed,
} from '../syntax/tree';
import {
  type Association,
  type Classifier,
  type End,
  type Enumeration,
  type Model,
  type Operation,
  type Parameter,
  type Role,
  type Visibility,
  defaultRole,
  opposite,
} from './elements';
import { BASIC_TYPES, conforms, NATURAL } from './types';

/** Runs one step, and keeps its fault for later, so that one pass finds them all. */
export type Attempt = (step: () => void) => void;

const MAX_CLASSES = 5000;
const MAX_ASSOCIATIONS = 10_000;
const MAX_ANCESTORS = 100;
const MAX_ENDS = 20;
/** Of attributes, operations and roles, each counted for every class that has or inherits it. */
const MAX_MEMBERS = 500_000;

const visibilityOf = ({ visibility }: { visibility?: Name }): Visibility =>
  (visibility?.text ?? 'public') as Visibility;

export function declare(model: Model, attempt: Attempt): void {
  const scope = new Scope({ model, refer: (at, referent) => model.references.set(at, referent) });
  const { declarations } = model.tree;
  for (const node of declarations) {
    if (node.kind === 'enum') attempt(() => declareEnumeration(model, node.name, node.literals));
    if (node.kind === 'class') attempt(() => declareClass(model, node));
  }
  for (const type of model.classes.values())
    for (const parent of type.node.parents) attempt(() => inherit(type, parent, scope));
  for (const type of model.classes.values()) attempt(() => traceLineage(type));
  let fits = false;
  attempt(() => (fits = withinLimits(model)));
  if (!fits) return;
  // Ancestors first.
  const classes = [...model.classes.values()].sort((one, other) => one.lineage.size - other.lineage.size);
  for (const type of classes) declareMembers(type, scope, attempt);
  for (const node of declarations)
    if (node.kind === 'association' || (node.kind === 'class' && node.ends))
      attempt(() => declareAssociation(node, scope));
  for (const type of classes) attempt(() => inheritRoles(type));
  for (const { ends } of model.associations.values()) for (const end of ends) attempt(() => refine(end));
}

function withinLimits({ classes, tree }: Model): true {
  const heirs = (name: Name): number => classes.get(name.text)?.family.length ?? 0;
  let [members, associations] = [0, 0];
  for (const node of tree.declarations) {
    if (node.kind !== 'class' && node.kind !== 'association') continue;
    const ends = node.ends ?? [];
    if (ends.length > MAX_ENDS) throw new TextError(`an association has at most ${MAX_ENDS} ends`, node.name);
    if (ends.length > 0 && ++associations > MAX_ASSOCIATIONS)
      throw new TextError(`a model has at most ${MAX_ASSOCIATIONS} associations`, node.name);
    if (node.kind === 'class')
      members += (node.attributes.length + node.operations.length) * heirs(node.name);
    members += ends.reduce((sum, { type }) => sum + (ends.length - 1) * heirs(type), 0);
    if (members > MAX_MEMBERS)
      throw new TextError(
        `a model has at most ${MAX_MEMBERS} members, with those that are inherited`,
        node.name,
      );
  }
  return true;
}

function claim(model: Model, name: Name): void {
  // Models of UML itself have a class of this name.
  const isBasic = BASIC_TYPES.has(name.text) && name.text !== NATURAL.name;
  if (model.classes.has(name.text) || model.enumerations.has(name.text) || isBasic)
    throw new TextError(`there is already a type "${name.text}"`, name);
}

function refuseRepeats(names: Name[], what: string): void {
  const seen = new Set<string>();
  const repeated = names.find(({ text }) => seen.size === seen.add(text).size);
  if (repeated) throw new TextError(`there is already a ${what} "${repeated.text}" here`, repeated);
}

function declareEnumeration(model: Model, name: Name, literals: Name[]): void {
  claim(model, name);
  refuseRepeats(literals, 'literal');
  const type: Enumeration = { kind: 'enum', name: name.text, literals: new Map() };
  for (const { text } of literals) type.literals.set(text, new Literal(type, text));
  model.enumerations.set(name.text, type);
}

function declareClass(model: Model, node: ClassNode): void {
  claim(model, node.name);
  if (model.classes.size >= MAX_CLASSES)
    throw new TextError(`a model has at most ${MAX_CLASSES} classes`, node.name);
  const type: Classifier = {
    kind: 'class',
    name: node.name.text,
    node,
    visibility: visibilityOf(node),
    parents: [],
    lineage: new Set(),
    family: [],
    attributes: new Map(),
    operations: new Map(),
    roles: new Map(),
    machines: [],
  };
  type.lineage.add(type);
  type.family.push(type);
  model.classes.set(type.name, type);
}

function inherit(type: Classifier, name: Name, scope: Scope): void {
  const parent = scope.classNamed(name);
  if (parent.node.isData !== type.node.isData)
    throw new TextError('a class and a data type cannot inherit from each other', name);
  type.parents.push(parent);
}

function traceLineage(type: Classifier): void {
  const ancestors = new Set(type.parents);
  for (const ancestor of ancestors) {
    if (ancestors.size > MAX_ANCESTORS)
      throw new TextError(`a class has at most ${MAX_ANCESTORS} ancestors`, type.node.name);
    for (const parent of ancestor.parents) ancestors.add(parent);
  }
  if (ancestors.has(type))
    throw new TextError(`${type.name} inherits from itself`, type.node.parents[0] as Name);
  for (const ancestor of ancestors) {
    type.lineage.add(ancestor);
    ancestor.family.push(type);
  }
}

function declareMembers(type: Classifier, scope: Scope, attempt: Attempt): void {
  const { node } = type;
  for (const parent of type.parents) {
    for (const [name, attribute] of parent.attributes) {
      const rival = type.attributes.get(name) ?? attribute;
      type.attributes.set(name, rival);
      attempt(() => {
        if (rival !== attribute && !node.isData)
          throw new TextError(
            `${type.name} inherits "${name}" from both ${rival.owner.name} and ${attribute.owner.name}`,
            node.name,
          );
      });
    }
    for (const [name, operation] of parent.operations)
      if (operation.owner.lineage.has(type.operations.get(name)?.owner ?? operation.owner))
        type.operations.set(name, operation);
  }
  // A data type holds what its constructor is given.
  const given = node.isData
    ? (node.operations.find(({ name }) => name.text === type.name)?.parameters ?? [])
    : [];
  const isNew = ({ name }: Typed): boolean =>
    !type.attributes.has(name.text) && !node.attributes.some((own) => own.name.text === name.text);
  for (const attribute of [...given.filter(isNew), ...node.attributes])
    attempt(() => declareAttribute(type, attribute, scope));
  for (const operation of node.operations) attempt(() => declareOperation(type, operation, scope));
}

function declareAttribute(owner: Classifier, node: AttributeNode, scope: Scope): void {
  const name = node.name.text;
  const rival = owner.attributes.get(name);
  if (rival) throw new TextError(`${rival.owner.name} already has an attribute "${name}"`, node.name);
  owner.attributes.set(name, {
    kind: 'attribute',
    name,
    owner,
    node,
    type: scope.typeOf(node.type),
    visibility: visibilityOf(node),
  });
}

export function parametersOf(nodes: Typed[], scope: Scope): Parameter[] {
  refuseRepeats(
    nodes.map(({ name }) => name),
    'parameter',
  );
  return nodes.map(({ name, type }) => ({ kind: 'parameter', name: name.text, type: scope.typeOf(type) }));
}

function declareOperation(owner: Classifier, node: OperationNode, scope: Scope): void {
  const name = node.name.text;
  const isConstructor = owner.node.isData && name === owner.name;
  const operation: Operation = {
    kind: 'operation',
    name,
    owner,
    node,
    visibility: visibilityOf(node),
    parameters: parametersOf(node.parameters, scope),
    result: isConstructor ? owner : node.result && scope.typeOf(node.result),
    contracts: [],
    pre: [],
    post: [],
  };
  const earlier = owner.operations.get(name);
  if (earlier?.owner === owner)
    throw new TextError(`${owner.name} already has an operation "${name}"`, node.name);
  if (node.body?.query) operation.result ??= earlier?.result;
  if (earlier && !canReplace(operation, earlier))
    throw new TextError(
      `"${name}" must keep the parameters and the result that it has in ${earlier.owner.name}`,
      node.name,
    );
  owner.operations.set(name, operation);
}

function canReplace({ parameters, result }: Operation, earlier: Operation): boolean {
  return (
    parameters.length === earlier.parameters.length &&
    parameters.every(({ type }, at) => conforms((earlier.parameters[at] as Parameter).type, type)) &&
    (result && earlier.result ? conforms(result, earlier.result) : result === earlier.result)
  );
}

function declareAssociation(node: AssociationNode | ClassNode, scope: Scope): void {
  const { associations, classes } = scope.model;
  const name = node.name.text;
  if (associations.has(name)) throw new TextError(`there is already an association "${name}"`, node.name);
  const keyword = node.kind === 'class' ? node.whole : node.keyword.text;
  const whole = keyword === 'aggregation' || keyword === 'composition' ? keyword : undefined;
  const linkClass = node.kind === 'class' ? classes.get(name) : undefined;
  const association: Association = { kind: 'association', name, node, whole, ends: [], linkClass };
  association.ends = (node.ends ?? []).map((end, index) => endOf(association, end, index, scope));
  const { ends } = association;
  if (whole && ends.length > 2)
    throw new TextError(
      `only an association with two ends can be ${whole === 'aggregation' ? 'an' : 'a'} ${whole}`,
      node.name,
    );
  refuseRepeats(
    ends.map(({ node: end, role }) => ({ ...(end.role ?? end.type), text: role })),
    'role',
  );
  for (const from of ends) {
    for (const to of ends)
      if (to !== from) addRole(from.type, to.role, { kind: 'role', association, from, to }, to.node);
    if (!linkClass) continue;
    addRole(from.type, defaultRole(name), { kind: 'role', association, from }, from.node);
    addRole(linkClass, from.role, { kind: 'role', association, to: from }, from.node);
  }
  if (linkClass) linkClass.association = association;
  associations.set(name, association);
}

function endOf(association: Association, node: EndNode, index: number, scope: Scope): End {
  const { ranges } = node.multiplicity;
  if (ranges.some(([low, high]) => low > high || low === Infinity))
    throw new TextError('a multiplicity goes from a lower number to a higher, as in 1..*', node.multiplicity);
  const type = scope.classNamed(node.type);
  if (type.node.isData) throw new TextError(`${type.name} is a data type, and cannot be linked`, node.type);
  return {
    association,
    index,
    node,
    type,
    role: node.role?.text ?? defaultRole(type.name),
    most: ranges.reduce((most, [, high]) => Math.max(most, high), 0),
    qualifiers: parametersOf(node.qualifiers, scope),
    subsets: [],
    subsetBy: [],
    redefines: [],
    redefinedBy: [],
  };
}

function addRole(type: Classifier, name: string, role: Role, at: EndNode): void {
  const others = type.roles.get(name) ?? [];
  const rival = others.find(({ association }) => association !== role.association);
  if (rival && role.to)
    throw new TextError(
      `${type.name} already reaches a "${name}" through ${rival.association.name}; give this end another role`,
      at.role ?? at.type,
    );
  if (!rival) type.roles.set(name, [...others, role]);
}

function inheritRoles(type: Classifier): void {
  for (const parent of type.parents) {
    type.association ??= parent.association;
    for (const [name, roles] of parent.roles) if (!type.roles.has(name)) type.roles.set(name, roles);
  }
}

/** Finds the ends that an end subsets or redefines. */
function refine(end: End): void {
  const near = opposite(end).type;
  const find = (name: Name): End => {
    const roles = [...near.lineage].flatMap(({ roles }) => roles.get(name.text) ?? []);
    const found = roles.find(({ association, to }) => to && association !== end.association)?.to;
    if (!found)
      throw new TextError(
        `${near.name} has no other role "${name.text}"${suggestion(name.text, near.roles.keys())}`,
        name,
      );
    if (!end.type.lineage.has(found.type))
      throw new TextError(
        `${end.type.name} is not a kind of ${found.type.name}, which "${name.text}" holds`,
        name,
      );
    return found;
  };
  end.subsets = end.node.subsets.map(find);
  end.redefines = end.node.redefines.map(find);
  for (const wider of end.subsets) wider.subsetBy.push(end);
  // To redefine one end is to redefine the association, and so its other end too.
  for (const wider of end.redefines) {
    wider.redefinedBy.push(end);
    opposite(wider).redefinedBy.push(opposite(end));
  }
}
