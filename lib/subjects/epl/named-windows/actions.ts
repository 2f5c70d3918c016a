// What `update`, `delete` and `insert` do for one match. A frame is the window's event, the trigger, and `initial`.
import { CompileError } from '../errors';
import { compileCondition, plainProperty } from '../expressions';
import type { Scope, Slot } from '../expressions/scope';
import { printExpression } from '../syntax/print';
import { chainOf } from '../syntax/walk';
import type { TableShape } from '../tables/contracts';
import { noteReset } from '../tables/resets';
import { compileSetter } from './assignments';
import type { Compiler } from '../runtime/contracts';
import { compileInsert } from '../select/insert';
import { codeOf } from '../expressions/inline';
import { type Code, declareFrame, generate, js, lines, literal, NOTHING, slotCode } from '../values/code';
import type { Expression, Name } from '../syntax/expression-tree';
import type { Assignment, MergeAction, Reaction } from '../syntax/statement-tree';
import type { EplEvent, EplType } from '../types';
import { appended } from '../values/lists';
import { propertyCode, recordCode } from '../values/records';

export interface Parties {
  window: Name;
  /** Set if that is a table. */
  table: TableShape | undefined;
  member: Slot;
  trigger: Slot;
}

export interface Change {
  inserted: readonly EplEvent[];
  removed: readonly EplEvent[];
}

/** With no match, `member` is null. */
type Act = (member: EplEvent | null, cause: EplEvent, change: Change) => void;
type Clause = (Reaction & { kind: 'merge' })['clauses'][number];

function listing(side: keyof Change, event: Code): Code {
  const list = js`change[${literal(side)}]`;
  return js`${list} = ${appended}(${list}, ${event});`;
}

/** Each assignment sees those before it. */
function compileUpdate(assignments: Assignment[], { member, table }: Parties, scope: Scope): Code {
  const steps = assignments
    .flatMap((assignment) => withResets(assignment, member, table, scope))
    .map((assignment) => {
      const { store, value } = compileSetter(assignment, member, scope);
      const column = assignment.resets && plainProperty(assignment.target, scope)?.property;
      return js`${store(js`after`, value)} ${column ? js`${noteReset}(after, ${column});` : NOTHING}`;
    });
  const type = (member.type as EplType & { kind: 'event' }).event;
  const names = [...type.properties.keys()];
  const copy = type.open
    ? js`{ ...before }`
    : recordCode(
        names,
        names.map((name) => js`${propertyCode(js`before`, name)} ?? null`),
      );
  const [own, initial] = [slotCode(member.slot), slotCode(2)];
  // A table's row is changed in place, so a second update goes on from the first.
  const isAgain = table
    ? js`change.removed.length > 0 && change.removed.at(-1) === before && change.inserted.at(-1) === ${own}`
    : js`false`;
  return js`{
    const before = ${initial}, again = ${isAgain}, after = again ? ${own} : ${copy};
    ${own} = after;
    ${lines(steps)}
    if (!again) { ${listing('inserted', js`after`)} ${listing('removed', js`before`)} }
  }`;
}

/** The reset of a whole row is one for each of its aggregates. */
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
): Code {
  if (action.kind !== 'insert' && !matched)
    throw new CompileError(`there is no event to ${action.kind} here`, action);
  if (action.kind === 'delete') return listing('removed', slotCode(2));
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
  return action.into ? js`${compiler.router(type)}(${codeOf(row)});` : listing('inserted', codeOf(row));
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
  const when = (condition: Expression | undefined): Code =>
    condition ? codeOf(compileCondition(condition, scope)) : js`true`;
  const branches = clauses
    .filter((clause) => clause.matched === matched)
    .map(({ condition, actions }) => {
      const steps = actions.map(
        (action) =>
          js`if (${when(action.where)}) { ${compileAction(action, matched, parties, scope, compiler)} }`,
      );
      return js`if (${when(condition)}) { ${lines(steps)} return; }`;
    });
  return generate(
    js`member, cause, change`,
    js`${declareFrame([js`member`, js`cause`, js`member`])} ${lines(branches)}`,
  );
}
