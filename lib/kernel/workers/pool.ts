import os from 'node:os';
import type { Approval, RunSettings, Scenario } from '../../base/events/event';
import type { Source } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import type { Variables } from '../../base/secrets';
import { lostRun, ranAway, type RunResult } from '../judge';
import type { Mutant, MutantList } from '../subject/mutant';
import type { NarrowRequest } from '../judge/narrowing';
import type { ScenarioRequest } from '../judge/whole-trace';
import { replay, type ReplayRequest } from '../replay';
import type { Excerpt, Replay } from '../replay/model';
import { isRevision, type Descriptions, type SubjectDescription, type Variant } from '../subject';
import { Child, NeverBegun, WorkerDied } from './child';
import type { MemoryUse } from './protocol';

const DEFAULT_STALL_LIMIT = 5000;
const DEFAULT_MEMORY_LIMIT_MB = 1024;

export interface PoolOptions {
  subject: SubjectDescription;
  specification?: Source;
  /** The most workers at once; by default one for each core. */
  concurrency?: number;
  /** Milliseconds that a run may spend on one message or timer. */
  stallLimit?: number;
  memoryLimitMb?: number;
  showConsole?: boolean;
  signal?: AbortSignal;
}

interface Slot {
  child?: Child;
  /** How many it has been given, and has not finished. */
  jobs: number;
}

interface Waiter {
  mayQueue: boolean;
  take(slot: Slot): void;
}

/** A worker has its next short run at hand, so that it does not idle while a reply and a job cross. */
const RUNS_IN_A_WORKER = 2;

/** The original ran this scenario, so all that can be wrong, except with our own files, is the variant. */
function isVariantsDoing(error: Error, { variant, expectedTrace, saveTrace }: NarrowRequest): boolean {
  if (!variant) return false;
  const place = error instanceof InputError ? error.place : undefined;
  return !place || (place.line !== undefined && place.file !== expectedTrace && place.file !== saveTrace);
}

/** Someone else may have ended the process, so the job deserves another try. */
const diedUnexplained = (outcome: unknown): boolean => outcome instanceof WorkerDied && !outcome.byLimit;

const unlessDied =
  <Result>(fallback: Result) =>
  (error: unknown): Result => {
    if (error instanceof WorkerDied) return fallback;
    throw error;
  };

/** Runs one subject in child processes. They start when first needed, and one that dies is replaced. */
export class WorkerPool {
  readonly size: number;
  /** How many runs at once keep all the workers busy. */
  readonly capacity: number;
  readonly stallLimit: number;
  private readonly slots: Slot[];
  private readonly idle: Slot[];
  private readonly queue: Waiter[] = [];
  private readonly revisions = new Map<string, WorkerPool>();
  private closed = false;

  constructor(
    private readonly entry: string,
    private readonly options: PoolOptions,
  ) {
    this.size = options.concurrency ?? os.availableParallelism();
    this.capacity = RUNS_IN_A_WORKER * this.size;
    this.stallLimit = options.stallLimit ?? DEFAULT_STALL_LIMIT;
    this.slots = Array.from({ length: this.size }, () => ({ jobs: 0 }));
    this.idle = [...this.slots];
    options.signal?.addEventListener('abort', this.abort);
  }

  ask<Question extends keyof Descriptions>(question: Question): Promise<ReturnType<Descriptions[Question]>> {
    return this.withChild((child) => child.call({ type: 'ask', question }));
  }

  mutants(): Promise<MutantList> {
    return this.withChild((child) => child.call({ type: 'mutants' }));
  }

  /** One worker's memory after a full collection. */
  memory(): Promise<MemoryUse> {
    return this.withChild((child) => child.call({ type: 'memory' }));
  }

  /** The milliseconds of processor time that one worker has used. */
  processorTime(): Promise<number> {
    return this.withChild((child) => child.call({ type: 'processorTime' }));
  }

  /** A run that takes its worker down resolves as a runaway, and a variant that cannot run as an error. */
  async run(request: NarrowRequest, stallLimit = this.stallLimit): Promise<RunResult> {
    const attempt = (mayQueue: boolean): Promise<RunResult | Error> =>
      this.poolOf(request.variant).withChild(
        (child) =>
          child.call<RunResult>({ type: 'run', request, stallLimit }).catch(async (error: Error) => {
            if (!(error instanceof WorkerDied || isVariantsDoing(error, request))) throw error;
            // After a crash, nothing is known of the runtime's state.
            if (!(error instanceof InputError)) await child.kill();
            return error;
          }),
        mayQueue,
      );
    let result = await attempt(true);
    // Neither the run before it nor someone else's signal must count as a kill.
    if (result instanceof NeverBegun) result = await attempt(false);
    if (diedUnexplained(result)) result = await attempt(false);
    if (result instanceof WorkerDied) return lostRun({ by: 'runaway', reason: ranAway(result.message) });
    if (!(result instanceof Error)) return result;
    const cause = result instanceof InputError ? result.reason : result.message;
    return lostRun({ by: 'error', reason: `the scenario cannot run: ${cause}` });
  }

  /** The scenario, with what was approved for it put in terms of the subject as it is now. */
  async withApproval<Given extends Scenario>(scenario: Given, settings: RunSettings): Promise<Given> {
    if (!('file' in scenario) || scenario.approval) return scenario;
    const resolve = (mayRun: boolean): Promise<Approval | undefined> =>
      this.withChild((child) =>
        child
          .call<Approval>({
            type: 'approval',
            request: { scenario, settings, mayRun },
            stallLimit: this.stallLimit,
          })
          .catch(unlessDied(undefined)),
      );
    return { ...scenario, approval: (await resolve(true)) ?? (await resolve(false)) };
  }

  /** Every difference from the scenario's approved trace. None, if the run does not get far enough to say. */
  explain(request: ScenarioRequest): Promise<string[]> {
    return this.withChild((child) =>
      child.call<string[]>({ type: 'explain', request, stallLimit: this.stallLimit }).catch(unlessDied([])),
    );
  }

  /** Takes the data of a scenario's lines, and gives that and its variables with placeholders for the secrets. */
  conceal(request: ScenarioRequest, lines: Json[]): Promise<{ lines: Json[]; env: Variables }> {
    return this.withChild((child) => child.call({ type: 'conceal', request, lines }));
  }

  async replay(request: ReplayRequest): Promise<Replay | Excerpt> {
    const variant =
      request.mutant === undefined ? request.variant : await this.runnableMutant(request.mutant);
    const scenario = await this.withApproval(request.scenario, request.settings);
    return replay({ ...request, scenario, variant }, (side) =>
      this.poolOf(side.variant).withChild((child) =>
        child.call({ type: 'record', request: side, stallLimit: this.stallLimit }),
      ),
    );
  }

  /** Maps with `width` tasks at once. The earliest item's error is the one thrown. */
  async map<Item, Result>(
    items: Item[],
    task: (item: Item, index: number) => Promise<Result>,
    width = this.size,
  ): Promise<Result[]> {
    const started: Promise<Result>[] = [];
    const lane = async (): Promise<void> => {
      while (started.length < items.length) {
        const result = task(items[started.length] as Item, started.length);
        started.push(result);
        await result.catch(() => (items = []));
      }
    };
    await Promise.all(Array.from({ length: Math.min(width, items.length) }, lane));
    return Promise.all(started);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.options.signal?.removeEventListener('abort', this.abort);
    await Promise.all([
      ...this.slots.map(({ child }) => child?.kill()),
      ...[...this.revisions.values()].map((pool) => pool.close()),
    ]);
  }

  private readonly abort = (): void => void this.close();

  private poolOf(variant: Variant | undefined): WorkerPool {
    if (!isRevision(variant)) return this;
    this.checkOpen();
    const pool =
      this.revisions.get(variant.id) ??
      new WorkerPool(this.entry, { ...this.options, subject: variant.subject });
    this.revisions.set(variant.id, pool);
    return pool;
  }

  private async runnableMutant(id: string): Promise<Mutant> {
    const mutant = await this.withChild((child) => child.call<Mutant | undefined>({ type: 'mutants', id }));
    if (!mutant) throw new InputError('that mutant is gone, as the part that it changed has been edited');
    if (mutant.invalid !== undefined) throw new InputError(`that mutant cannot run: ${mutant.invalid}`);
    return mutant;
  }

  /** A worker can be killed while it starts, too. */
  private withChild<Result>(task: (child: Child) => Promise<Result>, mayQueue = false): Promise<Result> {
    return this.inSlot(task, mayQueue).catch((error: unknown) => {
      if (!diedUnexplained(error)) throw error;
      return this.inSlot(task, false);
    });
  }

  private async inSlot<Result>(task: (child: Child) => Promise<Result>, mayQueue: boolean): Promise<Result> {
    const slot =
      (this.queue.length === 0 ? this.takeSlot(mayQueue) : undefined) ??
      (await new Promise<Slot>((take) => this.queue.push({ mayQueue, take })));
    try {
      this.checkOpen();
      return await task(slot.child?.alive ? slot.child : await this.start(slot));
    } finally {
      if (--slot.jobs === 0) this.idle.push(slot);
      for (let free; this.queue[0] && (free = this.takeSlot(this.queue[0].mayQueue));)
        this.queue.shift()?.take(free);
      // A worker that we killed must not pass for a run that ran away.
      this.checkOpen();
    }
  }

  private takeSlot(mayQueue: boolean): Slot | undefined {
    const hasRoom = ({ child, jobs }: Slot): boolean =>
      mayQueue && jobs < RUNS_IN_A_WORKER && child?.alive === true && child.isQuick;
    const slot = this.idle.pop() ?? this.slots.find(hasRoom);
    if (slot) slot.jobs += 1;
    return slot;
  }

  private checkOpen(): void {
    this.options.signal?.throwIfAborted();
    if (this.closed) throw new Error('the workers have been stopped');
  }

  private async start(slot: Slot): Promise<Child> {
    const {
      subject,
      specification,
      memoryLimitMb = DEFAULT_MEMORY_LIMIT_MB,
      showConsole = false,
    } = this.options;
    const child = new Child({ entry: this.entry, memoryLimitMb, showConsole });
    slot.child = child;
    try {
      await child.call({ type: 'open', setup: { subject, specification, memoryLimitMb } });
    } catch (error) {
      await child.kill();
      throw error;
    }
    return child;
  }
}
