// Runs operations between their pre- and postconditions.
import { Refusal, RunError, type Violation } from '../faults';
import type { Constraint, Machine, Operation } from '../model/elements';
import { OverBudget, spend } from '../ocl/budget';
import { evaluateConstraint, frameOn, type Frame } from '../ocl/frame';
import { Instance, Tuple, type Value } from '../ocl/values';
import { Past } from './past';
import type { View, SystemState } from './system-state';

const MAX_CALL_DEPTH = 500;
const CALL_COST = 5;

/** An operation whose preconditions held. */
export interface Entry {
  operation: Operation;
  self: Instance | Tuple | null;
  args: Value[];
  /** The length of the journal when it began. */
  mark: number;
  /** For each state machine that knows the operation, the transitions that it may take. */
  moves: [Machine, Machine['transitions']][];
}

export function nested<Result>(system: SystemState, work: () => Result): Result {
  if (system.depth >= MAX_CALL_DEPTH)
    throw new OverBudget(`its calls are nested more than ${MAX_CALL_DEPTH} deep`);
  spend(CALL_COST);
  system.depth += 1;
  try {
    return work();
  } finally {
    system.depth -= 1;
  }
}

/** An operation with no body does nothing, and is still held to its conditions. */
export function call(
  system: SystemState,
  operation: Operation,
  self: Instance | Tuple,
  args: Value[],
  view: View = system,
): Value {
  return nested(system, () => {
    const entry = enter(system, operation, self, args, view);
    const frame = frameOn(system, [self, ...args], view);
    operation.body?.(frame);
    const { query } = operation;
    const result = query
      ? evaluateConstraint(query, frame)
      : operation.result
        ? (frame.slots[args.length + 1] ?? null)
        : null;
    exit(system, entry, result, view);
    return result;
  });
}

/** Makes a value of a data type, which has to meet the type's invariants. */
export function construct(system: SystemState, constructor: Operation, args: Value[]): Tuple {
  const { owner, parameters } = constructor;
  const value = new Tuple(new Map(parameters.map(({ name }, at) => [name, args[at] ?? null])), owner);
  system.probe?.reach(owner);
  return nested(system, () => {
    exit(system, enter(system, constructor, value, args), value);
    const invariants = system.model.invariants.filter((invariant) => owner.lineage.has(invariant.owner));
    demandAll(invariants, frameOn(system, [value]), value);
    return value;
  });
}

export function enter(
  system: SystemState,
  operation: Operation,
  self: Instance | Tuple,
  args: Value[],
  view: View = system,
): Entry {
  system.probe?.reach(operation);
  const frame = frameOn(system, [self, ...args], view);
  demandAll(operation.pre, frame, self);
  const moves: Entry['moves'] = [];
  for (const machine of self instanceof Instance && !operation.query ? self.type.machines : []) {
    const known = machine.transitions.filter((transition) => transition.operation === operation.name);
    if (known.length === 0) continue;
    const state = system.get(self as Instance, machine);
    const open = known.filter(({ from, guard }) => from === state && (guard?.(frame) ?? true) === true);
    if (open.length === 0)
      throw stuck(machine, self, `no transition from ${String(state)} takes ${operation.name}`);
    moves.push([machine, open]);
  }
  return { operation, self, args, mark: system.journal.length, moves };
}

export function exit(
  system: SystemState,
  { operation, self, args, mark, moves }: Entry,
  result: Value,
  view: View = system,
): void {
  if (operation.post.length === 0 && moves.length === 0) return;
  const frame = {
    ...frameOn(system, [self, ...args, result], view),
    past: view === system ? new Past(system, mark) : view,
  };
  for (const [machine, open] of moves) {
    const taken = open.find(({ outcome }) => !outcome || outcome(frame) === true);
    if (!taken) throw stuck(machine, self, `no transition allows what ${operation.name} did`);
    system.set(self as Instance, machine, taken.to);
  }
  demandAll(operation.post, frame, self);
}

const nameOf = (self: Value): Pick<Violation, 'object'> =>
  self instanceof Instance ? { object: self.name } : {};

const stuck = ({ name }: Machine, self: Value, detail: string): Refusal =>
  new Refusal([{ constraint: name, kind: 'transition', ...nameOf(self), detail }]);

function demandAll(conditions: Constraint[], frame: Frame, self: Value): void {
  const { system } = frame;
  if (conditions.length === 0 || system.isInContract) return;
  const violations: Violation[] = [];
  system.isInContract = true;
  try {
    for (const condition of conditions) {
      const failure = failureOf(() => evaluateConstraint(condition, frame));
      const kind = condition.kind as Violation['kind'];
      if (failure) violations.push({ constraint: condition.name, kind, ...nameOf(self), ...failure });
    }
  } finally {
    system.isInContract = false;
  }
  if (violations.length > 0) throw new Refusal(violations);
}

/** Nothing, if the condition is true. One that is undefined, or cannot be worked out, is broken. */
export function failureOf(evaluate: () => Value): Pick<Violation, 'detail'> | undefined {
  try {
    const value = evaluate();
    return value === true ? undefined : value === null ? { detail: 'it is undefined' } : {};
  } catch (error) {
    if (error instanceof RunError || error instanceof Refusal) return { detail: error.message };
    throw error;
  }
}
