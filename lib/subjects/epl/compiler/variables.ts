import { CompileError, unsupported } from '../errors';
import { compileExpression, converter } from '../expressions';
import type { Frame, Scope, Typed } from '../expressions/scope';
import type { Expression } from '../syntax/expression-tree';
import type { Assignment, Statement } from '../syntax/statement-tree';
import type { EplEvent, EplType, Value } from '../types';
import type { CompiledStatement, Handle, VariableAccess } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import type { Instance } from '../runtime/instance';
import { codeOf, inline } from '../expressions/inline';
import { generate, js } from '../values/code';
import { recordBuilder, recordCode } from '../values/records';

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
    const rowOf = generate<(value: Value) => EplEvent>(
      js`v`,
      js`return ${recordCode([name.text], [js`v`])};`,
    );
    return {
      open(_, emit) {
        const own = cell();
        own.watchers.add((before) => emit([rowOf(own.value)], [rowOf(before)]));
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
    const evaluate = inline<Value>(context === undefined ? js`${cell()}.value` : js`${cell}().value`);
    return { type, evaluate, constant: constant && context === undefined };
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
    const changed = [...new Map(steps.map(({ name, variable }) => [name, variable]))];
    const build = recordBuilder(changed.map(([name]) => name));
    return (frame) => {
      const cells = changed.map(([, variable]) => variable.cell());
      const before = cells.map(({ value }) => value);
      try {
        for (const { variable, compute } of steps) variable.cell().value = compute(frame);
      } catch (error) {
        cells.forEach((cell, index) => (cell.value = before[index] as Value));
        throw error;
      }
      cells.forEach(({ watchers }, index) => {
        for (const watcher of watchers) watcher(before[index] as Value);
      });
      return build(cells.map(({ value }) => value));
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
  return inline(js`${convert}(${codeOf(evaluate)})`);
}
