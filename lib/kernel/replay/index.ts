// Runs in a worker: one scenario on the original, and on a mutant if one is named, watched step by step.
import fs from 'node:fs';
import type { RunSettings, Scenario } from '../../base/events/event';
import { scenarioSettings } from '../../base/events/scenario';
import { approvedTraceOf } from '../../base/events/scenario-files';
import { readTrace } from '../../base/events/trace';
import { InputError } from '../../base/input/input-error';
import type { JudgeContext } from '../judge';
import type { Mutant } from '../subject/mutant';
import { workLimitOf } from '../../mutation/runs/mutant-run';
import type { SubjectOutcome } from '../subject';
import { Footprints } from './footprints';
import { compareMoments, covers, leadingMark } from './model';
import type { Excerpt, Mark, Moment, Plot, Replay } from './model';
import type { Series } from './plots';
import { excerptOf } from './step-buffer';
import { Take, type TakeOptions } from './recorder';

export interface ReplayRequest {
  scenario: Scenario;
  settings: RunSettings;
  /** A mutant's id. */
  mutant?: string;
  /** Asks only for the excerpt around a moment. */
  around?: Moment;
  /** A file for the original's trace. */
  scratchFile: string;
}

type Watched = SubjectOutcome & { take: Take };

export function replay(request: ReplayRequest, context: JudgeContext): Promise<Replay | Excerpt> {
  const replayer = new Replayer(request, context);
  return request.around ? replayer.excerpt(request.around) : replayer.whole();
}

class Replayer {
  private readonly settings: RunSettings;
  private readonly mutant?: Mutant;

  constructor(
    private readonly request: ReplayRequest,
    private readonly context: JudgeContext,
  ) {
    this.settings = scenarioSettings(request.scenario, request.settings);
    if (request.mutant === undefined) return;
    this.mutant = context.subject.mutants().mutants.find(({ id }) => id === request.mutant);
    if (!this.mutant)
      throw new InputError('that mutant is gone, as the part that it changed has been edited');
    if (this.mutant.invalid !== undefined)
      throw new InputError(`that mutant cannot run: ${this.mutant.invalid}`);
  }

  async excerpt(around: Moment, wholeOriginal?: Watched): Promise<Excerpt> {
    // The original's whole work sets the mutant's limit, so it runs to its end unless that is known.
    const original = await this.run({
      side: 'original',
      around,
      reelOnly: !this.mutant || wholeOriginal !== undefined,
    });
    const mutant =
      this.mutant &&
      (await this.run({ side: 'mutant', around, reelOnly: true }, undefined, wholeOriginal ?? original));
    return excerptOf(original.take.reel, mutant?.take.reel);
  }

  async whole(): Promise<Replay> {
    const footprints = new Footprints();
    const [original, mutant] = await this.runBoth(footprints);
    const runs = mutant ? [original, mutant] : [original];
    const alike = mutant !== undefined && footprints.finish();
    const { departure } = footprints;
    const inside: Mark[] = departure ? [{ kind: 'inside', at: departure, side: 'mutant' }] : [];
    const marks = [...inside, ...(mutant ?? original).take.marks].sort((one, other) =>
      compareMoments(one.at, other.at),
    );
    const opening = excerptOf(original.take.reel, mutant?.take.reel);
    const focus = leadingMark(marks)?.at;
    const times = ({ points }: Series): number[] => [...new Set(points.map(([time]) => time))];
    const { place = '', element = '', description = '' } = this.mutant ?? {};
    return {
      mutant: this.mutant && { place, element, description },
      duration: Math.max(...runs.map(({ take }) => take.time)),
      ticks: {
        input: times(original.take.ticks.input),
        original: times(original.take.ticks.output),
        mutant: mutant && times(mutant.take.ticks.output),
      },
      plots: plotsOf(original.take, mutant?.take),
      hasMorePlots: runs.some(({ take }) => take.plots.hasMore),
      marks,
      alike,
      warnings: [
        ...original.warnings,
        ...(mutant ?? original).constraints.filter((broken) => broken !== null),
      ],
      excerpt: focus && !covers(opening, focus) ? await this.excerpt(focus, original) : opening,
    };
  }

  private async runBoth(footprints: Footprints): Promise<[original: Watched, mutant?: Watched]> {
    const { scenario, scratchFile } = this.request;
    const around: Moment = [0, 0];
    if (!this.mutant) return [await this.run({ side: 'original', around }, approvedTraceOf(scenario))];
    const file = fs.openSync(scratchFile, 'w');
    const original = await this.run({
      side: 'original',
      around,
      onOutput: (event) => fs.writeFileSync(file, `${JSON.stringify(event)}\n`),
      onMoment: (at, hash) => footprints.leave(at, hash),
    }).finally(() => fs.closeSync(file));
    const onMoment: TakeOptions['onMoment'] = (at, hash) => footprints.follow(at, hash);
    const knownErrors = original.take.errorKeys;
    return [
      original,
      await this.run({ side: 'mutant', around, knownErrors, onMoment }, scratchFile, original),
    ];
  }

  private async run(options: TakeOptions, expectedTrace?: string, original?: Watched): Promise<Watched> {
    const { settings, context } = this;
    const mutant = options.side === 'mutant' ? this.mutant : undefined;
    const expected = expectedTrace === undefined ? undefined : readTrace(expectedTrace);
    try {
      const comparison = expected && context.subject.compareWith(expected, settings, mutant);
      const take = new Take(context, { ...options, comparison });
      const workLimit = original && workLimitOf(original);
      const outcome = await context.subject.run(
        { scenario: this.request.scenario, settings, mutant, workLimit },
        take,
      );
      take.finish(outcome.runaway);
      return { ...outcome, take };
    } finally {
      expected?.return(undefined);
    }
  }
}

/** Inputs first. They are the same on both sides. */
function plotsOf(original: Take, mutant?: Take): Plot[] {
  const all = new Map([...original.plots.found, ...(mutant?.plots.found ?? [])]);
  const pointsIn = (take: Take, key: string): Plot['original'] =>
    take.plots.found.get(key)?.series.points ?? [];
  return [...all]
    .map(([key, { kind, place, field }]) => ({
      kind,
      place,
      field,
      original: pointsIn(original, key),
      mutant: kind === 'output' && mutant ? pointsIn(mutant, key) : undefined,
    }))
    .sort((one, other) => one.kind.localeCompare(other.kind));
}
