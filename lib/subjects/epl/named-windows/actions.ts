// What `update`, `delete` and `insert` do for one match. A frame is the window's event, the trigger, and `initial`.
import { CompileError } from '../errors';
import { compileCondition, plainProperty } from '../expressions';
import type { Frame, Scope, Slot } from '../expressions/scope';
import { printExpression } from '../syntax/print';
import { chainOf } from '../syntax/walk';
import type { TableShape } from '../tables/contracts';
import { compileSetter } from './assignments';
import type { Compiler } from '../runtime/contracts';
import { compileInsert } from '../select/insert';
import type { Name } from '../syntax/expression-tree';
import type { Assignment, MergeAction, Reaction } from '../syntax/statement-tree';
import type { EplEvent } from '../types';
import { appended } from '../values/lists';

export interface Parties {
  window: Name;
  /** Set if that is a table. */
  table: TableShape | undefined;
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
function compileUpdate(assignments: Assignment[], { member, table }: Parties, scope: Scope): Act {
  const setters = assignments
    .flatMap((assignment) => withResets(assignment, member, table, scope))
    .map((assignment) => compileSetter(assignment, member, scope));
  return (frame, change) => {
    const before = frame[2] as EplEvent;
    // A table's row is changed in place, so a second update goes on from the first.
    const again =
      table !== undefined &&
      change.removed.at(-1) === before &&
      change.inserted.at(-1) === frame[member.slot];
    const after = again ? (frame[member.slot] as EplEvent) : { ...before };
    frame[member.slot] = after;
    for (const { compute, store } of setters) store(after, compute(frame), frame);
    if (again) return;
    change.inserted = appended(change.inserted, after);
    change.removed = appended(change.removed, before);
  };
}

/** A table starts an aggregate afresh when it is set to null, which only `reset()` may do. */
function withResets(
  assignment: Assignment,
  member: Slot,
  table: TableShape | undefined,
  scope: Scope,
): Assignment[] {
  const { target, resets } = assignment;
  const names = table?.columns.map(({ name }) => name) ?? [];
  if (resets && table && member.names.includes(printExpression(target)))
    return names.map((text) => ({
      ...assignment,
      target: chainOf({ text, start: target.start, end: target.end }),
    }));
  if (names.includes(plainProperty(target, scope)?.property ?? '') === Boolean(resets)) return [assignment];
  throw new CompileError(
    resets ? "only a table's aggregate or row can be reset" : 'an aggregate cannot be set, but only reset()',
    target,
  );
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
  if (action.kind === 'update') return compileUpdate(action.assignments, parties, scope);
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
