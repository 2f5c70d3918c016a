// Runs a script's statements and queries on one state, as USE's shell does.
import { RunError, TextError } from '../faults';
import { qualifiedName, type Invariant, type Model, type Operation } from '../model/elements';
import { typeName, type Type } from '../model/types';
import { compileMetered, meteredAs } from '../ocl/compile';
import { frameOn, type Frame, type Probe } from '../ocl/frame';
import { compileArguments, NO_RESULT } from '../ocl/members';
import { Scope } from '../ocl/scope';
import { compileStatement } from '../ocl/statements';
import { Instance, type Value } from '../ocl/values';
import { ConstraintChecker } from '../state/constraint-checker';
import { enter, exit, type Entry } from '../state/calls';
import { SystemState } from '../state/system-state';
import type { Span } from '../../../base/text/splice';
import type { Expression, ShellStatement } from '../syntax/tree';

export interface Answer {
  type: Type;
  value: Value;
}

/** The script's own variables, or those of an operation that it has entered. */
interface Level {
  scope: Scope;
  frame: Frame;
  entry?: Entry;
}

export class Interpreter {
  readonly system: SystemState;
  checker: ConstraintChecker;
  private readonly levels: Level[];
  /** The commands that `undo` can take back, with the journal's length before each. */
  private readonly done: { mark: number; statements: ShellStatement[] }[] = [];
  /** Their names are undefined from then on, and not unknown. */
  private readonly destroyed = new Map<string, Instance>();
  private undone: ShellStatement[][] = [];

  constructor(
    readonly model: Model,
    { probe, maxObjects }: { probe?: Probe; maxObjects?: number } = {},
  ) {
    this.system = new SystemState(model, maxObjects);
    this.system.probe = probe;
    this.checker = new ConstraintChecker(this.system);
    this.levels = [{ scope: this.newScope(), frame: frameOn(this.system) }];
  }

  /** The operation that was entered last, and not left. */
  get openOperation(): Operation | undefined {
    return this.level.entry?.operation;
  }

  /** All of them, or none. Gives the result of the last, if that is a call which has one. */
  execute(statements: ShellStatement[]): Answer | undefined {
    const { system } = this;
    const mark = system.journal.length;
    const depth = this.levels.length;
    let answer: Answer | undefined;
    try {
      for (const statement of statements) answer = this.perform(statement);
    } catch (error) {
      const hasLeft = this.levels.length < depth;
      system.rollBack(mark);
      // An operation is left even if its postconditions fail.
      if (hasLeft) this.leave();
      throw error;
    }
    for (const change of system.journal.slice(mark))
      if (change.kind === 'destroy') this.destroyed.set(change.object.name, change.object);
    this.done.push({ mark, statements });
    this.undone = [];
    return answer;
  }

  query(expression: Expression): Answer {
    const { scope, frame } = this.level;
    const { type, evaluate } = compileMetered(
      expression,
      new Scope({ ...scope.setting, mayChange: false }, scope),
    );
    return { type, value: evaluate(frame) };
  }

  undo(): void {
    const last = this.done.pop();
    if (!last) return;
    this.system.rollBack(last.mark);
    this.undone.push(last.statements);
  }

  redo(): void {
    const { undone } = this;
    const statements = undone.pop();
    if (statements) this.execute(statements);
    this.undone = undone;
  }

  /** Frees what `undo` would need. */
  commit(): void {
    if (this.openOperation) return;
    this.system.journal.length = this.done.length = 0;
  }

  enforceOnly(invariants: Invariant[]): void {
    this.checker.close();
    this.checker = new ConstraintChecker(this.system, invariants);
  }

  private get level(): Level {
    return this.levels.at(-1) as Level;
  }

  private newScope(): Scope {
    const { model, system } = this;
    return new Scope({
      model,
      mayChange: true,
      objectNamed: (name) => system.objects.get(name) ?? this.destroyed.get(name),
      refer: (_, referent) => referent.kind !== 'parameter' && system.probe?.mention?.(referent),
    });
  }

  private perform(statement: ShellStatement): Answer | undefined {
    const { scope, frame } = this.level;
    if (statement.kind === 'enter') this.enter(statement.call);
    else if (statement.kind === 'exit') this.exit(statement);
    else if (statement.kind === 'evaluate' && statement.value.kind === 'property') {
      const { type, evaluate } = compileMetered(statement.value, scope);
      const value = evaluate(frame);
      return typeName(type).includes(NO_RESULT.name) ? undefined : { type, value };
    } else compileStatement(statement, scope)(frame);
    return undefined;
  }

  private enter(call: Expression): void {
    if (call.kind !== 'property' || !call.source)
      throw new TextError('write this as "openter OBJECT OPERATION(ARGUMENTS)"', call);
    const { type, value: self } = this.query(call.source);
    if (!(self instanceof Instance))
      throw new RunError(
        `an operation is entered on ${type.kind === 'class' ? 'an undefined object' : typeName(type)}`,
      );
    const operation = self.type.operations.get(call.name.text);
    if (!operation)
      throw new TextError(
        `${self.type.name} has no operation "${call.name.text}"`,
        call.name,
        'Missing Operation',
      );
    const { scope: outer, frame } = this.level;
    outer.use(operation, call, call.name);
    const args = compileArguments(call, operation, outer).map((arg) => arg(frame));
    // The script now stands for the operation's body, and sees what that would.
    const scope = new Scope({ ...outer.setting, owner: operation.owner });
    scope.declare('self', self.type);
    for (const { name, type: declared } of operation.parameters) scope.declare(name, declared);
    const entry = enter(this.system, operation, self, args);
    this.levels.push({ scope, entry, frame: frameOn(this.system, [self, ...args]) });
    this.system.onUndo(() => this.levels.pop());
  }

  private exit(statement: Span & { result?: Expression }): void {
    const { scope, frame, entry } = this.level;
    if (!entry) throw new RunError('no operation has been entered');
    const { result } = entry.operation;
    const name = qualifiedName(entry.operation);
    if (result && !statement.result)
      throw new TextError(`${name} has a result; write "opexit VALUE"`, statement, 'Incorrect Operation');
    const given = statement.result;
    const code =
      result && given && meteredAs(result, given, scope, `the result of ${name}`, 'Incorrect Operation');
    const value = code ? code(frame) : null;
    this.leave();
    exit(this.system, entry, value);
  }

  private leave(): void {
    const left = this.levels.pop() as Level;
    this.system.onUndo(() => this.levels.push(left));
  }
}
