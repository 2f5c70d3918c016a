import type { Scenario, ScenarioLine } from '../../../base/events/event';
import { readScenario, scenarioLabel, scriptIn } from '../../../base/events/scenario';
import { InputError, placed } from '../../../base/input/input-error';
import type { Json } from '../../../base/input/json';
import { announceStep } from '../../../kernel/subject/steps';
import { overtimeLines } from '../../../kernel/subject/overtime';
import type { Fault } from '../../../kernel/subject/faults';
import type { RunObserver, SubjectOutcome, SubjectRun } from '../../../kernel/subject';
import { constraintsOf } from '../faults';
import type { Model } from '../model/elements';
import type { Watch } from '../mutants/watch';
import type { Probe } from '../ocl/frame';
import { OverBudget, withBudget } from '../ocl/budget';
import { bySerial } from '../state/system-state';
import { CoverageProbe } from './coverage';
import { applyRequest } from './guard';
import { attributesAsJson, toJson } from './json';
import { UnknownRequest } from './requests';
import { ScriptRun, type ScriptHost } from './script-run';

/** For one command or event. */
const MAX_STEPS = 30_000_000;
/** So many steps count as much as a message does in a flow. */
const STEPS_PER_WORK = 1000;
const MOST_REJECTIONS = 100;

/** One scenario on an empty state: a script, events, or a script and then events. */
export class ScenarioRun implements ScriptHost {
  readonly probe?: Probe;
  readonly readsFiles = true;
  readonly blamesModel: boolean;
  private readonly coverage?: CoverageProbe;
  private readonly script: ScriptRun;
  private readonly rejections: Fault[] = [];
  private time = 0;
  private work = 0;

  constructor(
    private readonly model: Model,
    private readonly job: SubjectRun,
    private readonly observer: RunObserver,
    watch?: Watch,
  ) {
    this.probe = this.coverage = job.coverage || watch ? new CoverageProbe() : undefined;
    if (this.probe && watch)
      Object.assign(this.probe, { within: watch.within.bind(watch), overlook: watch.overlook.bind(watch) });
    this.blamesModel = job.mutant !== undefined;
    this.script = new ScriptRun(model, this);
  }

  get isStopped(): boolean {
    return this.observer.stopped;
  }

  play(): SubjectOutcome {
    const { scenario, settings } = this.job;
    if (!scenario) throw new InputError('a class model does nothing by itself; give --scenario FILE');
    let runaway: string | undefined;
    this.observer.know?.({ known: ['accepted', 'rejected', 'object', 'link'] });
    try {
      for (const line of readScenario(scenario, settings.timezone)) {
        if (line.time > (settings.until ?? Infinity) || this.isStopped || this.script.faults.length > 0)
          break;
        this.observer.advance((this.time = line.time));
        announceStep(line, this.observer);
        this.feed(line, scenario);
      }
      if (settings.until !== undefined) this.observer.advance((this.time = settings.until));
      if (!this.isStopped) this.conclude();
      if (!this.isStopped) this.playOvertime(scenario);
    } catch (error) {
      if (!(error instanceof OverBudget)) throw error;
      runaway = error.message;
    }
    const { faults, warnings, scriptsRead } = this.script;
    return {
      work: Math.ceil(this.work),
      runaway,
      reached: this.job.coverage && this.coverage?.points(),
      // With no footprint a result is not kept, and no digest covers the files that a script reads.
      footprint: scriptsRead === 0 ? { woken: [], entangled: false } : undefined,
      constraints: faults.length > 0 ? faults.map(({ reason }) => reason) : [null],
      faults: [...faults, ...this.rejections],
      notes: [],
      warnings,
    };
  }

  progress(): void {
    this.observer.progress(this.model.source.name);
  }

  meter<Result>(work: () => Result): Result {
    this.progress();
    const faultsBefore = this.script.faults.length;
    const result = withBudget(this.stepsLeft, work, this.spent);
    for (const fault of this.script.faults.slice(faultsBefore)) this.blame(fault);
    return result;
  }

  output(channel: string, data: Json): void {
    if (this.isStopped) return;
    const event = { time: this.time, channel, data };
    this.observer.output(event);
    this.observer.observe(event, this.time);
  }

  /** A fault that comes after the scenario's end is none of its own. */
  private playOvertime(scenario: Scenario): void {
    const counts = [this.script.faults, this.rejections].map((list) => ({ list, length: list.length }));
    for (const line of overtimeLines(this.job, this.observer, this.time)) {
      this.observer.advance((this.time = line.time));
      this.feed(line, scenario);
    }
    for (const { list, length } of counts) list.length = length;
  }

  private get stepsLeft(): number {
    return Math.min(MAX_STEPS, Math.floor(((this.job.workLimit ?? Infinity) - this.work) * STEPS_PER_WORK));
  }

  private readonly spent = (steps: number): void => void (this.work += 1 + steps / STEPS_PER_WORK);

  /** A fault that the original does not have kills a mutant, whichever oracle judges. */
  private blame({ type = 'Fault', reason }: Fault): void {
    const { mutant } = this.job;
    if (mutant) this.observer.error({ time: this.time, place: type, element: type, message: reason });
  }

  private feed({ time, channel, data, control, line }: ScenarioLine, scenario: Scenario): void {
    const place = { file: scenarioLabel(scenario), line, column: 1 };
    if (control !== undefined) {
      const script = scriptIn(control);
      if (!script)
        throw new InputError(
          'a scenario for a class model has no "control" lines but settings and "script"',
          place,
        );
      return this.script.play({ name: script.file ?? `${place.file}:${line} (script)`, text: script.text });
    }
    if (channel === undefined && data === undefined) return;
    if (channel === undefined)
      throw new InputError('give the operation as this event\'s "channel", as in "Bin.set"', place);
    const { interpreter } = this.script;
    this.observer.observe({ time, channel, data: data ?? {} }, time);
    this.meter(() => interpreter.checker.settle());
    const outcome = applyRequest(interpreter, { operation: channel, values: data }, this.stepsLeft, {
      spent: this.spent,
    });
    if (outcome.accepted) {
      const { object, attributes, result } = outcome;
      return this.output('accepted', {
        operation: channel,
        ...(object && { object, attributes }),
        ...(result !== undefined && { result }),
      } as Json);
    }
    const { cause, violations, reason } = outcome;
    if (cause instanceof OverBudget) throw new OverBudget(placed(reason, place));
    if (cause instanceof UnknownRequest && !this.blamesModel) throw new InputError(reason, place);
    const constraints = constraintsOf(violations);
    this.output('rejected', {
      operation: channel,
      ...(constraints.length > 0 ? { constraints } : { reason }),
    });
    if (this.rejections.length < MOST_REJECTIONS)
      this.rejections.push({
        reason: placed(`${channel} is rejected: ${reason}`, { ...place, column: undefined }),
        unlessJudged: true,
      });
  }

  private conclude(): void {
    const { script } = this;
    script.finish();
    const [fault] = script.faults;
    // One that ended the script was thrown past the meter.
    if (fault) this.blame(fault);
    const { system } = script.interpreter;
    // The listing reads every attribute, which is not the scenario's doing. It does run the derivations.
    const { probe } = this;
    system.probe = probe && {
      within: probe.within,
      reach: (element) => element.kind !== 'attribute' && probe.reach(element),
      see: (site, value) => probe.see(site, value),
    };
    for (const object of [...system.objects.values()].sort(bySerial)) {
      if (this.isStopped) return;
      this.meter(() =>
        this.output('object', {
          name: object.name,
          class: object.type.name,
          attributes: attributesAsJson(system, object),
        }),
      );
    }
    for (const { association, objects, qualifiers } of system.allLinks().sort(bySerial)) {
      const values = qualifiers.flat().map(toJson);
      this.output('link', {
        association: association.name,
        objects: objects.map(toJson),
        ...(values.length > 0 && { qualifiers: values }),
      });
    }
  }
}
