import vm from 'node:vm';
import { processorTime } from '../../../lib/base/time/processor-time';

/** Only the wall clock can cut work off. Work that got this share of its limit by then has had its chance. */
const FAIR_SHARE = 0.8;
const MAX_WAIT_MS = 600_000;
/** For how long a machine that was busy is taken to be so still. */
const BUSY_MS = 60_000;

/** Thrown where work was cut off midway. What that work was changing cannot be trusted again. */
export class CutOff extends Error {
  constructor(
    /** Whether the work had used its processor time. If not, the machine was busy, and it may be tried again. */
    readonly tookTooLong: boolean,
  ) {
    super('it took longer than the time limit');
  }
}

let runner: { script: vm.Script; context: { work?: () => void } } | undefined;

/** Stops synchronous work at a limit in processor time. Nothing else can interrupt a huge join or a regular expression. */
export class TimeLimit {
  private wait = 0;
  private busyUntil = 0;

  /** With no `milliseconds` there is no limit, as where a worker's watchdog sees to it. */
  constructor(readonly milliseconds: number | undefined) {}

  run(work: () => void): void {
    const { milliseconds } = this;
    if (milliseconds === undefined) return work();
    const { script, context } = (runner ??= {
      script: new vm.Script('work()'),
      context: vm.createContext({}),
    });
    if (performance.now() >= this.busyUntil) this.wait = milliseconds;
    const start = processorTime();
    context.work = work;
    try {
      script.runInContext(context, { timeout: this.wait, displayErrors: false });
    } catch (error) {
      if ((error as { code?: string } | undefined)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      const tookTooLong = processorTime() - start >= FAIR_SHARE * milliseconds || this.wait === MAX_WAIT_MS;
      this.wait = Math.min(2 * this.wait, MAX_WAIT_MS);
      this.busyUntil = tookTooLong ? 0 : performance.now() + BUSY_MS;
      throw new CutOff(tookTooLong);
    } finally {
      context.work = undefined;
    }
  }

  /** For work that changes nothing, and so can begin again when the machine was busy. */
  compute<Result>(work: () => Result): Result {
    for (;;) {
      try {
        let result!: Result;
        this.run(() => void (result = work()));
        return result;
      } catch (error) {
        if (!(error instanceof CutOff) || error.tookTooLong) throw error;
      }
    }
  }
}
