// Runs a mutant without the parts of the subject that cannot have a hand in its verdict. docs/reference/reuse.md has the argument.
import fs from 'node:fs';
import type { Scenario, TraceEvent } from '../../base/events/event';
import { scenarioSettings } from '../../base/events/scenario';
import { asMutant, type Footprint, type Narrowing } from '../subject';
import { judgeRun, type JudgeContext, type NarrowRun, type RunRequest, type RunResult } from '.';
import { expectedEvents } from './expectation';

export interface NarrowRequest extends RunRequest {
  /** What the whole original did on the scenario. With it, a mutant's run may be narrowed. */
  original?: { traceFile: string; errorKeys: string[]; pending: boolean; work: number; footprint: Footprint };
}

const LONGEST_KEPT = 256 * 1024;

/** Gives the failures that `judgeRun` would. The rest of the result may tell of the narrow run alone. */
export class NarrowJudge {
  /** Whether the narrowed original does what the whole did, by trace file and key. */
  private readonly faithful = new Map<string, boolean>();

  /** The events of the original that a narrowing shows, by the same key. */
  private readonly shares = new Map<string, TraceEvent[]>();
  private bytesLeft = 16_000_000;

  constructor(private readonly context: JudgeContext) {}

  async judge(request: NarrowRequest): Promise<RunResult> {
    const { scenario, settings, workLimit = Infinity } = request;
    // A focus is narrow already.
    const isFocused = (): boolean =>
      (scenario ? scenarioSettings(scenario, settings) : settings).focus !== undefined;
    const original = request.original && !isFocused() ? request.original : undefined;
    const mutant = asMutant(request.variant);
    const { subject, specification } = this.context;
    const narrow = (): Narrowing | undefined =>
      original &&
      mutant &&
      subject.capabilities.narrow?.(mutant, original.footprint, specification !== undefined);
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

  private *shareOf({ key, shows }: Narrowing, file: string, scenario?: Scenario): Generator<TraceEvent> {
    const name = `${file}\n${key}`;
    if (!this.shares.has(name) && this.bytesLeft > 0) {
      const { size } = fs.statSync(file);
      if (size <= LONGEST_KEPT) {
        const events = [...expectedEvents(file, scenario)].filter(({ channel }) => shows(channel));
        this.bytesLeft -= JSON.stringify(events).length;
        this.shares.set(name, events);
      }
    }
    const kept = this.shares.get(name);
    if (kept) yield* kept;
    else for (const event of expectedEvents(file, scenario)) if (shows(event.channel)) yield event;
  }

  /** Nothing, unless the whole would have ended the same way. */
  private async within(narrowing: Narrowing, request: RunRequest): Promise<RunResult | undefined> {
    // Whatever is thrown, the whole run throws again if it is no effect of narrowing.
    const expected: NarrowRun['expected'] = (...trace) => this.shareOf(narrowing, ...trace);
    const result = await judgeRun(request, this.context, { run: narrowing.run, expected }).catch(
      () => undefined,
    );
    return narrowing.hasStrayed() || result?.failures.some(({ by }) => by === 'runaway') ? undefined : result;
  }
}
