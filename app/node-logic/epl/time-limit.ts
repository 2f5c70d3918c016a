import vm from 'node:vm';

/** Thrown where work was cut off midway. What that work was changing cannot be trusted again. */
export class TookTooLong extends Error {}

let runner: { script: vm.Script; context: { work?: () => void } } | undefined;

/** Runs synchronous work, and stops it at the limit. Nothing else can interrupt a huge join or a regular expression. */
export function withinTime(milliseconds: number | undefined, work: () => void): void {
  if (milliseconds === undefined) return work();
  const { script, context } = (runner ??= { script: new vm.Script('work()'), context: vm.createContext({}) });
  context.work = work;
  try {
    script.runInContext(context, { timeout: milliseconds, displayErrors: false });
  } catch (error) {
    const timedOut = (error as { code?: string } | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw timedOut ? new TookTooLong('it took longer than the time limit', { cause: error }) : error;
  } finally {
    context.work = undefined;
  }
}
