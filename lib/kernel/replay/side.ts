// Runs in a worker: one side of a replay, step by step.
import fs from 'node:fs';
import { scenarioSettings } from '../../base/events/scenario';
import type { RunSettings, Scenario } from '../../base/events/event';
import type { JudgeContext } from '../judge';
import { comparisonSettings, expectedEvents } from '../judge/expectation';
import { asMutant, type SubjectOutcome, type Variant } from '../subject';
import type { Mark, Moment, Plot, Point } from './model';
import { MomentHashes } from './moment-hashes';
import type { Series } from './plots';
import { Recorder } from './recorder';
import type { KeptSteps } from './step-buffer';

export interface SideRequest {
  scenario: Scenario;
  settings: RunSettings;
  /** Absent: the original runs. */
  variant?: Variant;
  around: Moment;
  /** Ends the run once the steps around that moment are known. */
  stepsOnly?: boolean;
  workLimit?: number;
  knownErrors?: string[];
  expectedTrace?: string;
  /** The original writes its trace and the hashes of its moments to these files, and a variant is held to them. */
  files?: { trace: string; hashes: string };
}

/** Plain JSON. */
export interface SideRecord extends Pick<SubjectOutcome, 'work' | 'warnings' | 'constraints'> {
  duration: number;
  steps: KeptSteps;
  marks: Mark[];
  errorKeys: string[];
  ticks: Record<Plot['kind'], number[]>;
  plots: [key: string, Pick<Plot, 'kind' | 'place' | 'field'> & { points: Point[] }][];
  hasMorePlots: boolean;
  /** Whether every step of a variant was seen to be the original's. */
  alike: boolean;
}

export async function recordSide(request: SideRequest, context: JudgeContext): Promise<SideRecord> {
  const { scenario, variant, around, stepsOnly, workLimit, files } = request;
  const settings = scenarioSettings(scenario, request.settings);
  const expectedTrace = (variant && files?.trace) ?? request.expectedTrace;
  const expected = expectedTrace === undefined ? undefined : expectedEvents(expectedTrace, scenario);
  const hashes = files && (variant ? MomentHashes.load(files.hashes) : new MomentHashes());
  const traceFile = files && !variant ? fs.openSync(files.trace, 'w') : undefined;
  try {
    const recorder = new Recorder(context, {
      side: variant ? 'mutant' : 'original',
      scenario,
      around,
      stepsOnly,
      settings,
      comparison:
        expected && context.subject.compare(expected, comparisonSettings(settings, scenario), variant),
      knownErrors: new Set(request.knownErrors),
      onOutput: (event) =>
        traceFile === undefined || fs.writeFileSync(traceFile, `${JSON.stringify(event)}\n`),
      onMoment: (at, hash) => (variant ? hashes?.check(at, hash) : hashes?.add(at, hash)),
    });
    const outcome = await context.subject.run(
      { scenario, settings, mutant: asMutant(variant), workLimit },
      recorder,
    );
    recorder.finish(outcome.runaway);
    if (files && !variant) hashes?.save(files.hashes);
    const alike = Boolean(variant && hashes?.finish());
    const inside: Mark[] = hashes?.departure
      ? [{ kind: 'inside', at: hashes.departure, side: 'mutant' }]
      : [];
    return { ...summaryOf(recorder, outcome), marks: [...inside, ...recorder.marks], alike };
  } finally {
    expected?.return(undefined);
    if (traceFile !== undefined) fs.closeSync(traceFile);
  }
}

function summaryOf(
  { time, steps, errorKeys, ticks, plots }: Recorder,
  { work, warnings, unchecked = [], constraints }: SubjectOutcome,
): Omit<SideRecord, 'marks' | 'alike'> {
  const times = ({ points }: Series): number[] => [...new Set(points.map(([at]) => at))];
  return {
    ...{ work, constraints, steps },
    warnings: [...warnings, ...unchecked],
    duration: time,
    errorKeys: [...errorKeys],
    ticks: { input: times(ticks.input), output: times(ticks.output) },
    plots: [...plots.found].map(([key, { series, ...plot }]) => [key, { ...plot, points: series.points }]),
    hasMorePlots: plots.hasMore,
  };
}
