import type { Node } from 'node-red';
import { messageOf } from '../../../../lib/base/input/input-error';
import { inTurns, paced } from '../../../../lib/base/time/pace';
import { SteadyClock } from '../../../../lib/base/time/steady-clock';
import { WorkQueue, type Work } from '../work-queue';
import type { Keeper, NodeState, Saved } from './contract';
import { Batch, Damaged, readContents, type Contents } from './format';
import type { StateFile } from './storage';

/** The most that a crash loses, besides the time that saving takes. */
export const SAVE_EVERY_MS = 2000;
const RETRY_MS = 30_000;
/** Changes are added to a file until they are this large, and twice as large as its snapshot. */
const LEAST_CHANGES_SIZE = 256 * 1024;
const READING_SIZE = 100;

interface Gathered {
  chunks: Buffer[];
  isWhole: boolean;
}

/** Adds a node's changes to its file every two seconds, and replaces them by a snapshot when that is shorter. */
export class LiveKeeper<Part, Change> implements Keeper<Change> {
  readonly clock = new SteadyClock();
  isHeld = false;
  private readonly queue = new WorkQueue(true);
  /** Undefined while the next write must be a snapshot, as the first is. */
  private batch?: Batch;
  /** The size that further changes may have. */
  private room = 0;
  /** How many changes were recorded since the last save, and their usual size. */
  private records = 0;
  private recordSize = 0;
  private isSnapshotCurrent = true;
  private hasFailed = false;
  private isClosed = false;
  private timer?: NodeJS.Timeout;
  private saving?: Promise<void>;
  private isDue = false;
  /** For a state that rewinds: all that its file would hold. Undefined after a save that failed midway. */
  private gathered?: Buffer[] = [];

  constructor(
    private readonly node: Node,
    private readonly state: NodeState<Part, Change>,
    private readonly file: StateFile,
  ) {
    // Never at once, as `restore` may use the keeper that is being made.
    void this.queue.run(() => Promise.resolve().then(() => this.restore()));
  }

  get isLasting(): boolean {
    return this.maySave && this.file.isOnDisk && !this.hasFailed;
  }

  run<Result>(work: Work<Result>, message?: unknown): Result | Promise<Result> {
    return this.queue.run(work, message);
  }

  runFirst(work: () => Promise<void>): Promise<void> {
    return this.queue.runFirst(work);
  }

  record(describe: () => Change): void {
    const { batch } = this;
    this.records += 1;
    if (batch) {
      batch.add(describe());
      this.recordSize = batch.size / this.records;
      if (batch.size > this.room) this.batch = undefined;
    }
    this.saveSoon();
  }

  changed(): void {
    if (!this.state.changes) this.batch = undefined;
    this.saveSoon();
  }

  lastSaved(): Saved<Part, Change> | undefined {
    if (!this.gathered) throw new Error('the last save failed');
    return this.gathered.length > 0 ? savedIn(readContents(Buffer.concat(this.gathered))) : undefined;
  }

  reset(): void {
    this.isHeld = false;
    this.batch = undefined;
    this.saveSoon();
  }

  async close(isDeleted: boolean): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.queue.hurry();
    await this.queue
      .run(async () => this.state.closing?.(isDeleted))
      .catch((error: unknown) => this.complain(error));
    await this.saving;
    this.batch = undefined;
    if (isDeleted) await this.file.remove();
    else if (this.maySave && !this.isSnapshotCurrent) await this.save();
  }

  private get maySave(): boolean {
    return this.state.keep && !this.isHeld;
  }

  private async restore(): Promise<void> {
    const { file, state } = this;
    try {
      const bytes = state.keep ? await file.read() : undefined;
      const contents = bytes && readContents(bytes);
      const fits = contents !== undefined && contents.reading.kind === state.kind;
      if (!fits) await file.remove();
      await state.restore(fits ? this.open(contents) : undefined);
      if (fits && state.rewinds) this.gathered = [bytes as Buffer];
    } catch (error) {
      await this.refuse(error);
      await Promise.resolve()
        .then(() => state.restore(undefined))
        .catch((again: unknown) => this.node.error(messageOf(again), {}));
    }
  }

  private open(contents: Contents): Saved<Part, Change> {
    this.clock.resume(contents.reading);
    // For a new reading of the clock, and so that an edit of the node never meets old changes.
    this.isSnapshotCurrent = false;
    return savedIn(contents);
  }

  private async refuse(error: unknown): Promise<void> {
    const problem = `cannot go on with the kept ${this.state.plural}: ${messageOf(error)}. The node starts afresh`;
    if (this.state.waitsForReset && !(error instanceof Damaged)) {
      this.isHeld = true;
      return this.node.error(`${problem}, and stores nothing until it is reset`, {});
    }
    const name = await this.file.setAside().catch(() => undefined);
    this.node.error(name ? `${problem}. The old file is now ${name}` : problem, {});
  }

  private saveSoon(): void {
    this.isSnapshotCurrent = false;
    if (this.isDue || !this.maySave || !this.file.isOnDisk) return;
    this.isDue = true;
    if (!this.saving) this.setTimer();
  }

  private setTimer(): void {
    if (this.isClosed) return;
    const save = async (): Promise<void> => {
      await (this.saving = this.save());
      this.saving = undefined;
      if (this.isDue) this.setTimer();
    };
    this.timer = setTimeout(() => void save(), this.hasFailed ? RETRY_MS : SAVE_EVERY_MS).unref();
  }

  private async save(): Promise<void> {
    try {
      const { chunks, isWhole } = await this.queue.runFirst(() => this.gatherAndHold());
      if (chunks.length > 0) await (isWhole ? this.file.replace(chunks) : this.file.append(chunks));
      if (this.hasFailed) this.node.warn(`the ${this.state.plural} can be stored again`);
      this.hasFailed = false;
    } catch (error) {
      this.complain(error);
      [this.batch, this.isDue, this.isSnapshotCurrent] = [undefined, true, false];
    }
  }

  private async gatherAndHold(): Promise<Gathered> {
    const { gathered: earlier = [] } = this;
    this.isDue = false;
    this.gathered = undefined;
    const gathered = await this.gather();
    if (this.state.rewinds)
      this.gathered = gathered.isWhole ? gathered.chunks : earlier.concat(gathered.chunks);
    return gathered;
  }

  private async gather(): Promise<Gathered> {
    const { batch, state, records } = this;
    this.records = 0;
    const end = (ended: Batch): Buffer[] => ended.end({ ...this.clock.read(), kind: state.kind });

    if (batch && (await fill(batch, state.changes?.() ?? [], this.room))) {
      if (batch.size === 0) return { chunks: [], isWhole: false };
      this.room -= batch.size + READING_SIZE;
      this.batch &&= new Batch();
      return { chunks: end(batch), isWhole: false };
    }
    const snapshot = Batch.forSnapshot();
    // A change may come in spite of `run`, and miss the snapshot. Only `changes` will still tell of it.
    this.batch = state.changes && new Batch();
    this.isSnapshotCurrent = true;
    await fill(snapshot, state.snapshot(), Infinity);
    this.room = Math.max(2 * snapshot.size, LEAST_CHANGES_SIZE);
    // Changes that come so fast that they will not fit are not worth writing down.
    if (!this.isDue && records * this.recordSize <= this.room) this.batch = new Batch();
    return { chunks: end(snapshot), isWhole: true };
  }

  private complain(error: unknown): void {
    const isFull = ['ENOSPC', 'EDQUOT'].includes(String((error as NodeJS.ErrnoException).code));
    const cause = isFull ? 'the disk is full' : messageOf(error);
    if (!this.hasFailed)
      this.node.error(
        `the ${this.state.plural} cannot be stored, and a restart would lose them: ${cause}`,
        {},
      );
    this.hasFailed = true;
  }
}

function savedIn<Part, Change>({ parts, changes }: Contents): Saved<Part, Change> {
  return { parts: paced(parts as Iterable<Part>), changes: paced(changes as Iterable<Change>) };
}

/** Says whether they all had room. */
async function fill(batch: Batch, entries: Iterable<unknown>, room: number): Promise<boolean> {
  function* adding(): Generator<void> {
    for (const entry of entries) {
      yield batch.add(entry);
      if (batch.size > room) return;
    }
  }
  await inTurns(adding());
  return batch.size <= room;
}
