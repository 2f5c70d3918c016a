// Tries commands on the state that a path leads to, and puts the state back.
import { constraintsOf, Refusal, RunError, TextError } from '../../faults';
import type { Model } from '../../model/elements';
import { OverBudget, withBudget } from '../../ocl/budget';
import type { Probe } from '../../ocl/frame';
import type { Instance } from '../../ocl/values';
import { Interpreter } from '../../run/interpreter';
import { attributeOf } from '../../state/navigation';
import { bySerial, type SystemState } from '../../state/system-state';
import { parseCommand, parseExpression } from '../../syntax/parse';
import { remembered } from '../../syntax/script';
import { expectation, statement, violation, type TestCase } from '../test-case';
import { literal, refTo } from '../wording';

/** What the model does with some commands. */
export interface ModelResponse {
  commands: string[];
  /** The contracts that refused the last command. */
  refused: string[];
  /** The constraints that the state breaks afterwards. */
  broken: string[];
  /** By expression: derived attributes, and whatever else was asked for. */
  values: Map<string, string>;
  asked: string[];
}

/** Runs commands one by one, and may look at the state in between. It returns further expressions to evaluate. */
export type CommandPlan = (run: (command: string) => void, prepared: PreparedState) => string[] | undefined;

const STEPS = 2_000_000;

export const isModelError = (error: unknown): error is Error =>
  error instanceof Refusal ||
  error instanceof RunError ||
  error instanceof TextError ||
  error instanceof OverBudget;

export class PreparedState {
  private readonly interpreter: Interpreter;
  /** What the state breaks before any trial. */
  readonly broken: string[];

  /** Throws if the model does not take the fixture. */
  constructor(
    readonly model: Model,
    readonly fixture: string[],
  ) {
    this.interpreter = new Interpreter(model);
    for (const command of fixture) withBudget(STEPS, () => this.execute(command));
    this.broken = constraintsOf(withBudget(STEPS, () => this.interpreter.checker.violations()));
    this.interpreter.commit();
  }

  get system(): SystemState {
    return this.interpreter.system;
  }

  get objects(): Instance[] {
    return [...this.system.objects.values()].sort(bySerial);
  }

  /** Nothing, if the commands cannot be run, or any but the last is refused. */
  respondTo(plan: CommandPlan, probe?: Probe): ModelResponse | undefined {
    const { interpreter, system } = this;
    const commands: string[] = [];
    let refusal: Refusal | undefined;
    const run = (command: string): void => {
      if (refusal) throw refusal;
      commands.push(command);
      try {
        this.execute(command);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusal = error;
      }
    };
    system.probe = probe;
    try {
      return withBudget(STEPS, () => {
        const asked = plan(run, this) ?? [];
        interpreter.enforceOnly(this.model.invariants);
        const broken = constraintsOf(interpreter.checker.violations());
        return {
          commands,
          refused: constraintsOf(refusal?.violations ?? []),
          broken,
          asked,
          values: this.valuesOf(refusal ? [] : asked),
        };
      });
    } catch (error) {
      if (isModelError(error)) return undefined;
      throw error;
    } finally {
      system.rollBack(0);
      interpreter.commit();
      system.probe = undefined;
    }
  }

  /** Runs a command unseen, lets `look` at the journal since, and takes the command back. */
  peek<Seen>(command: string, look: (mark: number) => Seen): Seen {
    const { system } = this;
    const { probe, journal } = system;
    const mark = journal.length;
    system.probe = undefined;
    try {
      this.execute(command);
      return look(mark);
    } finally {
      system.rollBack(mark);
      system.probe = probe;
    }
  }

  valueOf(expression: string): string {
    const { value, type } = this.interpreter.query(remembered(parseExpression, expression));
    return literal(value, type);
  }

  private execute(command: string): void {
    this.interpreter.execute(remembered(parseCommand, command));
  }

  private valuesOf(asked: string[]): Map<string, string> {
    const values = new Map<string, string>();
    const note = (expression: string, valueOf: () => string): void => {
      try {
        values.set(expression, valueOf());
      } catch (error) {
        if (!(error instanceof RunError || error instanceof Refusal)) throw error;
      }
    };
    for (const expression of asked) note(expression, () => this.valueOf(expression));
    for (const object of this.objects) {
      for (const attribute of object.type.attributes.values())
        if (attribute.derivation && attribute.visibility === 'public')
          note(`${refTo(object)}.${attribute.name}`, () =>
            literal(attributeOf(this.system, object, attribute), attribute.type),
          );
      for (const [name, [role]] of object.type.roles)
        if (role?.to?.derivation)
          note(`${refTo(object)}.${name}`, () => this.valueOf(`${refTo(object)}.${name}`));
    }
    return values;
  }
}

/** The script that holds a later model to a response. `pinned` are the expressions whose values it checks. */
export function scriptFor(
  { fixture }: PreparedState,
  response: ModelResponse,
  pinned: Iterable<string>,
): Pick<TestCase, 'source' | 'isNegative' | 'fixture' | 'test'> {
  const { commands, refused, broken, values } = response;
  const last = commands.at(-1);
  const expected = refused.length > 0 || last === undefined ? refused : broken;
  const test = [
    ...commands.slice(0, -1).map(statement),
    ...(expected.length > 0 ? [violation(expected)] : []),
    ...(last === undefined ? [] : [statement(last)]),
    ...[...pinned].flatMap((expression) => {
      const value = values.get(expression);
      return value === undefined
        ? []
        : expectation(value === 'true' ? expression : `${expression} = ${value}`);
    }),
    ...(broken.length > 0 && expected !== broken ? [violation(broken), 'check'] : []),
  ];
  return { source: 'model', isNegative: refused.length + broken.length > 0, fixture, test };
}
