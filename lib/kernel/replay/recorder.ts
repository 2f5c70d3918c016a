import type { RunSettings, Scenario, TraceEvent } from '../../base/events/event';
import { testHeaderOf } from '../../base/events/scenario';
import type { Json } from '../../base/input/json';
import type { Violation } from '../../spec';
import type { EventNames } from '../../spec/session';
import {
  channelOf,
  describeDifference,
  type Difference,
  type TraceComparison,
} from '../comparison/difference';
import { errorKey, type JudgeContext } from '../judge';
import { ExpectationOracle } from '../judge/expectations';
import { SpecificationOracle } from '../judge/specification';
import { placeOfChannel } from '../subject/capabilities';
import type { Activity, CarriedMonitor, EventDetails, RunError, RunObserver } from '../subject/run';
import type { Mark, Moment, Side, Step } from './model';
import { Plots, Series } from './plots';
import { StepBuffer } from './step-buffer';
import { MomentSteps, textOf } from './steps';

const MOST_ERROR_KINDS = 1000;

/** An event of a trace, with the way back to its step. */
export interface PlacedEvent extends TraceEvent {
  step?: Pick<Mark, 'at' | 'index' | 'side'>;
}

export interface RecorderOptions {
  side: Side;
  scenario: Scenario;
  around: Moment;
  /** Ends the run once the buffer of steps is full. */
  stepsOnly?: boolean;
  settings: RunSettings;
  comparison?: TraceComparison;
  /** The errors that are no news. */
  knownErrors?: ReadonlySet<string>;
  onOutput?(event: PlacedEvent): void;
  onMoment?(at: Moment, hash: number): void;
}

/** Records one run of a replay. What it keeps does not grow with the run. */
export class Recorder implements RunObserver {
  readonly steps: StepBuffer;
  readonly plots = new Plots();
  readonly ticks = { input: new Series(), output: new Series() };
  readonly marks: Mark[] = [];
  readonly errorKeys = new Set<string>();
  readonly hasSpecification: boolean;
  readonly progress: (place: string) => void;
  time = 0;
  private inputs = 0;
  private current?: MomentSteps;
  private lastStep?: PlacedEvent['step'];
  private comparison?: TraceComparison;
  private readonly oracle: SpecificationOracle;
  private readonly expectations?: ExpectationOracle;

  constructor(
    private readonly context: JudgeContext,
    private readonly options: RecorderOptions,
  ) {
    this.steps = new StepBuffer(options.around);
    this.comparison = options.comparison;
    this.oracle = new SpecificationOracle(
      context.specification,
      context.subject,
      options.scenario,
      (violation) => this.noteViolation(violation),
      options.settings.focus !== undefined,
    );
    const { scenario, settings } = options;
    const header = testHeaderOf(scenario);
    const onFailure = (): void =>
      this.noteViolation({ time: this.time, reason: this.expectations?.conclude(false) ?? '' });
    this.expectations =
      header &&
      new ExpectationOracle({
        scenario,
        header,
        settings,
        subject: context.subject,
        isBrief: true,
        onFailure,
      });
    this.hasSpecification = this.oracle.isActive || header !== undefined;
    this.progress = context.progress;
  }

  get stopped(): boolean {
    return this.options.stepsOnly === true && this.steps.next !== undefined;
  }

  activity({ kind, time, place, elements, data }: Activity): void {
    if (this.oracle.inOvertime) return;
    if (kind === 'input') this.inputs += 1;
    this.step(kind, time, place, elements, textOf(data));
    if (this.options.stepsOnly || (kind !== 'input' && kind !== 'output')) return;
    this.ticks[kind].add(time, 0);
    this.plots.add(kind, place, time, data);
  }

  output(event: TraceEvent): void {
    if (this.oracle.inOvertime) return;
    this.expectations?.output(event);
    const placed = { ...event, step: this.lastStep };
    this.options.onOutput?.(placed);
    this.noteDifference(this.comparison?.add(placed));
  }

  advance(time: number): void {
    this.noteDifference(this.comparison?.advance(time));
    this.oracle.advance(time);
    if (!this.oracle.inOvertime) this.time = time;
  }

  observe(event: Json, time: number, details?: EventDetails): void {
    this.oracle.observe(event, time, details);
    this.expectations?.observe(event, time, details);
  }

  know(names: EventNames): void {
    this.oracle.know(names);
  }

  overtime(carried: CarriedMonitor[]): number | undefined {
    this.expectations?.overtime();
    return this.oracle.overtime(this.options.side === 'mutant' ? [] : carried);
  }

  error(error: RunError): void {
    if (this.oracle.inOvertime) return;
    const { time, place, element, message } = error;
    const step = this.step('error', time, place, [element], message);
    const key = errorKey(error);
    this.expectations?.error(error);
    if (this.errorKeys.size < MOST_ERROR_KINDS) this.errorKeys.add(key);
    if (!this.options.knownErrors?.has(key))
      this.mark({ kind: 'error', ...step, reason: `${place}: ${message}` });
  }

  finish(runaway: string | undefined): void {
    this.oracle.conclude(false, false);
    if (runaway !== undefined) {
      const at = this.current?.at ?? [this.time, this.inputs];
      this.mark({ kind: 'runaway', at, side: this.options.side, reason: runaway });
    } else {
      this.noteDifference(this.comparison?.advance(Infinity));
    }
    this.closeMoment();
  }

  private step(
    kind: Step['kind'],
    time: number,
    place: string,
    elements: string[],
    text: string,
  ): Required<PlacedEvent>['step'] {
    if (this.current && (time > this.current.at[0] || this.inputs > this.current.at[1])) this.closeMoment();
    this.current ??= new MomentSteps([time, this.inputs]);
    const index = this.current.add(kind, place, elements, text);
    return (this.lastStep = { at: this.current.at, index, side: this.options.side });
  }

  private closeMoment(): void {
    if (!this.current) return;
    this.steps.add(this.current);
    this.options.onMoment?.(this.current.at, this.current.hash);
    this.current = undefined;
  }

  private noteViolation({ time, reason }: Pick<Violation, 'time' | 'reason'>): void {
    // A deadline may run out after the scenario's end, and the timeline must reach it.
    this.time = Math.max(this.time, time);
    this.mark({ kind: 'violation', ...this.step('violation', time, '', [], reason), reason });
  }

  private noteDifference(difference: Difference | undefined): void {
    if (!difference) return;
    this.comparison = undefined;
    const { side } = this.options;
    const { time, step = { at: [time, 0] as Moment, side } } = (difference.actual ??
      difference.expected) as PlacedEvent;
    const reason = describeDifference(
      difference,
      placeOfChannel(this.context.subject.capabilities, channelOf(difference)),
    );
    this.mark({ kind: side === 'mutant' ? 'output' : 'approved', ...step, reason });
  }

  /** Only the first of each kind. */
  private mark(mark: Mark): void {
    if (!this.marks.some(({ kind }) => kind === mark.kind))
      this.marks.push({ ...mark, reason: mark.reason?.slice(0, 1000) });
  }
}
