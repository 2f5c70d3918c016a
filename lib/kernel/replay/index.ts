// One scenario on the original, and on a variant if there is one, step by step and side by side.
import type { RunSettings, Scenario } from '../../base/events/event';
import { approvedTraceOf } from '../../base/events/scenario-files';
import { workLimitOf } from '../judge/work-limit';
import { isRevision, type Variant } from '../subject';
import { compareMoments, covers, leadingMark } from './model';
import type { Excerpt, Moment, Plot, Replay } from './model';
import type { SideRecord, SideRequest } from './side';
import { excerptOf } from './step-buffer';

export interface ReplayRequest {
  scenario: Scenario;
  settings: RunSettings;
  /** A mutant's id, in place of `variant`. */
  mutant?: string;
  variant?: Variant;
  /** Asks only for the excerpt around a moment. */
  around?: Moment;
  /** A file for the original's trace. */
  scratchFile: string;
}

type RecordSide = (request: SideRequest) => Promise<SideRecord>;

export function replay(request: ReplayRequest, record: RecordSide): Promise<Replay | Excerpt> {
  return request.around ? excerptAround(request.around, request, record) : wholeReplay(request, record);
}

async function excerptAround(
  around: Moment,
  { scenario, settings, variant }: ReplayRequest,
  record: RecordSide,
  wholeOriginal?: SideRecord,
): Promise<Excerpt> {
  const run = { scenario, settings, around };
  // The original's whole work sets the variant's limit, so it runs to its end unless that is known.
  const original = await record({ ...run, stepsOnly: !variant || wholeOriginal !== undefined });
  const workLimit = workLimitOf({ scenario, work: (wholeOriginal ?? original).work });
  const other = variant && (await record({ ...run, variant, stepsOnly: true, workLimit }));
  return excerptOf(original.steps, other?.steps);
}

async function wholeReplay(request: ReplayRequest, record: RecordSide): Promise<Replay> {
  const { scenario, settings, variant, scratchFile } = request;
  const files = variant && { trace: scratchFile, hashes: `${scratchFile}-hashes` };
  const run = { scenario, settings, files, around: [0, 0] as Moment };
  const original = await record({ ...run, expectedTrace: variant ? undefined : approvedTraceOf(scenario) });
  const other =
    variant &&
    (await record({
      ...run,
      variant,
      knownErrors: original.errorKeys,
      workLimit: workLimitOf({ scenario, work: original.work }),
    }));
  const judged = other ?? original;
  const marks = judged.marks.toSorted((one, another) => compareMoments(one.at, another.at));
  const opening = excerptOf(original.steps, other?.steps);
  const focus = leadingMark(marks)?.at;
  return {
    mutant: variant && { place: variant.place, element: variant.element, description: variant.description },
    ...(isRevision(variant) && { isOfAnEdit: true }),
    duration: Math.max(original.duration, judged.duration),
    ticks: { input: original.ticks.input, original: original.ticks.output, mutant: other?.ticks.output },
    plots: plotsOf(original, other),
    hasMorePlots: original.hasMorePlots || judged.hasMorePlots,
    marks,
    alike: judged.alike,
    warnings: [...original.warnings, ...judged.constraints.filter((broken) => broken !== null)],
    excerpt:
      focus && !covers(opening, focus) ? await excerptAround(focus, request, record, original) : opening,
  };
}

/** Inputs first. They are the same on both sides. */
function plotsOf(original: SideRecord, other?: SideRecord): Plot[] {
  const [ours, theirs] = [new Map(original.plots), new Map(other?.plots)];
  return [...new Map([...ours, ...theirs])]
    .map(([key, { kind, place, field }]) => ({
      kind,
      place,
      field,
      original: ours.get(key)?.points ?? [],
      mutant: kind === 'output' && other ? (theirs.get(key)?.points ?? []) : undefined,
    }))
    .sort((one, another) => one.kind.localeCompare(another.kind));
}
