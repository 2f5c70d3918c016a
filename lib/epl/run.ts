import { formatDuration } from '../events/duration';
import type { ScenarioLine, TraceEvent } from '../events/event';
import { readScenario, scenarioLabel } from '../events/scenario';
import { fromTagged } from '../events/tagged';
import type { Source } from '../input/files';
import { InputError, placed } from '../input/input-error';
import type { RunObserver, SubjectOutcome, SubjectRun } from '../mutation/subject';
import { createEngine } from '.';
import type { Engine, StatementInfo } from './engine';
import { rowToJson } from './json';
import type { EplEvent } from './types';

/** One scenario on a fresh engine. A statement is reached when it gives a row. */
export class EplRun {
  private readonly engine: Engine;
  private readonly reached = new Set<string>();
  private readonly warnings = new Set<string>();
  /** Milliseconds since the start of the run. */
  private now = 0;
  private work = 0;

  constructor(
    private readonly source: Source,
    private readonly job: SubjectRun,
    private readonly observer: RunObserver,
  ) {
    this.engine = createEngine(source, {
      start: job.settings.start,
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
    for (const line of scenario ? readScenario(scenario, settings.timezone) : []) {
      if (line.time > until) break;
      this.advance(line.time);
      if (this.isOver) break;
      try {
        this.feed(line);
      } catch (error) {
        if (!(error instanceof InputError) || !scenario) throw error;
        throw new InputError(error.reason, { file: scenarioLabel(scenario), line: line.line, column: 1 });
      }
    }
    if (until !== Infinity) this.advance(until);
    return {
      work: this.work,
      runaway: this.ranAway
        ? `far more work than the original does, at ${formatDuration(this.now)}`
        : undefined,
      reached: coverage ? [...this.reached] : undefined,
      constraints: [],
      notes: [],
      warnings: [...this.warnings],
    };
  }

  private get ranAway(): boolean {
    return this.work > (this.job.workLimit ?? Infinity);
  }

  private get isOver(): boolean {
    return this.observer.stopped || this.ranAway;
  }

  /** An instant at a time, so that the oracles' deadlines fall between the right rows. */
  private advance(time: number): void {
    const { start } = this.job.settings;
    while (!this.isOver) {
      const due = this.engine.nextTimer() ?? Infinity;
      const instant = Math.min(due, start + time);
      this.now = Math.max(this.now, due < start + time ? due - start : time);
      this.observer.advance(this.now);
      this.observer.progress(this.source.name);
      this.engine.advance(instant);
      this.work += 1;
      if (due > start + time) return;
    }
  }

  private feed({ time, channel, data, control }: ScenarioLine): void {
    if (control !== undefined)
      throw new InputError('a scenario for EPL has no "control" lines but its settings');
    if (channel === undefined && data === undefined) return;
    if (channel === undefined) throw new InputError('give the type of this event as its "channel"');
    this.observer.observe({ time, channel, data: data ?? {} }, time);
    this.engine.send(channel, fromTagged(data ?? {}));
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
