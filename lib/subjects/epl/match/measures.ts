// The `measures` clause: the row that a match gives.
import { compileAggregate, isAggregate } from '../aggregates';
import { CompileError } from '../errors';
import { compileExpression, slotsRead } from '../expressions';
import type { Scope, Typed } from '../expressions/scope';
import { recordOf } from '../expressions/properties';
import type { Expression } from '../syntax/expression-tree';
import type { MatchRecognize } from '../syntax/pattern-tree';
import { childrenOf } from '../syntax/walk';
import type { EplEvent, EplType, EventType, Value } from '../types';
import { scopeOver, slotOf } from './definitions';
import { rowsOf, type Trail } from './trail';
import type { Variable } from './variables';
import { direct } from '../expressions/inline';

export interface Measures {
  type: EventType;
  readsGroups: boolean;
  rowOf(match: Trail): EplEvent;
}

export function compileMeasures(
  measures: MatchRecognize['measures'],
  variables: Variable[],
  event: EventType,
  outer: Scope,
): Measures {
  const rowSlots = variables.map((variable) => slotOf(variable, event, false, variables.length === 1));
  const rowByRow = scopeOver(rowSlots, variables.length, outer);
  const slots = variables.map((variable) => slotOf(variable, event, variable.group));
  const groupsRead = new Set<Variable>();
  const groupsIn = (expression: Expression, scope: Scope): Variable[] => {
    const read = slotsRead(expression, scope);
    return variables.filter((variable) => variable.group && read.has(variable.slot));
  };
  const scope: Scope = {
    ...scopeOver(slots, variables.length, outer),
    special(expression) {
      if (!isAggregate(expression)) return undefined;
      const [group, other] = new Set(
        childrenOf(expression).flatMap((argument) => groupsIn(argument, rowByRow)),
      );
      if (!group || other) {
        throw new CompileError(
          'an aggregate in "measures" must read exactly one variable that repeats',
          expression,
        );
      }
      groupsRead.add(group);
      return aggregateOver(group, expression, rowByRow);
    },
  };

  const properties = new Map<string, EplType>();
  const columns = new Map<string, Typed>();
  for (const { expression, alias } of measures) {
    if (!alias) throw new CompileError('a measure needs a name, as in "A.fill as fill"', expression);
    const column = compileExpression(expression, scope);
    properties.set(alias.text, column.type);
    columns.set(alias.text, column);
    for (const group of groupsIn(expression, scope)) groupsRead.add(group);
  }
  const build = direct(recordOf(columns));
  return {
    type: { name: 'match_recognize', properties, supertypes: [], open: false },
    readsGroups: groupsRead.size > 0,
    rowOf(match) {
      if (groupsRead.size === 0) return build(match.frame);
      const frame = match.frame.slice();
      for (const group of groupsRead) frame[group.slot] = rowsOf(match, group);
      return build(frame);
    },
  };
}

function aggregateOver({ slot }: Variable, expression: Expression, scope: Scope): Typed | undefined {
  const aggregate = compileAggregate(expression, scope, { removes: false });
  if (!aggregate) return undefined;
  return {
    type: aggregate.type,
    evaluate(frame) {
      const state = aggregate.create();
      const own = frame.slice();
      for (const row of (frame[slot] ?? []) as Value[]) {
        own[slot] = row;
        state.enter(own);
      }
      return state.value();
    },
  };
}
