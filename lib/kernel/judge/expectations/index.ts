// The expectations of a test in YAML, as an oracle of its run. docs/reference/tests.md says what each step looks at.
import type { RunSettings, Scenario, ScenarioLine, TraceEvent } from '../../../base/events/event';
import { readScenario, scenarioLabel } from '../../../base/events/scenario';
import type { OutputFilter, Step, StepMark, TestHeader } from '../../../base/events/yaml-tests/model';
import { sentenceOf } from '../../../base/events/yaml-tests/sentences';
import { InputError, placed } from '../../../base/input/input-error';
import { fieldOf, objectIn, type Json } from '../../../base/input/json';
import type { Secrets } from '../../../base/secrets';
import { secretsOfRun, type TypedSecrets } from '../../../base/secrets/scenario';
import { memoizedWeakly } from '../../../base/structures/memo';
import { formatDuration } from '../../../base/time/duration';
import type { EventNames } from '../../../spec/session';
import { RuleError } from '../../../spec/templates/rule';
import {
  placeOfChannel,
  type EventDetails,
  type NamedPart,
  type OutputNames,
  type RunError,
  type Subject,
} from '../../subject';
import { Aliases } from '../aliases';
import { objectionsTo, unknownNameIn } from './check';
import { errorHas, Filter } from './filter';
import { KnownNames } from './names';
import { Outputs, type Output } from './outputs';
import { OutputTeller } from './report';
import { StepJudge, type Objection } from './steps';

/** How long a run goes on after the test at least, to tell when a missing output does come. */
const LOOK_AHEAD_MS = 300_000;
/** Past this many, outputs that no step is about are dropped. */
const MOST_KEPT = 2000;

export interface TestRun {
  scenario: Scenario;
  header: TestHeader;
  settings: RunSettings;
  subject: Subject & { typedSecrets?: TypedSecrets };
  /** For a mutant or a replay: a failure is one line with no place, which holds after the test has moved. */
  isBrief: boolean;
  /** Hears at once that the test has failed. The words may get better until the run is over. */
  onFailure(): void;
}

interface Marked {
  mark: StepMark;
  time: number;
  line: number;
  filter?: Filter;
}

const aliasesOf = memoizedWeakly((parts: NamedPart[]) => new Aliases(parts, undefined));

const filterIn = (mark?: StepMark): OutputFilter | undefined =>
  mark && ('expect' in mark ? mark.expect : 'never' in mark ? mark.never : undefined);

const stepOf = (mark: StepMark): Step | undefined => ('input' in mark || 'wait' in mark ? undefined : mark);

export class ExpectationOracle {
  readonly warnings: string[] = [];
  private readonly lines: ScenarioLine[];
  private readonly steps: Marked[];
  private readonly outputs: Outputs;
  private readonly teller: OutputTeller;
  private readonly judge: StepJudge;
  private readonly looksBack: boolean;
  private readonly expectsErrors: boolean;
  private next = 0;
  private time = 0;
  private isOver = false;
  private limit = MOST_KEPT;
  private eventNames: string[] = [];
  private secrets?: Secrets;
  private failure?: Objection & { step?: Marked; line?: number; later?: Output };

  constructor(private readonly run: TestRun) {
    const { scenario, settings, subject, header } = run;
    this.lines = [...readScenario(scenario, settings.timezone)];
    this.steps = this.lines.flatMap(({ step: mark, time, line }) =>
      mark ? { mark, time, line, filter: this.filterOf(mark, line) } : [],
    );
    const filters = this.steps.flatMap(({ filter }) => (filter ? [filter.written] : []));
    const named = new Set(filters.flatMap(({ name }) => name ?? []));
    this.looksBack = filters.some(({ since }) => since !== undefined);
    this.expectsErrors = filters.some(({ error }) => error !== undefined);
    this.outputs = new Outputs(aliasesOf(subject.capabilities.names?.() ?? []), named);
    this.teller = new OutputTeller(
      (channel) => placeOfChannel(subject.capabilities, channel),
      (data) =>
        (this.secrets ??= secretsOfRun(
          subject.typedSecrets ?? { found: [] },
          scenario,
          settings,
        ).secrets).conceal(data),
    );
    const rules = header.exact ? subject.compare([], settings).rules : undefined;
    const counts = ({ kind, channel, names }: Output): boolean =>
      !rules?.ignoresChannel(channel) &&
      (kind === 'line' || (kind === 'debug' && names.some((name) => named.has(name))));
    this.judge = new StepJudge(this.outputs, this.teller, rules && { rules, counts });
  }

  /** Whether the test says anything of what must come out. */
  get checksAnything(): boolean {
    return this.run.header.exact === true || this.steps.some(({ mark }) => stepOf(mark));
  }

  know({ known }: EventNames): void {
    this.eventNames = known;
  }

  output(event: TraceEvent): void {
    this.outputs.addLine(event);
  }

  /** Whether the error fails the test at once, as no step could be waiting for it. */
  error(error: RunError): boolean {
    this.outputs.addError(error);
    return !this.expectsErrors && !this.allows(this.outputs.list.at(-1) as Output);
  }

  observe(event: Json, time: number, details: EventDetails = {}): void {
    if (details.isStep) return this.takeStep(event);
    const { outputs, failure } = this;
    outputs.observe(event, time, details);
    const latest = outputs.list.at(-1);
    if (
      failure?.isMissing &&
      latest &&
      latest.time > (failure.step?.time ?? 0) &&
      failure.step?.filter?.accepts(latest)
    )
      failure.later ??= latest;
    if (outputs.list.length > this.limit) this.dropIdle();
  }

  /** The test is over. Gives the time up to which the run should go on. */
  overtime(): number | undefined {
    const { until = 0 } = this.run.settings;
    this.refuseUnexpected(Infinity);
    this.isOver = true;
    const isWaiting = this.failure?.isMissing && !this.failure.later && !this.run.isBrief;
    const end = until + Math.max(LOOK_AHEAD_MS, until);
    return isWaiting && this.time < end ? end : undefined;
  }

  advance(time: number): void {
    this.time = time;
  }

  /** The uncaught errors that no step expected. */
  strayErrors(): RunError[] {
    const { list } = this.outputs;
    const taken = list.filter((output) => output.error && this.judge.claims.has(output));
    const isRepeat = ({ channel, data }: Output): boolean =>
      taken.some((other) => other.channel === channel && errorHas(String(data), String(other.data)));
    return list.flatMap((output) =>
      output.error && !isRepeat(output) && !this.allows(output) ? output.error : [],
    );
  }

  /** Why the test fails, if it does. A run that was cut short leaves its later steps unjudged. */
  conclude(isComplete: boolean): string | undefined {
    const { isBrief, scenario } = this.run;
    if (isComplete) this.refuseUnexpected(Infinity);
    const unplayed = isComplete ? this.steps[this.next] : undefined;
    if (unplayed) this.failure ??= { line: unplayed.line, details: ['The run ended before this step'] };
    if (!isBrief && isComplete) this.checkNames();
    if (!this.failure) return undefined;
    const { step, line = step?.line, details, later } = this.failure;
    const wanted = step && stepOf(step.mark);
    const lateness =
      later &&
      `It came at ${formatDuration(later.time)}, ${formatDuration(later.time - (step?.time ?? 0))} too late`;
    const [first = '', ...rest] = [
      ...(wanted ? [sentenceOf(wanted)] : []),
      ...details,
      ...(lateness ? [lateness] : []),
    ];
    if (isBrief) return [first, ...rest.slice(0, 2).map((text) => text.trim())].join(' ');
    return [placed(first, { file: scenarioLabel(scenario), line }), ...rest.map((text) => `  ${text}`)].join(
      '\n',
    );
  }

  private filterOf(mark: StepMark, line: number): Filter | undefined {
    const written = filterIn(mark);
    try {
      return written && new Filter(written, () => this.run.subject.capabilities.outputNames?.());
    } catch (error) {
      if (!(error instanceof RuleError)) throw error;
      throw new InputError(error.message, { file: scenarioLabel(this.run.scenario), line, column: 1 });
    }
  }

  private allows({ names, data }: Output): boolean {
    const { allowErrors = [] } = this.run.header;
    if (typeof allowErrors === 'boolean') return allowErrors;
    return allowErrors.some((allowed) => {
      const { name, error } = typeof allowed === 'string' ? { name: undefined, error: allowed } : allowed;
      return (name === undefined || names.includes(name)) && errorHas(String(data), error);
    });
  }

  private takeStep(context: Json): void {
    const step = this.steps[this.next++];
    if (!step) return;
    const { outputs, judge } = this;
    const { mark, time, filter } = step;
    outputs.ownEntities = new Set('input' in mark ? mark.input.entities : []);
    if ('input' in mark) this.beginInput(time);
    else if (this.failure) return;
    else if ('expect' in mark) this.object(step, judge.expect(mark.expect, filter as Filter, time));
    else if ('never' in mark) this.judgeNever(step, mark.never, filter as Filter);
    else if ('check' in mark) {
      const details = objectionsTo(mark.check, objectIn(context), outputs, this.teller);
      this.object(step, details.length > 0 ? { details } : undefined);
    }
    if (time > (this.steps[this.next - 2]?.time ?? 0)) outputs.position.wait += 1;
  }

  private judgeNever(step: Marked, never: OutputFilter, filter: Filter): void {
    this.object(step, this.judge.never(never, filter));
    const near = this.failure || this.run.isBrief ? undefined : this.judge.nearMissOf(never, filter);
    const place = { file: scenarioLabel(this.run.scenario), line: step.line };
    if (near)
      this.warnings.push(
        placed(`this step passes only by letter case: there came ${this.teller.tell(near)}`, place),
      );
  }

  private beginInput(time: number): void {
    const { outputs, judge } = this;
    this.refuseUnexpected(time);
    // Those since the input before last are kept, to tell a step that it stands too late.
    if (!this.looksBack)
      outputs.list = outputs.list.filter((output) => output.error ?? judge.isRecent(output));
    outputs.position.input += 1;
    judge.inputTime = time;
  }

  private refuseUnexpected(before: number): void {
    if (this.failure || this.isOver || !this.run.header.exact || (this.looksBack && before !== Infinity))
      return;
    const unexpected = this.judge.unexpected().filter(({ time }) => time < before);
    if (!unexpected[0]) return;
    const { time } = unexpected[0];
    const line = (this.steps.findLast((step) => step.time <= time && 'input' in step.mark) ?? this.steps[0])
      ?.line;
    this.failure = { line, details: this.teller.list('The test is exact, and no step expects', unexpected) };
    this.run.onFailure();
  }

  private object(step: Marked, objection: Objection | undefined): void {
    if (!objection) return;
    this.failure = { ...objection, step };
    this.run.onFailure();
  }

  private dropIdle(): void {
    const { outputs, failure, run } = this;
    const filters = this.steps.slice(this.next).flatMap(({ filter }) => filter ?? []);
    const isNeeded = (output: Output): boolean =>
      output.error !== undefined ||
      (!failure && (run.header.exact || filters.some((filter) => filter.isAt(output))));
    outputs.list = outputs.list.filter(
      (output, at) => at < 10 || at === outputs.list.length - 1 || isNeeded(output),
    );
    this.limit = 2 * outputs.list.length + MOST_KEPT;
  }

  /** A wrong name explains a failure, and is one by itself. */
  private checkNames(): void {
    const { subject, settings } = this.run;
    const inputs = this.lines.filter(({ step }) => !step);
    const plain: OutputNames = { parts: this.eventNames, others: [], published: [], words: [] };
    const known = new KnownNames(
      subject.capabilities.outputNames?.() ?? plain,
      subject.capabilities.names?.() ?? [],
      this.outputs.seen,
      {
        topics: inputs.map(({ data }) => fieldOf(data, 'topic')).filter((topic) => typeof topic === 'string'),
        text: JSON.stringify([settings.env, inputs.map(({ data, control }) => data ?? control)]),
      },
    );
    for (const step of this.steps) {
      const { mark, filter } = step;
      const objection =
        'check' in mark ? unknownNameIn(mark.check, known) : filter && known.objectionTo(filter.written);
      const isFailed = step === this.failure?.step;
      if (objection)
        this.failure = { step, details: [objection, ...(isFailed ? (this.failure?.details ?? []) : [])] };
      if (objection || isFailed) return;
    }
  }
}
