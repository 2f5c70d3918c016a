// Plays each try on both versions, and hands the search what the two runs reached and came near to.
import fs from 'node:fs';
import type { Approval, RunSettings, TraceEvent } from '../../base/events/event';
import { scenarioSettings } from '../../base/events/scenario';
import { InputError } from '../../base/input/input-error';
import { objectIn } from '../../base/input/json';
import { memoized } from '../../base/structures/memo';
import { ChangeFinder, type Change, type Outcome } from '../../kernel/comparison/changes';
import {
  both,
  bothAtOnce,
  otherVersion,
  runsIn,
  type Both,
  type Version,
  type Versions,
} from '../../kernel/comparison/versions';
import { workLimitOf } from '../../kernel/judge/work-limit';
import type { WorldInput } from '../../kernel/subject/world';
import type { WorkerPool } from '../../kernel/workers/pool';
import type { Survey } from '../engine/survey';
import { TrialRunner, type PlayOptions, type Trial } from '../engine/trial-runner';
import { SECOND, withoutSteps, type Script, type Step } from '../inputs/script';
import { timesOf } from '../scan/steps';
import type { Witness } from './result';
import { lengthOf } from './scripts';
import { Spelling } from './spelling';
import { identityOf } from './survey';

export interface PairTrial extends Trial {
  /** Absent for a version whose run did not end. */
  runs: Partial<Both<Trial>>;
  outcomes: Both<Outcome>;
  changes: Change[];
}

export const changeIn = (trial: Trial | undefined, key: string): Change | undefined =>
  (trial as PairTrial | undefined)?.changes.find((change) => change.key === key);

interface Run {
  trial?: Trial;
  /** The text of its trace. */
  trace?: string;
  mishaps: Outcome['mishaps'];
}

/** In a longer run, far more work may be no storm, but only a quicker timer. */
const LONGEST_STORM = 10 * SECOND;
const IDLE: Run = { trace: '', mishaps: [] };

const verbOf = ({ key, example }: WorldInput): string | undefined =>
  key?.[0] ?? Object.keys(objectIn(example))[0];

export const approvalWith = (inputs: Approval['inputs'], tabs: Approval['tabs'] = {}): Approval => ({
  inputs,
  tabs,
  outputs: {},
  unjudged: [],
  errorKeys: [],
  notes: [],
});

export class PairRunner extends TrialRunner {
  readonly finder: ChangeFinder;
  readonly spelling: Spelling;
  /** Each plays on one version alone. */
  readonly runners: Both<TrialRunner>;
  private readonly entries: Both<Set<string>>;
  private readonly inputs: Both<Set<string>>;
  private readonly verbs: Both<Set<string | undefined>>;
  private readonly goalPoints: Set<string>;
  private readonly freeNames: string[] = [];

  constructor(
    readonly pools: Both<WorkerPool>,
    readonly versions: Versions,
    surveys: Both<Survey>,
    folder: string,
  ) {
    const { settings } = surveys.new;
    super(pools.new, settings, folder);
    this.finder = new ChangeFinder(versions);
    this.spelling = new Spelling(versions);
    // A name that the subject itself reads may be another in each version.
    const renamed = [...versions.parts.values()].flatMap(({ id, role, channels }) =>
      channels.old === channels.new || role === 'tab'
        ? []
        : Object.values(channels).map((name) => [name, id]),
    );
    const approval = approvalWith(Object.fromEntries(renamed) as Approval['inputs']);
    this.runners = both((version) => new TrialRunner(pools[version], settings, folder, { approval }));
    this.goalPoints = new Set(surveys.old.goals.flatMap(({ reachedBy }) => reachedBy));
    this.entries = both((version) => new Set(surveys[version].entries.map(({ element }) => element)));
    this.verbs = both((version) => new Set(surveys[version].world.inputs.map(verbOf)));
    this.inputs = both((version) => new Set(surveys[version].world.inputs.map(identityOf)));
  }

  /** Undefined if nothing can be said of the two. */
  override async play(script: Script, options: PlayOptions = {}): Promise<PairTrial | undefined> {
    const sides = await bothAtOnce((version) => this.playOn(version, script, options));
    const [version] = (['new', 'old'] as const).filter((each) => sides[each]?.trial);
    if (!version) return undefined;
    const main = sides[version]?.trial as Trial;
    const other = sides[otherVersion(version)] ?? (await this.explain(otherVersion(version), script, main));
    if (!other) return undefined;
    const runs = both((each) => (each === version ? (sides[version] as Run) : other));
    const settings = scenarioSettings(main.baseline.scenario, this.settings);
    const isSame = runs.old.trace === runs.new.trace && options.isPlain !== true;
    const outcomes = both((each) => ({
      events: isSame ? [] : this.eventsOf(runs[each].trace, each, settings),
      mishaps: runs[each].mishaps,
    }));
    return {
      ...this.joined(main, version === 'new' ? runs.old.trial : undefined),
      script,
      runs: both((each) => runs[each].trial),
      outcomes,
      changes: this.finder.changesIn(outcomes, this.finder.rulesFor(settings), timesOf(script)),
    };
  }

  /** What a version is given of the script: not the lines for parts that it lacks. Nothing, if no source is left. */
  scriptFor(version: Version, script: Script): Script | undefined {
    const isOwn = (step: Step): boolean => this.takes(version, step);
    let own: Script = { ...script, scene: script.scene?.filter(isOwn) };
    for (let at = own.steps.length - 1; at >= 0; at--)
      if (!isOwn(own.steps[at] as Step)) own = withoutSteps(own, at, 1);
    if (!script.settings?.focus) return own;
    // A line may fire another source in each version.
    const fired = script.steps.flatMap(({ kind }) => kind?.input.fires ?? []);
    const isOneSided = (element: string): boolean => !this.entries[otherVersion(version)].has(element);
    const focus = [
      ...(script.entries ?? []).map(({ element }) => element),
      ...fired.filter(isOneSided),
    ].filter((element) => this.entries[version].has(element));
    return focus.length > 0
      ? { ...own, settings: { ...own.settings, focus: [...new Set(focus)] } }
      : undefined;
  }

  witnessOf(script: Script, place: string, summary: string): Witness {
    const scripts = both((version) => this.scriptFor(version, script) ?? { steps: [], tail: 0 });
    return this.spelling.witnessOf(script, scripts, place, summary);
  }

  private takes(version: Version, { channel, kind }: Step): boolean {
    if (channel !== undefined) {
      const part = this.finder.partAt(channel, 'new') ?? this.finder.partAt(channel, 'old');
      const isOfTheOther = part?.isReplaced && kind && !this.inputs[version].has(identityOf(kind.input));
      return runsIn(part, version) && !isOfTheOther;
    }
    // A version with no part for files or entities knows no line that sets one.
    if (
      !kind ||
      !/^(file|state|signal)$/.test(kind.input.kind ?? '') ||
      this.verbs[version].has(verbOf(kind.input))
    )
      return true;
    const { fires = [], readBy = [] } = kind.input;
    return [...fires, ...readBy].some((element) => {
      const part = this.versions.parts.get(element);
      return runsIn(part, version) && !part?.isReplaced;
    });
  }

  private async playOn(version: Version, script: Script, options: PlayOptions): Promise<Run | undefined> {
    const own = this.scriptFor(version, script);
    if (!own) return IDLE;
    const traceName = this.freeNames.pop() ?? this.newTraceName();
    const trial = await this.runners[version].play(own, { ...options, traceName });
    const trace =
      trial && (trial.baseline.outputs > 0 ? fs.readFileSync(trial.baseline.traceFile, 'utf8') : '');
    this.freeNames.push(traceName);
    return (
      trial && { trial, trace, mishaps: trial.baseline.errors.map((error) => ({ ...error, kind: 'error' })) }
    );
  }

  /** Why a version gave no run where the other did, if that is the version's own doing. */
  private async explain(version: Version, script: Script, other: Trial): Promise<Run | undefined> {
    if (lengthOf(script) > LONGEST_STORM) return undefined;
    const scenario = this.runners[version].scenarioOf(this.scriptFor(version, script) as Script);
    const blame = (kind: 'error' | 'storm', message: string): Run => {
      const named = [...this.versions.parts.values()].filter(({ place }) => message.includes(place));
      const edited = this.versions.edits.find(({ reachedBy }) =>
        reachedBy.some((point) => other.reached.has(point)),
      );
      const [longest] = named.sort((one, another) => another.place.length - one.place.length);
      const element = (kind === 'error' ? longest?.id : undefined) ?? edited?.element ?? longest?.id ?? '';
      return { mishaps: [{ kind, element, time: 0, message }] };
    };
    try {
      const request = { scenario, settings: this.settings, workLimit: workLimitOf(other.baseline) };
      const runaway = (await this.pools[version].run(request)).failures.find(({ by }) => by === 'runaway');
      return runaway && blame('storm', runaway.reason);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return error.place?.file === this.versions.sources[version].name
        ? blame('error', error.reason)
        : undefined;
    }
  }

  private eventsOf(trace: string | undefined, version: Version, settings: RunSettings): Outcome['events'] {
    const rules = this.finder.rulesFor(settings);
    return trace
      ?.split('\n')
      .flatMap(
        (line) => (line && this.finder.restated(JSON.parse(line) as TraceEvent, version, rules)) || [],
      );
  }

  /** A point inside an edited part is another place in each version. */
  private readonly asOld = memoized((point: string): string =>
    !this.goalPoints.has(point) &&
    this.versions.edits.some(({ element, change }) => change === 'changed' && point.includes(element))
      ? `old ${point}`
      : point,
  );

  private joined(now: Trial, old: Trial | undefined): Trial {
    if (!old) return { ...now, passes: true };
    const goals = new Set(now.clues.map(({ goal }) => goal));
    const oldClues = old.clues.map((clue) => ({ ...clue, goal: this.asOld(clue.goal) }));
    return {
      ...now,
      baseline: { ...now.baseline, outputs: Math.max(now.baseline.outputs, old.baseline.outputs) },
      reached: new Set([...now.reached, ...[...old.reached].map(this.asOld)]),
      clues: [...now.clues, ...oldClues.filter(({ goal }) => !goals.has(goal))],
      stored: [...now.stored, ...old.stored],
      originalFailures: [],
      // No test is made of it, so it need not pass as one.
      passes: true,
    };
  }
}
