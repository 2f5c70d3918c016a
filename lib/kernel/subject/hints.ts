import type { Json } from '../../base/input/json';

/** What a subject's text says about its inputs. Any of it may be wrong: it steers generators and searches, and proves nothing. */
export interface InputHints {
  inputs: InputHint[];
  conditions: Condition[];
  /** Every literal that it compares with or looks for, including those that no condition ties to a field. */
  constants: Json[];
  /** The lengths of its timers and time windows, in milliseconds. */
  durations: number[];
  /** The sizes of its batches and length windows, and the limits of its counters. */
  counts: number[];
  /** The fields that it takes only as whole numbers, by the last names of their paths. */
  wholes?: string[][];
}

/** One way in. */
export interface InputHint {
  /** As a scenario line has it. Absent for a message to a flow's broker, whose `example` has the topic. */
  channel?: string;
  /** The `data` of a line that it would take, with each field that it is known to read. */
  example: Json;
}

/** Comparisons that one event has to meet together to take one branch. An `or` gives a condition for each side. */
export interface Condition {
  /** The index in `inputs`, if it is known which the event comes by. */
  input?: number;
  terms: Comparison[];
}

export interface Comparison {
  /** Within `data`. Where the way from the input is unknown, only its last names. */
  path: string[];
  operator: '=' | '!=' | '<' | '<=' | '>' | '>=' | 'contains' | 'starts' | 'ends';
  value: Json;
}

type Operator = Comparison['operator'];

/** With its operands swapped. */
export const MIRRORED: Partial<Record<Operator, Operator>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
/** True where it is false. */
export const OPPOSITE: Partial<Record<Operator, Operator>> = {
  '=': '!=',
  '!=': '=',
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
};
