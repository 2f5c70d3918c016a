// One campaign as a queue's worker has it: a pool, and copies of the scenarios and their traces.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Scenario } from '../../base/events/event';
import { InputError } from '../../base/input/input-error';
import { baselineOf, type Baseline } from '../runs/baseline';
import { poolRunner } from '../runs/runner';
import type { SubjectDescription } from '../../kernel/subject';
import type { PoolOptions, WorkerPool } from '../../kernel/workers/pool';
import { FIELD, type Brief, type BriefScenario, type Findings, type Order } from './protocol';

/** A scenario in memory keeps its label, but goes to the child process with each run. A larger one is streamed. */
const LARGEST_IN_MEMORY = 256 * 1024;

/** What the machine brings to every campaign. */
export interface Host {
  build: string;
  concurrency: number;
  /** Gives a portable description this machine's paths. */
  localise(subject: SubjectDescription): SubjectDescription;
  openPool(options: PoolOptions): WorkerPool;
}

/** The campaign's process has ended, and its brief with it. */
export class CampaignGone extends Error {}

export class Workplace {
  private readonly pool: WorkerPool;
  private readonly folder: string;
  private readonly baselines = new Map<number, Promise<Baseline>>();
  private otherPlatform?: Promise<boolean>;

  constructor(
    readonly brief: Brief,
    private readonly fetch: (field: string) => Promise<Buffer>,
    host: Host,
    scratch: string,
  ) {
    const { build, subject, specification, stallLimit, memoryLimitMb } = brief;
    if (build !== host.build)
      throw new InputError('it has another version of Shakedown; install the same one on both machines');
    const { concurrency } = host;
    this.pool = host.openPool({
      subject: host.localise(subject),
      specification,
      stallLimit,
      memoryLimitMb,
      concurrency,
    });
    this.folder = fs.mkdtempSync(path.join(scratch, 'campaign-'));
  }

  async run({ mutant, scenarios, whole, footprint }: Order): Promise<Findings> {
    this.otherPlatform ??= this.pool
      .ask('dependencies')
      .then((dependencies) => dependencies?.platform !== this.brief.platform);
    const otherPlatform = await this.otherPlatform;
    const baselines = await Promise.all(scenarios.map((index) => this.baseline(index)));
    const outcomes = await poolRunner(this.pool, this.brief.rules).run(mutant, baselines, {
      whole,
      footprint,
    });
    return { outcomes, otherPlatform };
  }

  async close(): Promise<void> {
    await this.pool.close();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private baseline(index: number): Promise<Baseline> {
    const baseline = this.baselines.get(index) ?? this.rehearse(index);
    this.baselines.set(index, baseline);
    return baseline;
  }

  /** If the original ran differently here, every mutant would seem killed. The run also times this machine. */
  private async rehearse(index: number): Promise<Baseline> {
    const { name, label, approval, errorKeys, pending, work } = this.brief.scenarios[index] as BriefScenario;
    const unpack = async (field: string): Promise<Buffer> => gunzipSync(await this.fetch(field));
    const save = (file: string, content: Buffer): string => {
      fs.writeFileSync(path.join(this.folder, file), content);
      return path.join(this.folder, file);
    };
    const content = await unpack(FIELD.scenario(index));
    const scenario: Scenario =
      content.length <= LARGEST_IN_MEMORY
        ? { name: label, approval, text: new TextDecoder().decode(content) }
        : { name, approval, file: save(`scenario-${index}${path.extname(label)}`, content) };
    const traceFile = save(`trace-${index}`, await unpack(FIELD.trace(index)));
    const run = await this.pool.run({
      scenario,
      settings: this.brief.rules.settings,
      useSpecification: true,
      expectedTrace: traceFile,
      knownErrors: errorKeys,
      footprint: true,
    });
    const difference =
      run.failures[0]?.reason ?? (run.pending === pending ? undefined : 'the verdict differs');
    if (difference !== undefined)
      throw new InputError(`the original runs differently there, on the scenario "${name}": ${difference}`);
    return { ...baselineOf(scenario, traceFile, run, undefined), errorKeys, work };
  }
}
