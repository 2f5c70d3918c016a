import { CompileError, EvaluationError } from '../errors';
import {
  asNumber,
  asSortable,
  compileExpression,
  compileKey,
  compileMilliseconds,
  compileShift,
} from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import type { VariableAccess } from '../runtime/contracts';
import type { Span } from '../../../base/text/splice';
import type { Expression } from '../syntax/expression-tree';
import type { View } from '../syntax/statement-tree';
import type { EplEvent, EplType, EventType, Value } from '../types';
import type { FlowControl } from './kinds/batches';
import type { KeyOf } from './kinds/keyed';
import { calendarPeriod, FixedPeriod, type Period } from './period';
import type { Timestamp } from './kinds/sliding';
import { type Ordering, orderingOf } from './kinds/sorted';
import { ofEvent } from '../expressions/inline';
import { mapped } from '../expressions/typing';
import { listOf } from '../expressions/properties';
import { listComparison } from '../expressions/values';
import type { Ties } from '../values/sorted-list';

const NO_EVENT: Frame = [];
const WHOLE = ['int', 'long', 'untyped'];

/** Reads a view's parameters, and refuses those that do not fit with a message that shows the right form. */
export class Parameters {
  readonly args: Expression[];
  /** For parameters that are worked out for each event. */
  readonly eventScope: Scope;

  constructor(
    readonly view: View,
    private readonly usage: string,
    readonly type: EventType,
    private readonly scope: Scope,
    readonly variables: VariableAccess,
  ) {
    this.args = view.args;
    const slot = {
      slot: 0,
      names: [type.name],
      type: { kind: 'event', event: type } as const,
      implicit: true,
    };
    this.eventScope = { slots: [slot], outer: scope, environment: scope.environment };
  }

  misuse(problem: string, at: Span = this.view): CompileError {
    const name = `#${this.view.name.text}`;
    return new CompileError(`${name} ${problem}: write ${name}${this.usage}`, at);
  }

  expect(least: number, most = least): void {
    if (this.args.length < least) throw this.misuse('has too few parameters');
    if (this.args.length > most) throw this.misuse('has too many parameters', this.args[most]);
  }

  kindOf(index: number): EplType['kind'] {
    return compileExpression(this.arg(index), this.scope).type.kind;
  }

  /** Whether it is a whole number that is known without an event. */
  isCount(index: number): boolean {
    const arg = this.arg(index);
    return arg.kind !== 'sorted' && compileExpression(arg, this.eventScope).constant === true;
  }

  count(index: number): () => number {
    const arg = this.arg(index);
    const { type, evaluate, constant } = compileExpression(arg, this.scope);
    if (!WHOLE.includes(type.kind)) throw this.misuse('needs a whole number of events', arg);
    return this.positive(() => Number(evaluate(NO_EVENT)), constant === true, 'size', arg);
  }

  /** As in Esper, a variable in it is read once, when the window opens. */
  period(index: number): () => Period {
    const arg = this.arg(index);
    const milliseconds = compileMilliseconds(arg, this.scope);
    const amounts = arg.kind === 'period' ? arg.parts.map((part) => part.amount) : [arg];
    const constant = amounts.every((amount) => compileExpression(amount, this.scope).constant);
    const length = this.positive(() => milliseconds(NO_EVENT), constant, 'period', arg);
    if (arg.kind !== 'period' || !arg.parts.some(({ unit }) => unit === 'month' || unit === 'year')) {
      return () => new FixedPeriod(length());
    }
    const shift = compileShift(arg, this.scope);
    return () =>
      calendarPeriod((time, direction) => {
        // Refuses a variable's value that would keep time from moving on.
        length();
        return shift(NO_EVENT, time, direction);
      });
  }

  /** A point in time that a batch's grid goes through. */
  reference(index: number): () => number | undefined {
    const arg = this.args[index];
    if (!arg) return () => undefined;
    const { type, evaluate } = compileExpression(arg, this.scope);
    if (!WHOLE.includes(type.kind)) throw this.misuse('needs a reference point in whole milliseconds', arg);
    return () => Number(evaluate(NO_EVENT));
  }

  flow(index: number): FlowControl {
    const arg = this.args[index];
    if (!arg) return { forceUpdate: false, startEager: false };
    const typed = compileExpression(arg, this.scope);
    const text = typed.constant ? typed.evaluate(NO_EVENT) : null;
    const words =
      typeof text === 'string' ? text.split(',').map((word) => word.trim().toUpperCase()) : undefined;
    if (!words?.every((word) => ['', 'FORCE_UPDATE', 'START_EAGER'].includes(word))) {
      throw this.misuse("takes only the words 'FORCE_UPDATE' and 'START_EAGER' here", arg);
    }
    const startEager = words.includes('START_EAGER');
    return { forceUpdate: startEager || words.includes('FORCE_UPDATE'), startEager };
  }

  /** Gives null for an event that has no number there. */
  number(index: number): (event: EplEvent) => number | null {
    const arg = this.arg(index);
    const given = asNumber(compileExpression(arg, this.eventScope), arg, this.eventScope);
    return ofEvent(
      (['int', 'float', 'double'].includes(given.type.kind) ? given : mapped(given.type, given, Number))
        .evaluate,
    ) as (event: EplEvent) => number | null;
  }

  timestamp(index: number): Timestamp {
    const read = this.number(index);
    const arg = this.varying(this.arg(index));
    return (event) => {
      const time = read(event);
      if (time !== null && Number.isFinite(time)) return Math.trunc(time);
      throw new EvaluationError(`#${this.view.name.text} got an event with no timestamp`, arg);
    };
  }

  key(from = 0, to = this.args.length): KeyOf {
    const args = this.args.slice(from, to).map((arg) => this.varying(arg));
    return ofEvent(compileKey(args, this.eventScope));
  }

  ordering(from: number, ties: Ties): Ordering<Value[]> {
    const criteria = this.args.slice(from).map((arg) => ({
      ...asSortable(
        compileExpression(this.varying(arg.kind === 'sorted' ? arg.operand : arg), this.eventScope),
      ),
      sign: arg.kind === 'sorted' && arg.descending ? -1 : 1,
    }));
    return orderingOf(ofEvent(listOf(criteria)), listComparison(criteria), ties);
  }

  arg(index: number): Expression {
    const arg = this.args[index];
    if (!arg) throw this.misuse('has too few parameters');
    return arg;
  }

  private varying(arg: Expression): Expression {
    if (arg.kind === 'literal') throw this.misuse('needs a value of the event here, and not a constant', arg);
    return arg;
  }

  private positive(read: () => number, constant: boolean, what: string, at: Span): () => number {
    const problem = `needs a ${what} above zero`;
    if (constant) {
      const value = read();
      if (!(value > 0)) throw this.misuse(problem, at);
      return () => value;
    }
    return () => {
      const value = read();
      if (!(value > 0)) throw new EvaluationError(`#${this.view.name.text} ${problem}`, at);
      return value;
    };
  }
}
