// What compiled OCL and SOIL run on.
import type { Attribute, Constraint, Referent, Site, Parameter } from '../model/elements';
import type { View, SystemState } from '../state/system-state';
import type { Instance, Value } from './values';

export interface Frame {
  /** The variables, in the places that their scope gave them. */
  slots: Value[];
  system: SystemState;
  /** The state that is read: the system state, or its past within a call marked `@pre`. */
  view: View;
  /** In a postcondition: the state in which the operation began. */
  past?: View;
}

export type Evaluate = (frame: Frame) => Value;
export type Execute = (frame: Frame) => void;

/** Observes a run, for coverage and for deriving test cases. */
export interface Probe {
  reach(element: Exclude<Referent, Parameter> | Constraint): void;
  /** A script names it, whether or not that part of the script runs. */
  mention?(element: Exclude<Referent, Parameter>): void;
  /** Returns the value to go on with. */
  see(site: Site, value: Value, left?: Value, right?: Value): Value;
  /** Runs a constraint. */
  within?(constraint: Constraint, frame: Frame): Value;
  /** An invariant was checked in pieces, and on too many objects to be run whole as well. */
  overlook?(constraint: Constraint): void;
  read?(object: Instance, attribute: Attribute): void;
  /** Asks for the right operand of `and`, `or` and `implies` even where it cannot matter, and for no shortcuts. */
  readonly isThorough?: boolean;
}

export const frameOn = (system: SystemState, slots: Value[] = [], view: View = system): Frame => ({
  slots,
  system,
  view,
});

export function evaluateConstraint(constraint: Constraint, frame: Frame): Value {
  const { probe } = frame.system;
  probe?.reach(constraint);
  return probe?.within ? probe.within(constraint, frame) : constraint.evaluate(frame);
}
