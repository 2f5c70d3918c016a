import { CompileError, unsupported } from '../errors';
import { compileExpression, converter } from '../expressions';
import type { Frame, Scope, Typed } from '../expressions/scope';
import type { Expression } from '../syntax/expression-tree';
import type { Assignment, Statement } from '../syntax/statement-tree';
import type { EplEvent, EplType, Value } from '../types';
import type { CompiledStatement, Handle, VariableAccess } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import type { Instance } from '../runtime/instance';

/** A variable's value in one partition. */
interface Cell {
  value: Value;
  watchers: Set<(before: Value) => void>;
}

interface Variable {
  type: EplType;
  constant: boolean;
  context: string | undefined;
  cell(): Cell;
}

export class Variables implements VariableAccess {
  /** The context of the statement that is being compiled. */
  context: string | undefined = undefined;
  private readonly variables = new Map<string, Variable>();

  constructor(private readonly dispatcher: Dispatcher) {}

  /** The statement gives a row at each change. */
  declare(statement: Statement & { kind: 'variable' }, type: EplType, scope: Scope): CompiledStatement {
    const { name, constant, initial } = statement;
    if (this.variables.has(name.text))
      throw new CompileError(`there is already a variable ${name.text}`, name);
    const compute = initial ? assigned(initial, type, scope) : (): Value => null;
    const newCell = (): Cell => ({ value: compute([]), watchers: new Set() });
    const shared = statement.context ? undefined : newCell();
    const cells = new WeakMap<object, Cell>();
    const cell = (): Cell => {
      if (shared) return shared;
      const { partition } = this.dispatcher.current as Instance;
      if (!cells.has(partition)) cells.set(partition, newCell());
      return cells.get(partition) as Cell;
    };
    this.variables.set(name.text, { type, constant, context: statement.context?.text, cell });
    return {
      open(_, emit) {
        const own = cell();
        own.watchers.add((before) => emit([{ [name.text]: own.value }], [{ [name.text]: before }]));
        return {
          cancel: () => own.watchers.clear(),
          persist(archive) {
            own.value = archive.value(own.value);
          },
        };
      },
    };
  }

  has(name: string): boolean {
    return this.variables.has(name);
  }

  read(name: string): Typed | undefined {
    const variable = this.visible(name);
    if (!variable) return undefined;
    const { type, constant, context, cell } = variable;
    return { type, evaluate: () => cell().value, constant: constant && context === undefined };
  }

  assignments(assignments: Assignment[], scope: Scope): (frame: Frame) => EplEvent {
    const steps = assignments.map(({ target, value, resets }) => {
      const [link, more] = target.kind === 'chain' && !target.root ? target.links : [];
      if (link?.kind !== 'property' || more || resets)
        throw unsupported('setting a part of a variable', target);
      const name = link.name.text;
      const variable = this.visible(name);
      if (!variable) throw new CompileError(`there is no variable ${name}`, target);
      if (variable.constant) throw new CompileError(`${name} is a constant, and cannot be set`, target);
      return { name, variable, compute: assigned(value, variable.type, scope) };
    });
    return (frame) => {
      const before = new Map<Cell, Value>();
      try {
        for (const { variable, compute } of steps) {
          const cell = variable.cell();
          if (!before.has(cell)) before.set(cell, cell.value);
          cell.value = compute(frame);
        }
      } catch (error) {
        for (const [cell, value] of before) cell.value = value;
        throw error;
      }
      for (const [cell, value] of before) for (const watcher of cell.watchers) watcher(value);
      return Object.fromEntries(steps.map(({ name, variable }) => [name, variable.cell().value]));
    };
  }

  watch(names: Iterable<string>, changed: () => void): Handle {
    const instance = this.dispatcher.current as Instance;
    const watcher = (): void => this.dispatcher.within(instance, changed);
    const cells = [...names].flatMap((name) => this.variables.get(name)?.cell() ?? []);
    for (const { watchers } of cells) watchers.add(watcher);
    return { cancel: () => cells.forEach(({ watchers }) => watchers.delete(watcher)) };
  }

  private visible(name: string): Variable | undefined {
    const variable = this.variables.get(name);
    return variable?.context === undefined || variable.context === this.context ? variable : undefined;
  }
}

function assigned(expression: Expression, type: EplType, scope: Scope): (frame: Frame) => Value {
  const { type: given, evaluate } = compileExpression(expression, scope);
  const convert = converter(given, type, expression);
  return (frame) => convert(evaluate(frame));
}
