// Plays scripts, and judges them by the model's constraints and by their own expectations.
import fs from 'node:fs';
import path from 'node:path';
import { readSource, type Source } from '../../../base/input/files';
import { positionAt } from '../../../base/text/position';
import { InputError, placed } from '../../../base/input/input-error';
import type { Json } from '../../../base/input/json';
import type { Fault } from '../../../kernel/subject/faults';
import {
  constraintsOf,
  identityOf,
  Refusal,
  RunError,
  TextError,
  TypeMismatch,
  type FaultType,
  type Violation,
} from '../faults';
import type { Constraint, Model } from '../model/elements';
import { BOOLEAN, conforms } from '../model/types';
import { OverBudget } from '../ocl/budget';
import type { Probe } from '../ocl/frame';
import { show } from '../ocl/values';
import { readScript, type Command } from '../syntax/script';
import { ungrouped } from '../syntax/walk';
import {
  blameFor,
  isCalled,
  matchViolations,
  objectionsTo,
  WRONG_TYPE,
  type Objection,
} from './expectations';
import { Interpreter, type Answer } from './interpreter';
import { toJson } from './json';

export interface ScriptHost {
  probe?: Probe;
  maxObjects?: number;
  /** Runs one command within the limit on steps. */
  meter<Result>(work: () => Result): Result;
  /** The run is alive. */
  progress?(): void;
  output?(channel: string, data: Json): void;
  /** Whether a script may `read` others. */
  readsFiles?: boolean;
  /** Takes a script that does not fit the model as a fault of the model, even if it is no test case. */
  blamesModel?: boolean;
  readonly isStopped?: boolean;
}

type CommandOf<Kind> = Extract<Command, { kind: Kind }>;

const MAX_NESTED_SCRIPTS = 20;
const MAX_SCRIPTS_READ = 10_000;
const MAX_FAULTS = 100;

export class ScriptRun {
  interpreter: Interpreter;
  readonly faults: Fault[] = [];
  readonly warnings: string[] = [];
  /** Whether a fault or a `quit` has ended the script. */
  isOver = false;
  scriptsRead = 0;
  private isTestCase = false;
  private inFixture = false;
  /** The names after a `@violates` that awaits its command. */
  private awaited?: string[];
  private excused = new Set<string>();
  /** What was broken when the fixture ended. */
  private inherited = new Set<string>();
  private readonly disabled = new Set<Constraint>();
  private here: { source: Source; offset: number } = { source: { name: '', text: '' }, offset: 0 };

  constructor(
    private readonly model: Model,
    private readonly host: ScriptHost,
  ) {
    this.interpreter = new Interpreter(model, host);
  }

  /** Throws an InputError if the script is at fault, and OverBudget if it runs away. */
  play(source: Source, depth = 0): void {
    let commands: Command[];
    try {
      commands = readScript(source.text, () => this.host.progress?.());
    } catch (error) {
      throw error instanceof TextError ? error.in(source) : error;
    }
    if (depth === 0 && commands.some(({ kind }) => kind === 'test')) this.isTestCase = this.inFixture = true;
    for (const command of commands) {
      if (this.isOver || this.host.isStopped) return;
      this.here = { source, offset: command.start };
      if (command.kind === 'read') this.read(command.file, depth);
      else this.attempt(command);
    }
    if (depth === 0) this.here = { source, offset: commands.at(-1)?.start ?? 0 };
  }

  /** Judges the state that the script ends in. */
  finish(): void {
    if (this.isOver && this.faults.length > 0) return;
    this.metered(() => {
      if (this.awaited) this.check([]);
      const broken = this.interpreter.checker.violations();
      if (broken.length > 0) this.host.output?.('broken', { constraints: constraintsOf(broken) });
      const unexpected = broken.filter((violation) => !this.excused.has(identityOf(violation)));
      // What the fixture left broken says nothing of the test.
      if (this.faults.length === 0 && unexpected.length > 0)
        this.inFixture = unexpected.every((violation) => this.inherited.has(identityOf(violation)));
      this.object(
        ...objectionsTo(unexpected).map(({ type, reason }) => ({ type, reason: `at the end, ${reason}` })),
      );
    });
    const open = this.interpreter.openOperation;
    if (open)
      this.warnings.push(
        this.placed(`${open.owner.name}::${open.name} is never left, so its postconditions are not checked`),
      );
  }

  private placed(text: string): string {
    const { source, offset } = this.here;
    return placed(text, { file: source.name, line: positionAt(source.text, offset).line });
  }

  private metered(work: () => void): void {
    try {
      this.host.meter(work);
    } catch (error) {
      throw error instanceof OverBudget ? new OverBudget(this.placed(error.message)) : error;
    }
  }

  private object(...objections: Objection[]): void {
    // Only a test case is known to be right where it differs from the model.
    const isTyped = this.isTestCase || this.host.blamesModel;
    for (const { type, reason } of objections.slice(0, MAX_FAULTS))
      this.faults.push({
        ...(isTyped && { type }),
        reason: this.placed(reason),
        ...(this.inFixture && { inFixture: true }),
      });
    if (this.faults.length >= MAX_FAULTS || (this.inFixture && objections.length > 0)) this.isOver = true;
  }

  private read(file: string, depth: number): void {
    const { source, offset } = this.here;
    const refuse = (reason: string): never => {
      throw new TextError(reason, { start: offset }).in(source);
    };
    if (!this.host.readsFiles) refuse('this script cannot read other files');
    if (depth >= MAX_NESTED_SCRIPTS) refuse(`scripts read each other more than ${MAX_NESTED_SCRIPTS} deep`);
    if (++this.scriptsRead > MAX_SCRIPTS_READ) refuse(`more than ${MAX_SCRIPTS_READ} scripts are read`);
    const written = file.replaceAll('\\', '/');
    const beside = path.isAbsolute(written) ? written : path.join(path.dirname(source.name), written);
    // Scripts often name each other from the folder in which their author ran USE.
    const found = [beside, written, path.join(path.dirname(source.name), path.basename(written))].find(
      (name) => fs.statSync(name, { throwIfNoEntry: false })?.isFile(),
    );
    this.play(readSource(found ?? refuse(`there is no file ${JSON.stringify(beside)}`)), depth + 1);
  }

  private attempt(command: Command): void {
    try {
      this.metered(() => this.obey(command));
    } catch (error) {
      if (error instanceof Refusal) return this.object(...objectionsTo(error.violations));
      if (!(error instanceof TextError || error instanceof RunError)) throw error;
      const { source } = this.here;
      const offset =
        error instanceof TextError && 'base' in command ? command.base + error.offset : command.start;
      // After a refusal, the script no longer has the state that it was written for.
      const isSequel = this.faults.length > 0;
      if (!this.isTestCase && !this.host.blamesModel && !isSequel)
        throw new InputError(error.message, { file: source.name, ...positionAt(source.text, offset) });
      if (!isSequel) this.object({ type: error.type ?? 'Incorrect Operation', reason: error.message });
      this.isOver = true;
    }
  }

  private obey(command: Command): void {
    const { interpreter, host } = this;
    switch (command.kind) {
      case 'statements':
        return this.execute(command);
      case 'query':
        return this.judged('Incorrect Parameter', () =>
          host.output?.('query', {
            expression: command.text,
            value: toJson(interpreter.query(command.expression).value),
          }),
        );
      case 'expect':
        return this.expect(command);
      case 'violates':
        this.awaited = [...(this.awaited ?? []), ...command.words];
        return;
      case 'check':
        return this.check(command.words);
      case 'flags':
        return this.setFlags(command.words);
      case 'test':
        this.inFixture = false;
        this.inherited = new Set(interpreter.checker.violations().map(identityOf));
        return;
      case 'reset':
        this.interpreter = new Interpreter(this.model, host);
        this.excused = new Set();
        return this.disabled.size > 0 ? this.setFlags([]) : undefined;
      case 'undo':
      case 'redo':
        return interpreter[command.kind]();
      default:
        this.isOver = true;
    }
  }

  private execute({ statements, text }: CommandOf<'statements'>): void {
    const isAssignment = statements.at(-1)?.kind === 'assign';
    this.judged(isAssignment ? 'Incorrect Attribute' : 'Incorrect Parameter', () => {
      const answer = this.interpreter.execute(statements);
      const last = statements.at(-1);
      if (answer)
        this.host.output?.('result', {
          call: text.slice(last?.start, last?.end),
          value: toJson(answer.value),
        });
    });
  }

  /** Runs a command, and holds what it breaks against a `@violates` before it. `lax` is the fault of taking a wrong type. */
  private judged(lax: FaultType, work: () => void): void {
    const { checker } = this.interpreter;
    const names = this.awaited;
    this.awaited = undefined;
    if (names) checker.settle();
    let refusal: Violation[] | undefined;
    try {
      work();
    } catch (error) {
      if (error instanceof TypeMismatch && names?.includes(WRONG_TYPE))
        return this.host.output?.('refused', { constraints: [WRONG_TYPE] });
      if (error instanceof RunError && names?.length === 0)
        return this.host.output?.('refused', { reason: error.message });
      if (!(error instanceof Refusal)) throw error;
      refusal = error.violations;
      this.host.output?.('refused', { constraints: constraintsOf(refusal) });
    }
    if (!names) return this.object(...objectionsTo(refusal ?? []));
    if (names.includes(WRONG_TYPE))
      return this.object({ type: lax, reason: 'this should be refused for its type, and is not' });
    const fresh = refusal ?? checker.settle();
    this.account(names, refusal ?? checker.violations(), fresh);
  }

  private account(names: string[], present: Violation[], fresh: Violation[]): void {
    const { expected, objections } = matchViolations(names, present, fresh, this.model);
    // Those that were objected to here are not held against the end as well.
    for (const violation of [...expected, ...fresh]) this.excused.add(identityOf(violation));
    this.object(...objections);
  }

  /** With no `@violates` before it, this only reports: a script may pass through a broken state. */
  private check(only: string[]): void {
    const unknown = only.find(
      (name) => !this.model.invariants.some((invariant) => isCalled(invariant.name, name)),
    );
    if (unknown !== undefined) throw new RunError(`there is no invariant "${unknown}"`, 'Missing Constraint');
    const isAsked = ({ kind, constraint }: Violation): boolean =>
      only.length === 0 || kind !== 'invariant' || only.some((name) => isCalled(constraint, name));
    const broken = this.interpreter.checker.violations().filter(isAsked);
    this.host.output?.('check', { constraints: constraintsOf(broken) });
    const unexcused = broken.filter((violation) => !this.excused.has(identityOf(violation)));
    const names = this.awaited;
    this.awaited = undefined;
    if (names) this.account(names, broken, names.length === 0 ? broken : unexcused);
    else if (this.warnings.length < MAX_FAULTS)
      this.warnings.push(...objectionsTo(unexcused).map(({ reason }) => this.placed(reason)));
  }

  private expect({ expression, text }: CommandOf<'expect'>): void {
    const { interpreter } = this;
    const { type, value } = interpreter.query(expression);
    if (!conforms(type, BOOLEAN)) throw new TextError('an expectation must be true or false', expression);
    if (value === true) return;
    const claim = ungrouped(expression);
    const subject = claim.kind === 'binary' && claim.operator.text !== 'and' ? claim.left : undefined;
    const found: Answer | undefined = subject && interpreter.query(subject);
    const detail =
      found && subject
        ? `${text.slice(subject.start - expression.start, subject.end - expression.start)} is ${show(found.value, found.type)}`
        : `it is ${show(value)}`;
    this.object({
      type: blameFor(text, found?.value === null, this.model),
      reason: `expected ${text}, but ${detail.slice(0, 300)}`,
    });
  }

  /** `+d` switches invariants off, and `-d` on again. */
  private setFlags(words: string[]): void {
    if (words.includes('+n')) throw new RunError('negating an invariant with +n is not supported');
    const names = words.filter((word) => !/^[-+]/.test(word));
    const { invariants } = this.model;
    for (const invariant of invariants.filter(
      ({ name }) => names.length === 0 || names.some((each) => isCalled(name, each)),
    )) {
      if (words.includes('+d')) this.disabled.add(invariant);
      if (words.includes('-d')) this.disabled.delete(invariant);
    }
    this.interpreter.enforceOnly(invariants.filter((invariant) => !this.disabled.has(invariant)));
  }
}
