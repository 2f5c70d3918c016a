// `update istream`: changes an event before any other statement sees it.
import { CompileError } from '../errors';
import { compileCondition } from '../expressions';
import type { Scope } from '../expressions/scope';
import { compileSetter } from '../named-windows/assignments';
import type { CompiledStatement, Compiler } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import type { Instance } from '../runtime/instance';
import { windowNamed } from '../sources/named-window-store';
import { slotFor } from '../sources/stream';
import { persistNothing } from '../state/archive';
import type { Statement } from '../syntax/statement-tree';
import { annotationOf } from '../syntax/walk';
import type { EplEvent, EventType } from '../types';
import { codeOf } from '../expressions/inline';
import { type Code, declareFrame, generate, js, lines, slotCode } from '../values/code';
import { noteWhole } from '../values/usage';
import { priorityOf } from './ranks';

interface Entry {
  type: EventType;
  priority: number;
  drops: boolean;
  /** Gives null for an event that is dropped. It is set while the statement runs. */
  apply?: ((event: EplEvent) => EplEvent | null) | undefined;
}

export class Updates {
  private readonly entries: Entry[] = [];

  constructor(private readonly dispatcher: Dispatcher) {}

  /** The statement gives each changed event, and as a removed row what it was. */
  compile(statement: Statement & { kind: 'update' }, compiler: Compiler): CompiledStatement {
    const { stream, alias, assignments, where } = statement;
    if (statement.context) throw new CompileError('update istream cannot be in a context', statement);
    if (windowNamed(stream, compiler)?.isTable)
      throw new CompileError('to change a table, write on … update', stream);
    const type = compiler.eventType(stream);
    const own = slotFor(0, alias ? [alias.text, type.name] : [type.name], type);
    noteWhole(own.type);
    const scope: Scope = { slots: [own], outer: compiler.scope, environment: compiler.scope.environment };
    const holds = where && compileCondition(where, scope);
    const reset = assignments.find(({ resets }) => resets);
    if (reset) throw new CompileError('only a table can be reset', reset);
    const setters = assignments.map((assignment) => compileSetter(assignment, own, scope));
    const drops = annotationOf(statement, 'drop') !== undefined;
    const entry: Entry = { type, drops, priority: priorityOf(statement) ?? 0 };
    this.entries.push(entry);
    const steps = (partial: boolean): Code =>
      lines(
        setters.flatMap((setter) =>
          setter.partial === partial ? setter.store(js`after`, setter.value) : [],
        ),
      );
    // As in Esper, whole properties are computed from the event as it was, and elements from what it has become.
    const changed = generate<(event: EplEvent) => EplEvent | null>(
      js`e`,
      js`${declareFrame([js`e`])}
      if (!${holds ? codeOf(holds) : js`true`}) return e;
      if (${drops}) return null;
      const after = { ...e };
      ${steps(false)} ${slotCode(0)} = after; ${steps(true)}
      return after;`,
    );
    const { dispatcher } = this;
    return {
      open(host, emit) {
        const instance = host as Instance;
        entry.apply = (event) => {
          const { current } = dispatcher;
          dispatcher.current = instance;
          try {
            const result = changed(event);
            if (result && result !== event) emit([result], [event]);
            return result;
          } catch (error) {
            dispatcher.report(error, instance.statement);
            return event;
          } finally {
            dispatcher.current = current;
          }
        };
        return { cancel: () => (entry.apply = undefined), persist: persistNothing };
      },
    };
  }

  /** To be called once all statements are compiled. The highest priority has the last word. */
  attach(types: EventType[]): void {
    // Of two with the same priority, Esper runs the later one first if either drops.
    const ordered = this.entries.toSorted(
      (later, earlier) => later.priority - earlier.priority || -Number(later.drops || earlier.drops),
    );
    for (const type of ordered.length > 0 ? types : []) {
      const own = ordered.filter((entry) => entry.type === type || type.supertypes.includes(entry.type));
      if (own.length === 0) continue;
      this.dispatcher.index.channel(type).rewrite = (event) =>
        own.reduce<EplEvent | null>((latest, { apply }) => (latest && apply ? apply(latest) : latest), event);
    }
  }
}
