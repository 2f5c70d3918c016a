// Plays the user's own scenarios on both versions, and sums up what each output did.
import fs from 'node:fs';
import path from 'node:path';
import type { RunSettings, Scenario, TraceEvent } from '../../base/events/event';
import { readScenario, scenarioSettings } from '../../base/events/scenario';
import { readTrace } from '../../base/events/trace';
import { InputError } from '../../base/input/input-error';
import { longDigest } from '../../base/structures/digests';
import { formatDuration } from '../../base/time/duration';
import { ChangeFinder, type Change, type Outcome } from '../../kernel/comparison/changes';
import type { FieldRules } from '../../kernel/comparison/field-rules';
import {
  both,
  bothAtOnce,
  VERSIONS,
  type Both,
  type Version,
  type Versions,
} from '../../kernel/comparison/versions';
import type { RunResult } from '../../kernel/judge';
import { selectScenarios } from '../../kernel/suite/selection';
import type { WorkerPool } from '../../kernel/workers/pool';
import { approvalWith } from './pair-runner';
import { byKind, sentenceOf, whereOf, type Difference, type History, type Total } from './result';
import { asCode, sayChange, showAddress } from './sentences';
import { Spelling } from './spelling';
import { sayTallies, Tally } from './tally';

/** Traces are compared in pieces of about this many events, so that memory stays flat. */
const WINDOW = { usual: 5000, most: 200_000 };
const MOST_ADDRESSES = 12;
const OTHER_SEEDS = 2;

export interface Played {
  scenario: Scenario;
  runs: Both<RunResult>;
  differs: boolean;
}

/** Cuts both traces at the same times, in gaps that no tolerance of time spans. */
function* windowsOf(traces: Both<Iterator<TraceEvent>>, tolerance: number): Generator<Both<TraceEvent[]>> {
  const pull = (version: Version): TraceEvent | undefined =>
    traces[version].next().value as TraceEvent | undefined;
  const heads = both(pull);
  let [window, last] = [both((): TraceEvent[] => []), -Infinity];
  while (heads.old ?? heads.new) {
    const version = (heads.old?.time ?? Infinity) <= (heads.new?.time ?? Infinity) ? 'old' : 'new';
    const event = heads[version] as TraceEvent;
    const size = window.old.length + window.new.length;
    if (
      (size >= WINDOW.usual && event.time > last + tolerance) ||
      (size >= WINDOW.most && event.time > last)
    ) {
      yield window;
      window = both(() => []);
    }
    window[version].push(event);
    [last, heads[version]] = [event.time, pull(version)];
  }
  yield window;
}

export class HistoryPlayer {
  readonly played: Played[] = [];
  /** The first of each change, by its key. */
  readonly differences = new Map<string, Difference>();
  readonly notes: string[] = [];
  /** By part, and then by the address of its events. */
  private readonly tallies = new Map<string, Map<string | undefined, Both<Tally>>>();
  private readonly finder: ChangeFinder;
  private duration = 0;

  constructor(
    private readonly pools: Both<WorkerPool>,
    private readonly versions: Versions,
    private readonly settings: RunSettings,
    private readonly folder: string,
  ) {
    this.finder = new ChangeFinder(versions);
  }

  async playAll(given: Scenario[]): Promise<void> {
    const { scenarios, notes } = await selectScenarios(this.pools.new, given, this.settings);
    const aliases = new Spelling(this.versions).aliases();
    this.notes.push(...notes);
    for (const scenario of scenarios) {
      const { inputs, tabs } = scenario.approval ?? {};
      const approval = approvalWith({ ...aliases.inputs, ...inputs }, { ...aliases.tabs, ...tabs });
      await this.play({ ...scenario, approval });
    }
  }

  get history(): History | undefined {
    if (this.played.length === 0) return undefined;
    const changed = new Map(
      [...this.differences.values()].filter(({ kind }) => kind !== 'error').map((each) => [each.node, each]),
    );
    const totals = [...changed.values()]
      .sort(byKind)
      .flatMap(({ node, place }) => this.totalsOf(node, place));
    const unchanged = [...this.tallies.keys()].filter((node) => !changed.has(node)).length;
    return { scenarios: this.played.length, duration: this.duration, totals, unchanged };
  }

  private totalsOf(node: string, place: string): Total[] {
    const all = [...(this.tallies.get(node) ?? [])];
    const totalOf = (words: string, tallies: Both<Tally>[]): Total => ({
      node,
      place,
      ...sentenceOf(words),
      messages: both((version) => tallies.reduce((sum, each) => sum + each[version].messages, 0)),
    });
    const totals = all.flatMap(([address, tallies]) => {
      const said = sayTallies(tallies).join('; it ');
      return said
        ? totalOf(`${address && all.length > 1 ? `for ${address} ` : ''}it ${said}`, [tallies])
        : [];
    });
    const words = 'it sends as many messages as before, but other ones or at other times';
    return totals.length > 0
      ? totals
      : [
          totalOf(
            words,
            all.map(([, tallies]) => tallies),
          ),
        ];
  }

  private async play(scenario: Scenario): Promise<void> {
    const settings = scenarioSettings(scenario, this.settings);
    const runs = await this.run(scenario, this.settings);
    if (!runs) return;
    const rules = this.finder.rulesFor(settings);
    const outcomes = both((version) => outcomeOf(runs[version]));
    const changes = this.finder.changesIn(outcomes, rules);
    const hasEnded = VERSIONS.every((version) => outcomes[version].events);
    const traces = both((version) => this.eventsOf(version, rules));
    for (const window of hasEnded ? windowsOf(traces, rules.timeTolerance) : []) {
      for (const version of VERSIONS)
        for (const event of window[version]) this.tallyOf(event)[version].add(event);
      const found = this.finder.changesIn(
        both((version) => ({ events: window[version], mishaps: [] })),
        rules,
      );
      changes.push(...found.filter(({ key }) => !changes.some((change) => change.key === key)));
    }
    let end = 0;
    for (const { time } of readScenario(scenario, settings.timezone)) end = time;
    this.duration += settings.until ?? end;
    for (const tallies of [...this.tallies.values()].flatMap((byAddress) => [...byAddress.values()]))
      for (const version of VERSIONS) tallies[version].endAt(settings.until ?? end);

    const news = changes.filter(({ key }) => !this.differences.has(key));
    for (const change of this.versions.usesChance && news.length > 0
      ? await this.steady(scenario, news, rules)
      : news)
      this.differences.set(change.key, this.differenceOf(change, scenario));
    this.played.push({ scenario, runs, differs: changes.length > 0 });
  }

  /** Nothing, if only one version can play it. */
  private async run(scenario: Scenario, settings: RunSettings): Promise<Both<RunResult> | undefined> {
    const { old, new: now } = await bothAtOnce((version) =>
      this.pools[version]
        .run({ scenario, settings, coverage: 'goals', saveTrace: this.traceFile(version) })
        .catch((error: unknown) => {
          if (error instanceof InputError) return error;
          throw error;
        }),
    );
    if (!(old instanceof InputError) && !(now instanceof InputError)) return { old, new: now };
    if (old instanceof InputError && now instanceof InputError) throw now;
    const [version, { reason }] = (old instanceof InputError ? ['old', old] : ['new', now]) as [
      Version,
      InputError,
    ];
    this.notes.push(`the ${version} version cannot play "${scenario.name}": ${reason}`);
    return undefined;
  }

  /** Those at parts that do the same with other random numbers. The search judges the others by many short runs. */
  private async steady(scenario: Scenario, changes: Change[], rules: FieldRules): Promise<Change[]> {
    const digestsOf = (runs: Both<RunResult> | undefined): string[] =>
      changes.map(({ element, mishap }) => {
        const channel = this.versions.parts.get(element)?.channels.new;
        const texts = function* (events: Iterable<TraceEvent>): Generator<string> {
          for (const event of events) if (event.channel === channel) yield JSON.stringify(event);
        };
        return VERSIONS.map((version) =>
          mishap
            ? runs?.[version].errors.some((error) => error.element === element)
            : longDigest(texts(this.eventsOf(version, rules))),
        ).join();
      });
    const all: string[][] = [];
    for (let more = 0; more <= OTHER_SEEDS; more++)
      all.push(digestsOf(await this.run(scenario, { ...this.settings, seed: this.settings.seed + more })));
    const isSteady = (_: Change, at: number): boolean => all.every((digests) => digests[at] === all[0]?.[at]);
    for (const { element } of changes.filter((change, at) => !isSteady(change, at)))
      this.notes.push(
        `${this.versions.parts.get(element)?.place ?? element} rests on random numbers, so it is not summed up`,
      );
    return changes.filter(isSteady);
  }

  private traceFile(version: Version): string {
    return path.join(this.folder, `history-${version}`);
  }

  private *eventsOf(version: Version, rules: FieldRules): Generator<TraceEvent> {
    for (const given of fs.existsSync(this.traceFile(version)) ? readTrace(this.traceFile(version)) : []) {
      const event = this.finder.restated(given, version, rules);
      if (event) yield event;
    }
  }

  private tallyOf({ channel, data }: TraceEvent): Both<Tally> {
    const node = this.finder.partAt(channel, 'new')?.id ?? channel;
    const byAddress = this.tallies.get(node) ?? new Map<string | undefined, Both<Tally>>();
    const own = showAddress(data);
    const address = byAddress.has(own) || byAddress.size < MOST_ADDRESSES ? own : 'the rest';
    const tallies = byAddress.get(address) ?? both(() => new Tally());
    this.tallies.set(node, byAddress.set(address, tallies));
    return tallies;
  }

  private differenceOf(change: Change, scenario: Scenario): Difference {
    const words = sayChange(change, (time) => ` at ${formatDuration(time)}`);
    return {
      ...whereOf(change, this.versions),
      ...sentenceOf(`in ${asCode(scenario.name)}, ${words}`),
      causes: [],
      needs: [],
      witness: { given: scenario.name, ...('file' in scenario && { file: scenario.file }) },
    };
  }
}

function outcomeOf({ errors, failures }: RunResult): Outcome {
  const storm = failures.find(({ by }) => by === 'runaway');
  const mishaps: Outcome['mishaps'] = errors.map((error) => ({ ...error, kind: 'error' }));
  return storm
    ? { mishaps: [{ kind: 'storm', element: '', time: 0, message: storm.reason }] }
    : { events: [], mishaps };
}
