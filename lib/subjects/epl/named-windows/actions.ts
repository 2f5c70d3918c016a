// What `update`, `delete` and `insert` do for one match. A frame is the window's event, the trigger, and `initial`.
import { CompileError } from '../errors';
import { compileCondition, compileExpression, converter, plainProperty } from '../expressions';
import type { Frame, Scope, Slot } from '../expressions/scope';
import { setProperty } from '../values/records';
import type { Compiler } from '../runtime/contracts';
import { compileInsert } from '../select/insert';
import type { Name } from '../syntax/expression-tree';
import type { Assignment, MergeAction, Reaction } from '../syntax/statement-tree';
import type { EplEvent } from '../types';

export interface Parties {
  window: Name;
  member: Slot;
  trigger: Slot;
}

export interface Change {
  inserted: EplEvent[];
  removed: EplEvent[];
}

type Act = (frame: Frame, change: Change) => void;
type Clause = (Reaction & { kind: 'merge' })['clauses'][number];

/** Each assignment sees those before it. */
function compileUpdate(assignments: Assignment[], member: Slot, scope: Scope): Act {
  const steps = assignments.map(({ target, value }) => {
    const plain = plainProperty(target, scope);
    if (plain?.slot !== member.slot)
      throw new CompileError('only a property of the window can be set here', target);
    const { type, evaluate } = compileExpression(value, scope);
    return { property: plain.property, evaluate, convert: converter(type, plain.type, value) };
  });
  return (frame, change) => {
    const before = frame[2] as EplEvent;
    const after = { ...before };
    frame[member.slot] = after;
    for (const { property, evaluate, convert } of steps)
      setProperty(after, property, convert(evaluate(frame)));
    change.inserted.push(after);
    change.removed.push(before);
  };
}

function compileAction(
  action: MergeAction,
  matched: boolean,
  parties: Parties,
  scope: Scope,
  compiler: Compiler,
): Act {
  if (action.kind !== 'insert' && !matched)
    throw new CompileError(`there is no event to ${action.kind} here`, action);
  if (action.kind === 'delete') return (frame, change) => change.removed.push(frame[2] as EplEvent);
  if (action.kind === 'update') return compileUpdate(action.assignments, parties.member, scope);
  const target = action.into ?? parties.window;
  const { type, row } = compileInsert(
    target,
    action.names,
    action.columns,
    scope,
    [parties.trigger],
    compiler,
  );
  if (!action.into) return (frame, change) => change.inserted.push(row(frame));
  const route = compiler.router(type);
  return (frame) => route(row(frame));
}

/** The first clause whose condition holds does all its actions. */
export function compileClauses(
  clauses: Clause[],
  matched: boolean,
  parties: Parties,
  compiler: Compiler,
): Act {
  const { environment } = compiler.scope;
  const triggerScope: Scope = { slots: [parties.trigger], outer: compiler.scope, environment };
  const initial: Slot = { ...parties.member, slot: 2, names: ['initial'], implicit: false };
  // A name that both have is the window's.
  const scope = matched
    ? { slots: [parties.member, initial], outer: triggerScope, environment }
    : triggerScope;
  const compiled = clauses
    .filter((clause) => clause.matched === matched)
    .map(({ condition, actions }) => ({
      holds: condition && compileCondition(condition, scope),
      actions: actions.map((action) => ({
        holds: action.where && compileCondition(action.where, scope),
        act: compileAction(action, matched, parties, scope, compiler),
      })),
    }));
  return (frame, change) => {
    const clause = compiled.find(({ holds }) => !holds || holds(frame));
    for (const { holds, act } of clause?.actions ?? []) if (!holds || holds(frame)) act(frame, change);
  };
}
