import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { HttpError } from '../http-error';
import type { Log } from '../log';
import type { Change } from '../state/change';
import type { Part } from '../state/service-state';
import { causeOf, isDiskFull, syncFolderOf, writeAt, writeDurably } from './files';
import { encode, encodeSnapshot } from './format';

const UPKEEP_MS = 1000;
const LEAST_LOG_BYTES = 4 * 1024 * 1024;
const TAKEN = 'the journal was deleted or replaced, perhaps by another monitor; restart this one';

export interface StoreSettings {
  file: string;
  snapshot(): Iterable<Part>;
  /** Whether replies wait for the disk itself. */
  fsync: boolean;
  /** How long the changes may grow before a snapshot replaces them, unless the snapshot is longer. */
  logBytes?: number;
  log: Log;
}

/** Appends changes to the journal, and replaces it with a snapshot when it has grown. */
export class Store extends EventEmitter<{ recovered: [] }> {
  /** Why nothing can be stored at present. */
  failure?: string;
  size = 0;
  private descriptor?: number;
  private compactAt = 0;
  private isDirty = false;
  private isClosed = false;
  /** Flushes take turns, so that a file is never replaced under one. */
  private turn = Promise.resolve();
  private waiting?: Promise<void>;
  private readonly timer: NodeJS.Timeout;

  /** Starts from a snapshot, which also leaves a torn record behind. On a full disk it starts as failing. */
  constructor(private readonly settings: StoreSettings) {
    super();
    try {
      this.compact();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      this.fail(error);
    }
    this.timer = setInterval(() => void this.flush(), UPKEEP_MS).unref();
  }

  /** When this returns, the system has the change, and the death of the process cannot lose it. */
  append(change: Change): void {
    if (this.isClosed) throw new HttpError(503, 'the monitor is stopping');
    this.refuseIfFailing();
    try {
      this.size = writeAt(this.descriptor as number, encode(change), this.size);
      this.checkOwnership();
    } catch (error) {
      this.fail(error);
      this.refuseIfFailing();
    }
    this.isDirty = true;
    if (this.size >= this.compactAt) void this.flush();
  }

  /** What a reply must wait for, if anything. */
  settled(): Promise<void> | undefined {
    return this.settings.fsync ? this.flush().then(() => this.refuseIfFailing()) : undefined;
  }

  /** Leaves only a snapshot, so that the next start, perhaps of a later release, has nothing to judge again. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    this.isClosed = true;
    this.compactAt = 0;
    await this.flush();
    this.closeFile();
  }

  /** Everyone who asks before the next flush begins shares it. */
  private flush(): Promise<void> {
    this.waiting ??= this.turn = this.turn.then(async () => {
      this.waiting = undefined;
      if (this.failure === TAKEN) return;
      try {
        if (this.failure !== undefined || this.size >= this.compactAt) return this.renew();
        if (!this.isDirty) return;
        this.isDirty = false;
        await promisify(fs.fdatasync)(this.descriptor as number);
      } catch (error) {
        this.fail(error);
      }
    });
    return this.waiting;
  }

  /** After a failed write or sync the file cannot be trusted, so recovery is a new one, written from memory. */
  private renew(): void {
    this.checkOwnership();
    this.compact();
    if (this.failure === undefined) return;
    this.failure = undefined;
    this.settings.log('info', 'storage-recovered', 'the monitor can store events again');
    this.emit('recovered');
  }

  private compact(): void {
    const { file, snapshot, logBytes = LEAST_LOG_BYTES } = this.settings;
    const draft = `${file}.new`;
    if (this.descriptor === undefined) fs.mkdirSync(path.dirname(file), { recursive: true });
    const size = writeDurably(draft, encodeSnapshot(snapshot()));
    // Windows cannot replace a file that is open.
    this.closeFile();
    fs.renameSync(draft, file);
    syncFolderOf(file);
    this.descriptor = fs.openSync(file, 'r+');
    this.size = size;
    this.compactAt = size + Math.max(size, logBytes);
    this.isDirty = false;
  }

  /** The lock does not reach into another container, but a monitor there replaces the file as it starts. */
  private checkOwnership(): void {
    if (this.descriptor !== undefined && fs.fstatSync(this.descriptor).nlink === 0) throw new Error(TAKEN);
  }

  private closeFile(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }

  private fail(error: unknown): void {
    const cause = causeOf(error);
    const { file, log } = this.settings;
    if (cause !== this.failure) log('error', 'storage-failed', `${file}: cannot store events: ${cause}`);
    this.failure = cause;
  }

  private refuseIfFailing(): void {
    if (this.failure !== undefined)
      throw new HttpError(503, `the monitor cannot store events: ${this.failure}`);
  }
}
