// Results of earlier campaigns, reused where nothing that they rest on has changed. docs/reference/reuse.md has the argument.
import type { Scenario } from '../../base/events/event';
import { readChunks } from '../../base/input/files';
import { withoutSecrets } from '../../base/secrets/variables';
import { messageOf } from '../../base/input/input-error';
import type { Reuse } from '../results';
import type { Baseline } from '../runs/baseline';
import { contentOf } from '../identity';
import { longDigest } from '../../base/structures/digests';
import type { Failure } from '../../kernel/judge';
import type { Mutant } from '../../kernel/subject/mutant';
import type { KillRules } from '../runs/mutant-run';
import type { RowRequest, Runner } from '../runs/runner';
import type { Part } from '../../kernel/subject';
import type { PoolOptions, WorkerPool } from '../../kernel/workers/pool';
import { Column, keyOf, type Cell } from './column';
import { Store } from './store';

export interface CacheOptions {
  folder: string;
  /** A digest of the code that runs and judges. */
  build: string;
}

export class ResultCache {
  readonly reuse: Reuse = { reused: 0, total: 0 };
  private readonly store: Store;
  private readonly hasSpecification: boolean;
  private readonly hasSecrets: boolean;
  private readonly keys = new Map<Scenario, string>();
  private readonly contents: Map<Scenario, string>;
  private readonly setup: unknown[];
  private current?: Set<string>;
  private parts?: Map<string, Part>;
  /** Those opened or added to since the last save. */
  private readonly unsaved = new Set<Scenario>();
  private readonly columns = new Map<Scenario, Column>();

  /** Make it before anything runs, so that it can tell a scenario that was edited on the way. */
  constructor(
    { folder, build }: CacheOptions,
    options: PoolOptions & { scenarios: Scenario[] },
    private readonly rules: KillRules,
  ) {
    const { subject, specification, stallLimit, memoryLimitMb } = options;
    const { kind, source } = subject;
    const running = [build, process.versions, process.platform, process.arch, stallLimit, memoryLimitMb];
    const settings = withoutSecrets(rules.settings);
    this.hasSecrets = settings !== rules.settings;
    this.setup = [running, kind, source.name, subject.options, specification, { ...rules, settings }];
    this.hasSpecification = specification !== undefined;
    this.store = new Store(folder);
    this.contents = new Map(options.scenarios.map((scenario) => [scenario, contentOf(scenario)]));
  }

  async open(pool: WorkerPool): Promise<void> {
    const dependencies = await pool.ask('dependencies');
    if (!dependencies)
      this.reuse.obstacle = 'the subject runs code from outside its file, which may have changed';
    this.setup.push(dependencies?.platform);
    this.parts = dependencies && new Map(dependencies.parts.map((part) => [part.name, part]));
  }

  /** As the runner's `run`, with no run where an earlier one will do. */
  async failuresOf(
    runner: Runner,
    mutant: Mutant,
    baselines: Baseline[],
    { whole, abandoned }: Omit<RowRequest, 'footprint'>,
  ): Promise<(Failure | undefined)[]> {
    const cells: { baseline: Baseline; column?: Column; known?: { failure?: Failure } }[] = [];
    for (const baseline of baselines) {
      const column = this.parts && this.columnOf(baseline, this.parts);
      cells.push({ baseline, column, known: column?.recall(mutant) });
      if (!whole && cells.at(-1)?.known?.failure) break;
    }
    const unknown = cells.filter(({ known }) => !known).map(({ baseline }) => baseline);
    const fresh =
      unknown.length > 0 ? await runner.run(mutant, unknown, { whole, abandoned, footprint: true }) : [];
    const failures: (Failure | undefined)[] = [];
    for (const { baseline, column, known } of cells) {
      const outcome = known ? undefined : fresh.shift();
      if (!outcome) this.reuse.reused += 1;
      else if (column) {
        column.keep(mutant, outcome);
        this.unsaved.add(baseline.scenario);
      }
      this.reuse.total += 1;
      failures.push((known ?? outcome)?.failure);
      if (!whole && failures.at(-1)) break;
    }
    return failures;
  }

  /** Keeps the results of these mutants, and forgets those of any that are gone. */
  save(mutants: Mutant[]): void {
    const current = (this.current ??= new Set(mutants.map(keyOf)));
    try {
      const entries = [...this.unsaved].flatMap((scenario): [string, string][] => {
        const kept = [...(this.columns.get(scenario) as Column).cells].filter(([mutant]) =>
          current.has(mutant),
        );
        return contentOf(scenario) === this.contents.get(scenario)
          ? [[this.keys.get(scenario) as string, JSON.stringify(kept)]]
          : [];
      });
      if (entries.length > 0) this.store.write(entries);
      this.unsaved.clear();
    } catch (error) {
      this.reuse.obstacle = messageOf(error);
    }
  }

  private columnOf(baseline: Baseline, parts: Map<string, Part>): Column {
    const { scenario } = baseline;
    let column = this.columns.get(scenario);
    if (!column) {
      const key = this.keyOfColumn(baseline);
      this.keys.set(scenario, key);
      const stored = JSON.parse(this.store.read(key) ?? '[]') as [string, Cell][];
      column = new Column(parts, baseline, this.hasSpecification, new Map(stored));
      this.columns.set(scenario, column);
      this.unsaved.add(scenario);
    }
    return column;
  }

  private keyOfColumn({ scenario, traceFile, reached = new Set() }: Baseline): string {
    // A short secret could be guessed from a digest, so what the original did with it stands in its place.
    const effect = this.hasSecrets ? [longDigest(readChunks(traceFile)), [...reached].sort()] : [];
    return longDigest([JSON.stringify([this.setup, this.contents.get(scenario), scenario.approval, effect])]);
  }
}
