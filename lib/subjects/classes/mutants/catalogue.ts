// The operators of the paper's Tables 3 and 4, each with the types of fault that a test may report for it.
import type { FaultType } from '../faults';

/** The first is the type that the operator injects. The others are what the same fault looks like from another side. */
type Types = [FaultType, ...FaultType[]];

const CONSTRAINT: Types = ['Incorrect Constraint', 'Extraneous Constraint'];

export const FIRST_ORDER = {
  UPA2: ['Incorrect Parameter'],
  WCO1: CONSTRAINT,
  WCO3: CONSTRAINT,
  WCO4: CONSTRAINT,
  WCO5: CONSTRAINT,
  WCO6: CONSTRAINT,
  WCO7: CONSTRAINT,
  WCO8: CONSTRAINT,
  WCO9: CONSTRAINT,
  WAS1: ['Incorrect Association'],
  WAS2: ['Incorrect Association'],
  WAS3: ['Incorrect Association'],
  WCL1: ['Missing Class'],
  WOP2: ['Missing Operation'],
  WPA: ['Incorrect Parameter'],
  MCO: ['Missing Constraint'],
  MAS: ['Missing Association'],
  MPA: ['Incorrect Parameter'],
} satisfies Record<string, Types>;

export const HIGHER_ORDER = {
  WCO2: ['Incorrect Attribute'],
  WGE: ['Incorrect Generalization'],
  WAT1: ['Extraneous Derived Attribute'],
  WAT2: ['Missing Constraint', 'Incorrect Constraint'],
  WAT3: ['Incorrect Attribute'],
  MGE: ['Incorrect Generalization'],
  MCL: ['Missing Class'],
  MAT: ['Missing Attribute'],
  MOP: ['Missing Operation'],
} satisfies Record<string, Types>;

/** Not in the paper, and so in neither of its orders. */
export const OF_BODIES = {
  MST: ['Incorrect Operation'],
  WST: ['Incorrect Operation'],
} satisfies Record<string, Types>;

export type OperatorCode = keyof typeof FIRST_ORDER | keyof typeof HIGHER_ORDER | keyof typeof OF_BODIES;

export const OPERATORS: Record<OperatorCode, Types> = { ...FIRST_ORDER, ...HIGHER_ORDER, ...OF_BODIES };

export const isFirstOrder = (operator: string): boolean => Object.hasOwn(FIRST_ORDER, operator);
export const isHigherOrder = (operator: string): boolean => Object.hasOwn(HIGHER_ORDER, operator);
