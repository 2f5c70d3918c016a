// What grammar.peggy gives.
import type { Span } from '../../../base/text/splice';

export interface Name extends Span {
  text: string;
  /** The `Parts` of `Parts#Bolt`. */
  model?: string;
}

export type CollectionKind = 'Set' | 'Bag' | 'Sequence' | 'OrderedSet' | 'Collection';

export type TypeNode = Span &
  (
    | { kind: 'named'; text: string }
    | { kind: 'collection'; of: CollectionKind; element: TypeNode }
    | { kind: 'tuple'; parts: Typed[] }
  );

export interface Typed extends Span {
  name: Name;
  type: TypeNode;
}

export interface Binding {
  name: Name;
  type?: TypeNode;
  value: Expression;
}

/** A variable, an attribute, a role, a call or an iteration: only the types can tell. */
export interface Property extends Span {
  kind: 'property';
  source?: Expression;
  arrow?: boolean;
  name: Name;
  /** Qualifier values, or the role that a navigation starts from. */
  brackets: Expression[][];
  atPre?: boolean;
  args?: Expression[];
  /** The argument of `oclIsKindOf` and its like. */
  type?: TypeNode;
  variables?: { name: Name; type?: TypeNode }[];
  accumulator?: Binding;
}

export interface Binary extends Span {
  kind: 'binary';
  operator: Name;
  left: Expression;
  right: Expression;
}

export interface Participant {
  object: Expression;
  qualifiers: Expression[];
}

export type Expression =
  | Property
  | Binary
  | (Span &
      (
        | {
            kind: 'literal';
            type: 'Integer' | 'Real' | 'String' | 'Boolean' | 'UnlimitedNatural';
            value: number | string | boolean;
          }
        | { kind: 'null'; type?: TypeNode }
        | { kind: 'empty'; type: TypeNode }
        | { kind: 'enum'; owner?: Name; literal: Name }
        | { kind: 'object'; name: Name }
        | { kind: 'collection'; of: CollectionKind; items: { from: Expression; to?: Expression }[] }
        | { kind: 'tuple'; parts: Binding[] }
        | { kind: 'group'; inner: Expression }
        | { kind: 'if'; test: Expression; then: Expression; otherwise: Expression }
        | { kind: 'let'; bindings: Binding[]; body: Expression }
        | { kind: 'unary'; operator: string; operand: Expression }
        | { kind: 'new'; type: Name; name?: Expression; between?: Participant[] }
      ));

export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;

export interface Block extends Span {
  kind: 'block';
  variables: Typed[];
  statements: Statement[];
}

export type Statement =
  | Block
  | (Span &
      (
        | { kind: 'if'; test: Expression; then: Block; otherwise?: Block }
        | { kind: 'for'; variable: Name; over: Expression; body: Block }
        | { kind: 'while'; test: Expression; body: Block }
        | { kind: 'destroy'; objects: Expression[] }
        | { kind: 'insert' | 'delete'; between: Participant[]; association: Name }
        | { kind: 'assign'; target: Expression; type?: TypeNode; value: Expression }
        | { kind: 'evaluate'; value: Expression }
        | { kind: 'create'; names: Name[]; type: Name; between?: Participant[]; asVariables?: boolean }
      ));

/** Only a script can enter an operation and play its part. */
export type ShellStatement =
  Statement | (Span & ({ kind: 'enter'; call: Expression } | { kind: 'exit'; result?: Expression }));

export interface ConstraintNode extends Span {
  kind: 'inv' | 'pre' | 'post';
  name?: Name;
  body: Expression;
  isExistential?: boolean;
}

export interface AttributeNode extends Typed {
  visibility?: Name;
  derivation?: Expression;
  initial?: Expression;
}

export interface Signature extends Span {
  name: Name;
  parameters: Typed[];
  /** The parameters with their brackets. */
  list: Span;
  result?: TypeNode;
  conditions: ConstraintNode[];
}

export interface OperationNode extends Signature {
  visibility?: Name;
  body?: Span & { query?: Expression; block?: Block };
}

export interface EndNode extends Span {
  type: Name;
  multiplicity: Span & { ranges: [low: number, high: number][] };
  role?: Name;
  isOrdered?: boolean;
  isUnion?: boolean;
  subsets: Name[];
  redefines: Name[];
  qualifiers: Typed[];
  derivation?: Expression;
}

export interface MachineNode extends Span {
  name: Name;
  states: { name: Name; role?: string; invariant?: Expression }[];
  transitions: (Span & { from: Name; to: Name; trigger?: Name; guard?: Expression; outcome?: Expression })[];
}

export interface ClassNode extends Span {
  kind: 'class';
  name: Name;
  visibility?: Name;
  isAbstract: boolean;
  isData: boolean;
  parents: Name[];
  /** Of an association class. */
  ends?: EndNode[];
  whole?: 'aggregation' | 'composition';
  attributes: AttributeNode[];
  operations: OperationNode[];
  invariants: ConstraintNode[];
  machines: MachineNode[];
}

export interface AssociationNode extends Span {
  kind: 'association';
  keyword: Name;
  name: Name;
  ends: EndNode[];
}

export interface ContractNode extends Signature {
  kind: 'contract';
  owner: Name;
}

export type Declaration =
  | ClassNode
  | AssociationNode
  | ContractNode
  | (Span &
      (
        | { kind: 'enum'; name: Name; literals: Name[] }
        | { kind: 'context'; owner: Name; variables: Name[]; invariants: ConstraintNode[] }
        | { kind: 'constraints' }
      ));

export interface ImportNode extends Span {
  /** Absent for `*`. */
  names?: Name[];
  file: string;
}

export interface ModelNode {
  name: Name;
  imports: ImportNode[];
  declarations: Declaration[];
}
