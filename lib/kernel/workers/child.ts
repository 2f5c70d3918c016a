import { fork, type ChildProcess } from 'node:child_process';
import { InputError } from '../../base/input/input-error';
import { WATCHDOG_MARK, type Job, type Reply } from './protocol';

const KEPT_STDERR = 16_384;
const QUICK_MS = 100;
/** A worker's life is short, and nearly all that a run makes is garbage by the next. */
const V8_TUNING = ['--min-semi-space-size=16', '--always-sparkplug'];
/** Lets a confined package use `import()`. */
const ES_MODULES = '--experimental-vm-modules';

/** The worker's process ended in the middle of a job. The message says why. */
export class WorkerDied extends Error {
  constructor(
    message: string,
    /** Whether the job is known to have passed a limit of time or memory. */
    readonly byLimit = false,
  ) {
    super(message);
  }
}

/** The process had ended before it came to the job. */
export class NeverBegun extends WorkerDied {
  constructor() {
    super('its worker had ended');
  }
}

export interface ChildOptions {
  /** The script that calls `serve`. */
  entry: string;
  memoryLimitMb: number;
  /** Whether what the subject prints goes to our standard error. */
  showConsole: boolean;
}

/** The parent's side of a worker. A process and not a thread, because a thread out of memory takes its host along. */
export class Child {
  alive = true;
  /** Whether its last job was short, so that a run in hand is likely to be over soon. */
  isQuick = false;
  private readonly process: ChildProcess;
  private readonly closed: Promise<void>;
  private stderr = '';
  /** The first is for the job in hand. */
  private readonly waiting: ((reply: Reply | WorkerDied) => void)[] = [];
  private began = 0;

  constructor(private readonly options: ChildOptions) {
    this.process = fork(options.entry, [], {
      // Flows can read the environment, so they get none of ours. Windows cannot start without SystemRoot.
      env: { SystemRoot: process.env.SystemRoot, TZ: 'UTC' },
      // A heap limit under the watchdog's makes V8 collect before garbage alone could trip it.
      execArgv: [`--max-old-space-size=${Math.ceil(options.memoryLimitMb * 0.6)}`, ...V8_TUNING, ES_MODULES],
      stdio: ['ignore', options.showConsole ? 2 : 'ignore', 'pipe', 'ipc'],
    });
    this.process.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR);
    });
    this.process.on('message', (reply: Reply) => this.answered(reply));
    this.process.on('error', (error) => (this.stderr += `\n${error.message}`));
    this.closed = new Promise((resolve) => {
      this.process.on('close', (code, signal) => {
        this.alive = false;
        this.waiting.shift()?.(this.death(signal ?? `exit code ${code}`));
        this.dropWaiting();
        resolve();
      });
    });
  }

  /** It does its jobs one at a time, in order. */
  async call<Result>(job: Job): Promise<Result> {
    const reply = await new Promise<Reply | WorkerDied>((resolve) => {
      if (this.waiting.push(resolve) === 1) this.began = performance.now();
      if (job.type !== 'run') this.isQuick = false;
      if (this.alive) this.process.send(job);
      else this.dropWaiting();
    });
    if (reply instanceof WorkerDied) throw reply;
    if ('inputError' in reply) throw new InputError(reply.inputError.reason, reply.inputError.place);
    if ('crash' in reply) throw Object.assign(new Error(reply.crash.split('\n')[0]), { stack: reply.crash });
    return reply.result as Result;
  }

  kill(): Promise<void> {
    this.process.kill('SIGKILL');
    return this.closed;
  }

  private answered(reply: Reply): void {
    const now = performance.now();
    this.isQuick = 'result' in reply && now - this.began < QUICK_MS;
    this.began = now;
    this.waiting.shift()?.(reply);
    // After a crash nothing is known of the runtime's state, and it has begun the next job already.
    if (!('crash' in reply) || this.waiting.length === 0) return;
    this.alive = false;
    this.dropWaiting();
    void this.kill();
  }

  private dropWaiting(): void {
    for (const resolve of this.waiting.splice(0)) resolve(new NeverBegun());
  }

  private death(ending: string): WorkerDied {
    const mark = this.stderr.lastIndexOf(WATCHDOG_MARK);
    if (mark !== -1) return new WorkerDied(this.stderr.slice(mark + WATCHDOG_MARK.length).trim(), true);
    if (/out of memory|invalid (array length|size|table size)/i.test(this.stderr)) {
      return new WorkerDied(
        `it needed more than the ${this.options.memoryLimitMb} MB of memory that a worker has`,
        true,
      );
    }
    const lastWords = /^\w*Error\b.*/m.exec(this.stderr)?.[0];
    return new WorkerDied(`its worker ended with ${ending}${lastWords ? ` (${lastWords})` : ''}`);
  }
}
