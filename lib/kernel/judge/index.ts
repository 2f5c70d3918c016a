import fs from 'node:fs';
import { formatDuration } from '../../base/time/duration';
import type { TraceEvent } from '../../base/events/event';
import { checkZone, scenarioLabel, scenarioSettings, testHeaderOf } from '../../base/events/scenario';
import { onFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import type { Specification } from '../../spec';
import type { EventNames } from '../../spec/session';
import { describeViolation } from '../../spec/violation-text';
import {
  channelOf,
  describeDifference,
  type Difference,
  type TraceComparison,
} from '../comparison/difference';
import { asMutant, isRevision, type Subject, type Variant } from '../subject';
import { placeOfChannel, type WatchedOutcome } from '../subject/capabilities';
import type {
  CarriedMonitor,
  EventDetails,
  Reply,
  Run,
  RunError,
  RunObserver,
  SubjectRun,
} from '../subject/run';
import { comparisonSettings, expectedEvents } from './expectation';
import { ExpectationOracle } from './expectations';
import { SpecificationOracle, type SpecificationOutcome } from './specification';

/** A run, and the oracles that judge it. */
export interface RunRequest extends Omit<SubjectRun, 'mutant'> {
  /** Absent: the original runs. */
  variant?: Variant;
  /** A trace file that the run must match. */
  expectedTrace?: string;
  /** A file to write the trace to. */
  saveTrace?: string;
  /** Writes each line as it comes, so that the trace up to an endless loop outlives the worker. */
  savesAtOnce?: boolean;
  /** Whether the pool's specification judges this run, and the expectations of a test in YAML. */
  useSpecification?: boolean;
  /** The `errorKey`s of the original. When given, any other uncaught error fails the run. */
  knownErrors?: string[];
  stopAtFailure?: boolean;
  /** The ids of mutants to watch in a run of the original. */
  watch?: string[];
  /** Keeps the outcome's footprint in the result. */
  footprint?: boolean;
}

/** An oracle's objection. */
export interface Failure {
  by: 'trace' | 'specification' | 'expectation' | 'error' | 'runaway';
  reason: string;
}

export interface RunResult extends Omit<WatchedOutcome, 'runaway'>, SpecificationOutcome {
  /** The first objection of each oracle, in the order that they came. */
  failures: Failure[];
  /** Where the trace first left the expected one, for a run that goes on after that. */
  difference?: Difference;
  /** The channel of that difference, also for a run that stops there. */
  differingChannel?: string;
  /** The first of each kind of uncaught error. */
  errors: (RunError & { count: number })[];
  /** For a test in YAML that was judged: whether it says anything of what must come out. */
  hasExpectations?: boolean;
  outputs: number;
  /** How many of the outputs answer a request, and how many of those with an error. */
  replies: { all: number; errors: number };
  /** Real time spent. */
  milliseconds: number;
}

/** The result of a run that gave none of its own. */
export function lostRun(failure: Failure): RunResult {
  const nothing = {
    errors: [],
    outputs: 0,
    replies: { all: 0, errors: 0 },
    milliseconds: 0,
    work: 0,
    constraints: [],
    notes: [],
    warnings: [],
  };
  return { ...nothing, failures: [failure], pending: false, awaited: [] };
}

export const ranAway = (reason: string): string => `the run was stopped: ${reason}`;

const MAX_ERROR_KINDS = 1000;
const WRITE_LENGTH = 64 * 1024;

/** Leaves out numbers, which hold times, values and code positions that differ between two of the same error. */
export function errorKey({ element, message }: Pick<RunError, 'element' | 'message'>): string {
  return `${element} ${message.replace(/\d+/g, '#')}`;
}

export function describeError({ place, message, time }: RunError): string {
  return `${place}: uncaught error at ${formatDuration(time)}: ${message}`;
}

export const placeOfReply = (place: string, reply?: Reply): string =>
  reply ? `${place}, in reply to ${reply.request}` : place;

export interface JudgeContext {
  subject: Subject;
  specification?: Specification;
  progress(place: string): void;
}

export interface NarrowRun {
  run: Run;
  /** The events of a trace file that it is to give. */
  expected: typeof expectedEvents;
}

/** With a narrowing, only its parts run, and only their channels are compared. */
export async function judgeRun(
  given: RunRequest,
  context: JudgeContext,
  narrowing?: NarrowRun,
): Promise<RunResult> {
  const { scenario, variant, watch, coverage, clues, evidence, workLimit } = given;
  const settings = scenario ? scenarioSettings(scenario, given.settings) : given.settings;
  const zoneWarnings = scenario && !variant ? checkZone(scenario, settings) : [];
  const { subject } = context;
  if (settings.focus && !subject.capabilities.entries)
    throw new InputError('only a flow can have a "focus"', scenario && { file: scenarioLabel(scenario) });
  const run = narrowing?.run ?? (watch && subject.capabilities.watch?.(watch)) ?? subject.run.bind(subject);
  const judge = new Judge({ ...given, settings }, context, narrowing?.expected);
  try {
    const outcome = await run(
      { scenario, settings, mutant: asMutant(variant), coverage, clues, evidence, workLimit },
      judge,
    );
    return judge.conclude({ ...outcome, warnings: [...zoneWarnings, ...outcome.warnings] });
  } finally {
    judge.close();
  }
}

class Judge implements RunObserver {
  stopped = false;
  readonly progress: (place: string) => void;
  private readonly subject: Subject;
  private readonly oracle: SpecificationOracle;
  private readonly expectations?: ExpectationOracle;
  private readonly failures: Failure[] = [];
  private readonly errors = new Map<string, RunError & { count: number }>();
  private readonly expected?: Generator<TraceEvent>;
  private readonly traceFile?: number;
  private comparison?: TraceComparison;
  private difference?: Difference;
  private outputs = 0;
  private unwritten = '';
  private readonly replies = { all: 0, errors: 0 };
  private readonly began = performance.now();

  constructor(
    private readonly request: RunRequest,
    { subject, specification, progress }: JudgeContext,
    expectedOf: NarrowRun['expected'] = expectedEvents,
  ) {
    const { scenario, settings, variant, saveTrace, useSpecification } = request;
    this.progress = progress;
    this.subject = subject;
    // A revision is held to all that the original does, which is more than a test says.
    const header = scenario && useSpecification && !isRevision(variant) ? testHeaderOf(scenario) : undefined;
    if (scenario && header) {
      const onFailure = (): void => void (this.stopped ||= request.stopAtFailure === true);
      const isBrief = variant !== undefined;
      this.expectations = new ExpectationOracle({ scenario, header, settings, subject, isBrief, onFailure });
    }
    // A test has no approved trace, so a mutant is held to its steps alone.
    const expectedTrace = header && variant ? undefined : request.expectedTrace;
    if (expectedTrace !== undefined) {
      this.expected = expectedOf(expectedTrace, request.scenario);
      this.comparison = subject.compare(
        this.expected,
        comparisonSettings(request.settings, request.scenario),
        request.variant,
      );
    }
    if (saveTrace !== undefined) this.traceFile = onFile(saveTrace, () => fs.openSync(saveTrace, 'w'));
    this.oracle = new SpecificationOracle(
      useSpecification ? specification : undefined,
      subject,
      request.scenario,
      (violation) => this.fail('specification', describeViolation(violation, specification as Specification)),
      request.settings.focus !== undefined,
    );
  }

  get hasSpecification(): boolean {
    return this.oracle.isActive || this.expectations !== undefined;
  }

  get traceUse(): RunObserver['traceUse'] {
    if (this.traceFile !== undefined) return 'saved';
    return this.expected && 'compared';
  }

  output(event: TraceEvent, reply?: Reply): void {
    this.expectations?.output(event);
    if (this.oracle.inOvertime) return;
    this.outputs += 1;
    if (reply) this.replies.all += 1;
    if (reply?.isError) this.replies.errors += 1;
    if (this.traceFile !== undefined) {
      this.unwritten += `${JSON.stringify(event)}\n`;
      if (this.request.savesAtOnce || this.unwritten.length > WRITE_LENGTH) this.write(this.traceFile);
    }
    const difference = this.comparison?.add(event);
    this.noteDifference(difference, difference?.actual && reply);
  }

  advance(time: number): void {
    this.noteDifference(this.comparison?.advance(time));
    this.oracle.advance(time);
    this.expectations?.advance(time);
  }

  observe(event: Json, time: number, details?: EventDetails): void {
    this.oracle.observe(event, time, details);
    this.expectations?.observe(event, time, details);
  }

  know(names: EventNames): void {
    this.oracle.know(names);
    this.expectations?.know(names);
  }

  overtime(carried: CarriedMonitor[]): number | undefined {
    if (!this.oracle.inOvertime) this.noteDifference(this.comparison?.advance(Infinity));
    this.comparison = undefined;
    // The subject's own monitors kill no mutant, so a mutant does not wait for them.
    const end = this.oracle.overtime(this.request.variant ? [] : carried);
    const lookingAhead = this.expectations?.overtime();
    return end ?? lookingAhead;
  }

  error(error: RunError): void {
    if (this.oracle.inOvertime) return;
    const key = errorKey(error);
    const seen = this.errors.get(key);
    if (seen) seen.count += 1;
    else if (this.errors.size < MAX_ERROR_KINDS) this.errors.set(key, { ...error, count: 1 });
    const isNew = this.expectations
      ? this.expectations.error(error) && this.judgesErrors
      : !seen && this.request.knownErrors?.includes(key) === false;
    if (isNew) this.fail('error', describeError(error));
  }

  private get judgesErrors(): boolean {
    return !this.request.variant || this.request.knownErrors !== undefined;
  }

  private concludeTest(
    expectations: ExpectationOracle,
    isComplete: boolean,
    { unchecked = [] }: WatchedOutcome,
  ): void {
    const objection = expectations.conclude(isComplete);
    const [stray] = isComplete && this.judgesErrors ? expectations.strayErrors() : [];
    if (stray) this.fail('error', describeError(stray));
    const reason = objection ?? (this.request.variant ? undefined : unchecked[0]);
    if (reason !== undefined) this.fail('expectation', reason);
  }

  conclude({ runaway, ...outcome }: WatchedOutcome): RunResult {
    const complete = runaway === undefined && !this.stopped;
    const specification = this.oracle.conclude(complete, !this.request.variant);
    if (this.expectations) this.concludeTest(this.expectations, complete, outcome);
    if (runaway !== undefined) this.fail('runaway', ranAway(runaway));
    if (complete) this.noteDifference(this.comparison?.advance(Infinity));
    return {
      ...outcome,
      footprint: this.request.footprint ? this.footprintOf(outcome) : undefined,
      ...(this.expectations && { hasExpectations: this.expectations.checksAnything }),
      constraints: complete ? outcome.constraints : [],
      failures: this.failures,
      difference: this.request.stopAtFailure ? undefined : this.difference,
      differingChannel: this.difference && channelOf(this.difference),
      ...specification,
      notes: [...outcome.notes, ...this.oracle.notes],
      warnings: [...outcome.warnings, ...this.oracle.warnings, ...(this.expectations?.warnings ?? [])],
      errors: [...this.errors.values()],
      outputs: this.outputs,
      replies: this.replies,
      milliseconds: performance.now() - this.began,
    };
  }

  /** One step of a test may look at the outputs of any parts, so none of them stands alone. */
  private footprintOf({ footprint }: WatchedOutcome): WatchedOutcome['footprint'] {
    return footprint && this.expectations ? { ...footprint, entangled: true } : footprint;
  }

  close(): void {
    this.expected?.return(undefined);
    if (this.traceFile === undefined) return;
    try {
      this.write(this.traceFile);
    } finally {
      fs.closeSync(this.traceFile);
    }
  }

  private write(file: number): void {
    const text = this.unwritten;
    this.unwritten = '';
    if (text !== '') fs.writeFileSync(file, text);
  }

  private noteDifference(difference: Difference | undefined, reply?: Reply): void {
    if (!difference) return;
    this.comparison = undefined;
    this.difference = difference;
    const place = placeOfChannel(this.subject.capabilities, channelOf(difference));
    this.fail('trace', describeDifference(difference, placeOfReply(place, reply)));
  }

  private fail(by: Failure['by'], reason: string): void {
    if (!this.failures.some((failure) => failure.by === by)) this.failures.push({ by, reason });
    if (this.request.stopAtFailure) this.stopped = true;
  }
}
