// The ways in which a model, a script or a message goes wrong.
import type { Source } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { placeAt } from './imported-text';

/** What a failing test says of the model, in CoSTest's terms. */
export const FAULT_TYPES = [
  'Extraneous Derived Attribute',
  'Extraneous Constraint',
  'Missing Class',
  'Missing Constraint',
  'Missing Operation',
  'Missing Association',
  'Incorrect Operation',
  'Incorrect Parameter',
  'Missing Attribute',
  'Incorrect Attribute',
  'Incorrect Constraint',
  'Incorrect Association',
  'Incorrect Generalization',
] as const;

export type FaultType = (typeof FAULT_TYPES)[number];

/** Text that does not parse, or does not fit the model. */
export class TextError extends Error {
  readonly offset: number;

  constructor(
    reason: string,
    { start }: { start: number },
    readonly type?: FaultType,
  ) {
    super(reason);
    this.offset = start;
  }

  in(source: Source): InputError {
    return new InputError(this.message, placeAt(source, this.offset));
  }
}

/** A value of one type where another is needed. */
export class TypeMismatch extends TextError {}

/** Something that cannot be done in the present state, such as linking two objects twice. */
export class RunError extends Error {
  constructor(
    reason: string,
    readonly type: FaultType = 'Incorrect Operation',
  ) {
    super(reason);
  }
}

export interface Violation {
  /** Such as `Bin::fits`, `Bin::empty::isFull` or, for a multiplicity, `Holds::bins`. */
  constraint: string;
  kind: 'invariant' | 'precondition' | 'postcondition' | 'multiplicity' | 'structure' | 'transition';
  /** The object that breaks it, where one can be named. */
  object?: string;
  detail?: string;
}

export const identityOf = ({ constraint, object }: Violation): string => `${constraint} ${object}`;

/** The constraints that they break, each once. */
export const constraintsOf = (violations: Violation[]): string[] => [
  ...new Set(violations.map(({ constraint }) => constraint)),
];

export function describeViolation({ constraint, kind, object, detail }: Violation): string {
  const what =
    kind === 'structure' ? 'the association' : kind === 'transition' ? 'the state machine' : `the ${kind}`;
  return `${what} ${constraint} is broken${object === undefined ? '' : ` by ${object}`}${detail ? `: ${detail}` : ''}`;
}

/** A call that its contract forbids. */
export class Refusal extends Error {
  constructor(readonly violations: Violation[]) {
    super(violations.map(describeViolation).join('; '));
  }
}
