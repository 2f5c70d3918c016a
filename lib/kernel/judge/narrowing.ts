// Runs a mutant without the parts of the subject that cannot have a hand in its verdict. docs/guide/scale.md has the argument.
import type { TraceEvent } from '../../base/events/event';
import type { Baseline } from '../../mutation/runs/baseline';
import { judgeRun, type JudgeContext, type RunRequest, type RunResult } from '.';
import type { Mutant } from '../subject/mutant';
import type { Footprint, RunObserver, Subject, SubjectOutcome, SubjectRun } from '../subject';

/** Some of a subject's parts. It serves one run. */
export interface Narrowing {
  /** Two with the same key run the original alike, on one scenario. */
  key: string;
  /** Whether it gives the events of this channel. */
  shows(channel: string): boolean;
  run(run: SubjectRun, observer: RunObserver): Promise<SubjectOutcome>;
  /** Whether the run came to need a part that was left out, and so proves nothing. */
  readonly strayed: boolean;
}

/** What a subject may offer, so that a mutant costs less than a run of the whole. */
export interface Narrowable {
  /** `judgedAsOne`: the oracle sees the channels together. Nothing, if too little can be left out. */
  narrow(mutant: Mutant, original: Footprint, judgedAsOne: boolean): Narrowing | undefined;
}

export interface NarrowRequest extends RunRequest {
  /** What the whole original did on the scenario. With it, a mutant's run may be narrowed. */
  original?: Pick<Baseline, 'traceFile' | 'errorKeys' | 'pending' | 'work'> & { footprint: Footprint };
}

type Context = JudgeContext & { subject: Subject & Partial<Narrowable> };

/** Gives the failures that `judgeRun` would. The rest of the result may tell of the narrow run alone. */
export class NarrowJudge {
  /** Whether the narrowed original does what the whole did, by trace file and key. */
  private readonly faithful = new Map<string, boolean>();

  constructor(private readonly context: Context) {}

  async judge(request: NarrowRequest): Promise<RunResult> {
    const { original, mutant, workLimit = Infinity } = request;
    const { subject, specification } = this.context;
    const narrow = (): Narrowing | undefined =>
      original && mutant && subject.narrow?.(mutant, original.footprint, specification !== undefined);
    const narrowing = narrow();
    if (original && narrowing) {
      const key = `${original.traceFile}\n${narrowing.key}`;
      if (!this.faithful.has(key))
        this.faithful.set(key, await this.repeats(request, original, narrow() as Narrowing));
      const result = this.faithful.get(key) ? await this.within(narrowing, request) : undefined;
      // The limit on work is shared with the parts left out, which do at most the original's.
      if (result && result.work + original.work <= workLimit) return result;
    }
    return judgeRun(request, this.context);
  }

  private async repeats(
    { scenario, settings }: RunRequest,
    { traceFile, errorKeys, pending }: NonNullable<NarrowRequest['original']>,
    narrowing: Narrowing,
  ): Promise<boolean> {
    const oracles = { useSpecification: true, expectedTrace: traceFile, knownErrors: errorKeys };
    const result = await this.within(narrowing, { scenario, settings, ...oracles, stopAtFailure: true });
    return result?.failures.length === 0 && result.pending === pending;
  }

  /** Nothing, unless the whole would have ended the same way. */
  private async within(narrowing: Narrowing, request: RunRequest): Promise<RunResult | undefined> {
    const whole = this.context.subject;
    function* shown(trace: Iterable<TraceEvent>): Generator<TraceEvent> {
      for (const event of trace) if (narrowing.shows(event.channel)) yield event;
    }
    const subject = Object.assign(Object.create(whole) as Subject, {
      run: (run, observer) => narrowing.run(run, observer),
      compareWith: (expected, ...rest) => whole.compareWith(shown(expected), ...rest),
    } satisfies Partial<Subject>);
    // Whatever is thrown, the whole run throws again if it is no effect of narrowing.
    const result = await judgeRun(request, { ...this.context, subject }).catch(() => undefined);
    return narrowing.strayed || result?.failures.some(({ by }) => by === 'runaway') ? undefined : result;
  }
}
