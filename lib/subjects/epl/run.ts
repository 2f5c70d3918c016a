import { formatDuration } from '../../base/time/duration';
import type { ScenarioLine, TraceEvent } from '../../base/events/event';
import { readScenario, scenarioLabel } from '../../base/events/scenario';
import { fromTagged } from '../../base/events/tagged';
import type { Source } from '../../base/input/files';
import { InputError, placed } from '../../base/input/input-error';
import type { RunObserver, SubjectOutcome, SubjectRun } from '../../kernel/subject';
import { announceStep } from '../../kernel/subject/steps';
import { overtimeLines } from '../../kernel/subject/overtime';
import { createEngine } from '.';
import type { Engine, EngineOptions, StatementInfo } from './engine';
import { rowToJson } from './json';
import { typePoint } from './mutants/reach';
import { DEFAULT_MAX_RETAINED } from './runtime/limits';
import type { EplEvent } from './types';

/** One scenario on a fresh engine. A statement is reached when it gives a row. */
export class EplRun {
  private readonly engine: Engine;
  private readonly reached = new Set<string>();
  private readonly warnings = new Set<string>();
  /** Where the clock is being moved to, in milliseconds since the start of the run. */
  private target = 0;
  private work = 0;
  private mostRetained = 0;

  constructor(
    private readonly source: Source,
    private readonly job: SubjectRun,
    private readonly observer: RunObserver,
    watchedVariants?: EngineOptions['watchedVariants'],
  ) {
    this.engine = createEngine(source, {
      start: job.settings.start,
      watchedVariants,
      onRows: (statement, inserted, removed) => {
        for (const row of inserted) this.output(statement, row, false);
        for (const row of removed) this.output(statement, row, true);
      },
      onError: (message, place, { name }) =>
        observer.error({ time: this.now, element: name, place: placed(name, place), message }),
      onWarning: (message, place) => this.warnings.add(placed(message, place)),
    });
  }

  play(): SubjectOutcome {
    const { scenario, settings, coverage } = this.job;
    const { until = Infinity } = settings;
    if (this.observer.hasSpecification)
      this.observer.know?.({
        known: [...this.engine.eventTypes, ...this.engine.statements.map(({ name }) => name)],
      });
    for (const line of scenario ? readScenario(scenario, settings.timezone) : [])
      if (line.time > until || !this.perform(line)) break;
    if (until !== Infinity) this.advance(until);
    if (!this.isOver)
      for (const line of overtimeLines(this.job, this.observer, this.target)) if (!this.perform(line)) break;
    return {
      work: this.work,
      runaway: this.ranAway
        ? `far more work than the original does, at ${formatDuration(this.now)}`
        : undefined,
      reached: coverage ? [...this.reached] : undefined,
      // All statements share the limit, which two runs that each keep under half of it cannot reach together.
      footprint: {
        woken: [],
        entangled: Math.max(this.mostRetained, this.engine.retained) * 2 > DEFAULT_MAX_RETAINED,
      },
      constraints: [],
      notes: [],
      warnings: [...this.warnings],
    };
  }

  /** False once the run is over. */
  private perform(line: ScenarioLine): boolean {
    const { scenario } = this.job;
    this.advance(line.time);
    if (this.isOver) return false;
    try {
      announceStep(line, this.observer);
      this.feed(line);
    } catch (error) {
      if (!(error instanceof InputError) || !scenario) throw error;
      throw new InputError(error.reason, { file: scenarioLabel(scenario), line: line.line, column: 1 });
    }
    return true;
  }

  private get ranAway(): boolean {
    return this.work > (this.job.workLimit ?? Infinity);
  }

  private get isOver(): boolean {
    return this.observer.stopped || this.ranAway;
  }

  /** Rows can come while the engine is still being made. */
  private get now(): number {
    return this.sinceStart((this.engine as Engine | undefined)?.time ?? this.job.settings.start);
  }

  /** A scenario's own time is kept as it was written, as a fraction of it does not survive the sum. */
  private sinceStart(instant: number): number {
    const { start } = this.job.settings;
    return instant === start + this.target ? this.target : instant - start;
  }

  /** An instant at a time, so that the oracles' deadlines fall between the right rows. */
  private advance(time: number): void {
    const { engine } = this;
    const end = this.job.settings.start + time;
    this.target = time;
    do {
      this.mostRetained = Math.max(this.mostRetained, engine.retained);
      const due = engine.nextTimer() ?? Infinity;
      this.observer.advance(this.sinceStart(Math.min(Math.max(due, engine.time), end)));
      this.observer.progress(this.source.name);
      // A timer that is set for the present fires only when the clock moves on.
      engine.advance(Math.min(due > engine.time ? due : engine.time + 1, end));
      this.work += 1;
    } while (engine.time < end && !this.isOver);
  }

  private feed({ time, channel, data, control }: ScenarioLine): void {
    if (control !== undefined)
      throw new InputError('a scenario for EPL has no "control" lines but its settings');
    if (channel === undefined && data === undefined) return;
    if (channel === undefined) throw new InputError('give the type of this event as its "channel"');
    this.observer.observe({ time, channel, data: data ?? {} }, time);
    if (this.job.coverage) this.reached.add(typePoint(channel));
    if (this.job.mutant) this.sendToMutant(channel, fromTagged(data ?? {}, BigInt));
    else this.engine.send(channel, fromTagged(data ?? {}, BigInt));
  }

  /** The original took this event, so it is the mutant that no longer reads its type, or has changed it. */
  private sendToMutant(type: string, data: unknown): void {
    if (!this.engine.eventTypes.includes(type)) return;
    try {
      this.engine.send(type, data);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.observer.error({ time: this.now, element: type, place: this.source.name, message: error.reason });
    }
  }

  private output({ name }: StatementInfo, row: EplEvent, removed: boolean): void {
    if (this.isOver) return;
    this.work += 1;
    this.reached.add(name);
    const event = { time: this.now, channel: name, data: rowToJson(row), ...(removed && { removed }) };
    this.observer.output(event satisfies TraceEvent);
    this.observer.observe(event, this.now);
  }
}
