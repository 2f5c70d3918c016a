// From guards and actions as written to the variables, fields and assignments of a model.
import { InputError, placed } from '../../../base/input/input-error';
import { isJsonObject, objectIn, type Json, type JsonObject } from '../../../base/input/json';
import { memoizedWeakly } from '../../../base/structures/memo';
import { suggestion } from '../../../base/text/suggestion';
import { variablesIn, type Data } from '../../../spec/syntax/tree';
import { assign, bind, partsOf, valueOf, valuesIn } from '../expressions/evaluate';
import { parseActions, parseGuard, quoted, type Code, type Statement } from '../expressions/parse';
import {
  FIELD_PREFIX,
  LIMITS,
  MOST_WARNINGS,
  NO_EVENT,
  type Assignment,
  type Field,
  type Guard,
  type Transition,
  type Variable,
} from '../model';
import type { Draft, DraftTransition } from './draft';

const isField = (name: string): boolean => name.startsWith(FIELD_PREFIX);

/** Only what a guard depends on is kept. So an action may be any code, as long as it changes no such variable. */
export class Behaviour {
  readonly variables: Variable[];
  readonly guardOf = memoizedWeakly(parseGuard);
  private readonly statementsOf = memoizedWeakly(parseActions);
  private readonly assignmentsOf = memoizedWeakly((statement: Statement) => statement.assignments());
  /** The statements that change a variable. */
  private readonly needed = new Set<Statement>();

  constructor(
    private readonly draft: Draft,
    warn: (warning: string) => void,
  ) {
    const { transitions, states, setup = [] } = draft;
    const actions = [...new Set([...setup, ...transitions.flatMap(({ actions = [] }) => actions)])];
    const guards = [
      ...transitions.flatMap(({ guard }) => guard ?? []),
      ...states.flatMap(({ finalIf }) => finalIf ?? []),
    ];
    const declared = this.findVariables(guards, actions);
    const assignments = this.assignmentsIn(setup);
    const initial = assign(
      assignments,
      bind(
        declared,
        declared.map((each) => each.initial),
      ),
    );
    if (typeof initial === 'string') throw new InputError(`at the start, ${initial}`, setup[0]?.locate());
    this.variables = valuesIn(initial, declared).map((value, index) => ({
      ...(declared[index] as Variable),
      initial: value,
    }));
    if (declared.length === 0) return;
    const names = actions.filter((code) => this.statementsOf(code).some(({ isName }) => isName));
    for (const code of [...new Map(names.map((each) => [each.text, each])).values()].slice(0, MOST_WARNINGS))
      warn(placed(`the action ${quoted(code)} is only a name, so it changes no variable`, code.locate()));
  }

  /** What a transition has beyond its ends. */
  effectsOf({ guard, actions = [] }: DraftTransition): Pick<Transition, 'guard' | 'assignments' | 'emits'> {
    const assignments = this.assignmentsIn(actions);
    const emits = actions.flatMap((code) => this.statementsOf(code)).flatMap(({ emits }) => emits ?? []);
    return {
      ...(guard && { guard: this.guardOf(guard) }),
      ...(assignments.length > 0 && { assignments }),
      ...(emits.length > 0 && { emits }),
    };
  }

  /** By event. */
  fields(): Map<string, Field[]> {
    const names = new Map<string, Set<string>>();
    const guards: Guard[] = [];
    for (const transition of this.draft.transitions) {
      const { guard, assignments = [] } = this.effectsOf(transition);
      if (guard) guards.push(guard);
      const read = [...(guard ? [guard.condition] : []), ...assignments.map(({ value }) => value)];
      for (const name of read.flatMap(variablesIn).filter(isField)) {
        if (transition.event === NO_EVENT)
          throw new InputError(
            `a transition with no event cannot read ${name}; store it in a variable first`,
            transition.locate(),
          );
        names.set(transition.event, (names.get(transition.event) ?? new Set<string>()).add(name));
      }
    }
    const written = new Map(
      Object.entries(objectIn(this.draft.examples)).map(([event, given]) => [event.normalize(), given]),
    );
    const fieldOf = (event: string, name: string): Field => {
      const path = name.slice(FIELD_PREFIX.length);
      const given = new Map(flattened(objectIn(written.get(event)))).get(path);
      return {
        name,
        path: path.split('.'),
        examples: given === undefined ? this.comparedWith(name, guards) : [given].flat(),
      };
    };
    return new Map([...names].map(([event, own]) => [event, [...own].map((name) => fieldOf(event, name))]));
  }

  private assignmentsIn(actions: Code[]): Assignment[] {
    return actions
      .flatMap((code) => this.statementsOf(code))
      .filter((statement) => this.needed.has(statement))
      .flatMap((statement) => this.assignmentsOf(statement));
  }

  private findVariables(guards: Code[], actions: Code[]): Variable[] {
    const given = new Map(flattened(objectIn(this.draft.variables)));
    /** Each with the first code that reads it. */
    const readers = new Map<string, Code>();
    const note = (names: string[], code: Code): void => {
      for (const name of names) if (!isField(name) && !readers.has(name)) readers.set(name, code);
    };
    for (const code of guards) note(variablesIn(this.guardOf(code).condition), code);
    const variables: Variable[] = [];
    for (const [name, reader] of readers) {
      if (readers.size > LIMITS.variables)
        throw new InputError(
          `the guards depend on more variables than the limit of ${LIMITS.variables}`,
          reader.locate(),
        );
      let isSet = given.has(name);
      for (const code of actions) {
        for (const statement of this.statementsOf(code).filter((each) => each.changes(name))) {
          this.needed.add(statement);
          for (const { variable, value } of this.assignmentsOf(statement)) {
            if (name.startsWith(`${variable}.`))
              throw new InputError(
                `the action ${quoted(code)} sets all of ${variable}; set ${name} by itself`,
                code.locate(),
              );
            note([variable, ...variablesIn(value)], code);
            isSet = true;
          }
        }
      }
      if (!isSet) {
        const advice = suggestion(name, given.keys()) || `; ${this.draft.adviceOnVariables}`;
        throw new InputError(
          `${quoted(reader)} reads the variable "${name}", which nothing sets${advice}`,
          reader.locate(),
        );
      }
      const initial = given.get(name) ?? null;
      if ([initial].flat(Infinity as 1).some(isJsonObject))
        throw new InputError(
          `the list "${name}" has an object in it, which a variable cannot hold`,
          reader.locate(),
        );
      variables.push({ name, initial });
    }
    return variables;
  }

  /** Values on each side of what guards compare a field with, or the variables that it is copied to. */
  private comparedWith(field: string, guards: Guard[]): Json[] {
    const copies = [...this.needed]
      .flatMap((statement) => this.assignmentsOf(statement))
      .filter(({ value }) => value.kind === 'variable' && value.name === field);
    const names = new Set([field, ...copies.map(({ variable }) => variable)]);
    const isOurs = (data?: Data): boolean => data?.kind === 'variable' && names.has(data.name);
    const start = bind(
      this.variables,
      this.variables.map(({ initial }) => initial),
    );
    const values = guards.flatMap(({ condition }): Json[] => [
      ...(isOurs(condition) ? [true, false] : []),
      ...partsOf(condition).flatMap((part): Json[] => {
        if (!('operator' in part) || !part.operands.some(isOurs)) return [];
        if (['!', '&&', '||'].includes(part.operator)) return [true, false];
        const other = /[<=>]/.test(part.operator) ? part.operands.find((each) => !isOurs(each)) : undefined;
        const value = other && valueOf(other, start);
        if (typeof value === 'number') return [value - 1, value, value + 1];
        if (typeof value === 'boolean') return [true, false];
        return typeof value === 'string' ? [value, 'other'] : [];
      }),
    ]);
    return [...new Set(values)];
  }
}

/** `{a: {b: 1}}` has the variable `a.b`. */
function flattened(object: JsonObject, prefix = ''): [string, Json][] {
  return Object.entries(object).flatMap(([key, value]): [string, Json][] => {
    const name = prefix + key.normalize();
    return isJsonObject(value) ? flattened(value, `${name}.`) : [[name, value]];
  });
}
