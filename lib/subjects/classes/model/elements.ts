// A class model, checked and ready to run.
import { placeAt } from '../imported-text';
import { placed } from '../../../base/input/input-error';
import type { Source } from '../../../base/input/files';
import type { Evaluate, Execute } from '../ocl/frame';
import type { Literal } from '../ocl/values';
import type { Span } from '../../../base/text/splice';
import type {
  AssociationNode,
  AttributeNode,
  ClassNode,
  ConstraintNode,
  ContractNode,
  EndNode,
  Expression,
  ModelNode,
  OperationNode,
} from '../syntax/tree';
import type { Type } from './types';

export type Visibility = 'public' | 'protected' | 'private';

export interface Enumeration {
  kind: 'enum';
  name: string;
  literals: Map<string, Literal>;
}

/** A class, an association class or a data type. */
export interface Classifier {
  kind: 'class';
  name: string;
  node: ClassNode;
  visibility: Visibility;
  parents: Classifier[];
  /** Itself, then its ancestors. */
  lineage: Set<Classifier>;
  /** Itself, then its descendants. */
  family: Classifier[];
  /** These three maps have what is inherited too. */
  attributes: Map<string, Attribute>;
  operations: Map<string, Operation>;
  roles: Map<string, Role[]>;
  machines: Machine[];
  association?: Association;
}

export interface Attribute {
  kind: 'attribute';
  name: string;
  owner: Classifier;
  type: Type;
  visibility: Visibility;
  node: AttributeNode;
  derivation?: Constraint;
  initial?: Evaluate;
}

export interface Parameter {
  kind: 'parameter';
  name: string;
  type: Type;
}

/** Its code finds `self` in slot 0, then the arguments, then `result`. */
export interface Operation {
  kind: 'operation';
  name: string;
  owner: Classifier;
  visibility: Visibility;
  parameters: Parameter[];
  result?: Type;
  node: OperationNode;
  /** The `context` declarations that repeat its signature. */
  contracts: ContractNode[];
  query?: Constraint;
  body?: Execute;
  pre: Constraint[];
  post: Constraint[];
}

export interface Association {
  kind: 'association';
  name: string;
  node: AssociationNode | ClassNode;
  /** In an aggregation or a composition, the first end is the whole. */
  whole?: 'aggregation' | 'composition';
  ends: End[];
  linkClass?: Classifier;
}

export interface End {
  association: Association;
  index: number;
  role: string;
  type: Classifier;
  node: EndNode;
  /** The highest count that its multiplicity allows. */
  most: number;
  /** They are given with an object at this end, and choose among those at the other. */
  qualifiers: Parameter[];
  derivation?: Constraint;
  subsets: End[];
  subsetBy: End[];
  redefines: End[];
  redefinedBy: End[];
}

/** A way from an object at one end to those at another. With no `from` it starts at a link object; with no `to` it leads to them. */
export interface Role {
  kind: 'role';
  association: Association;
  from?: End;
  to?: End;
}

/** An OCL expression that the model holds to: the paper's word covers derivations and query bodies too. */
export interface Constraint {
  kind: 'invariant' | 'precondition' | 'postcondition' | 'derivation' | 'body';
  name: string;
  owner: Classifier;
  expression: Expression;
  /** The whole clause, of those that are written as one. */
  clause?: ConstraintNode;
  evaluate: Evaluate;
  /** Compiles another expression in its place. The conditions of state machines have none. */
  variant?(expression: Expression): Evaluate;
}

export interface Invariant extends Constraint {
  /** How many objects it ranges over at once. They are in the first slots. */
  arity: number;
  /** The same rule in pieces that are cheaper to keep checked, where it has such a form. */
  pieces?: Piece[];
}

export type Piece =
  /** Holds for each object, in slot 0. */
  | { kind: 'each'; evaluate: Evaluate }
  /** Does not depend on the object. */
  | { kind: 'once'; evaluate: Evaluate }
  /** No two objects give the same value. */
  | { kind: 'unique'; evaluate: Evaluate }
  /** Holds for each object, in slot 0, with each that it is linked to, in slot 1. */
  | { kind: 'linked'; evaluate: Evaluate; from: End; to: End };

/** A protocol state machine. It is also the key under which an object keeps its state. */
export interface Machine {
  name: string;
  first: string;
  states: Set<string>;
  transitions: { from: string; to: string; operation: string; guard?: Evaluate; outcome?: Evaluate }[];
}

/** A place in a constraint whose value a probe can see. */
export interface Site {
  kind: 'comparison' | 'condition' | 'connective' | 'arithmetic';
  constraint: Constraint;
  node: Expression;
}

export type Referent = Classifier | Attribute | Operation | Association | Role | Parameter;

export interface Model {
  name: string;
  source: Source;
  tree: ModelNode;
  enumerations: Map<string, Enumeration>;
  classes: Map<string, Classifier>;
  associations: Map<string, Association>;
  invariants: Invariant[];
  /** All of them, the invariants too. */
  constraints: Constraint[];
  sites: Map<Expression, Site>;
  types: Map<Expression, Type>;
  /** What each name in the model's own code stands for. */
  references: Map<Span, Referent>;
}

export const qualifiedName = ({ owner, name }: Attribute | Operation): string => `${owner.name}::${name}`;

export const defaultRole = (type: string): string => type.charAt(0).toLowerCase() + type.slice(1);

export const endName = ({ association, role }: End): string => `${association.name}::${role}`;

export const opposite = ({ association, index }: End): End => association.ends[index === 0 ? 1 : 0] as End;

export const allows = ({ node }: End, count: number): boolean =>
  node.multiplicity.ranges.some(([low, high]) => count >= low && count <= high);

export function multiplicityText({ node }: End): string {
  return node.multiplicity.ranges
    .map(([low, high]) =>
      low === high ? `${low}` : high < Infinity ? `${low}..${high}` : low ? `${low}..*` : '*',
    )
    .join(',');
}

/** Its links are worked out, so none can be inserted. */
export const isComputed = ({ ends }: Association): boolean =>
  ends.some(({ node }) => node.derivation !== undefined || node.isUnion);

/** Whether some object can be of both classes. */
export const overlap = (one: Classifier, other: Classifier): boolean =>
  one.family.some((member) => member.lineage.has(other));

export const ownAttributes = (owner: Classifier): Attribute[] =>
  [...owner.attributes.values()].filter((attribute) => attribute.owner === owner);

export const ownOperations = (owner: Classifier): Operation[] =>
  [...owner.operations.values()].filter((operation) => operation.owner === owner);

/** What a run's coverage knows an element by. */
export function pointOf(element: Exclude<Referent, Parameter> | Constraint): string {
  if (element.kind === 'role') return pointOf(element.association);
  const isMember = element.kind === 'attribute' || element.kind === 'operation';
  return `${element.kind} ${isMember ? qualifiedName(element) : element.name}`;
}

/** A script that names an element depends on it, even where it does not run. */
export const mentionOf = (element: Parameters<typeof pointOf>[0]): string => `named ${pointOf(element)}`;

export const placeIn = ({ source }: Model, name: string, { start }: Span): string =>
  placed(name, { ...placeAt(source, start), column: undefined });

export const isOpen = ({ visibility, node }: Classifier): boolean => visibility === 'public' && !node.isData;

export const storedIn = (type: Classifier): Attribute[] =>
  [...type.attributes.values()].filter(
    ({ derivation, visibility }) => !derivation && visibility === 'public',
  );
