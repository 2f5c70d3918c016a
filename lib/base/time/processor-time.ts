import fs from 'node:fs';

const THREAD_STATISTICS = '/proc/thread-self/schedstat';
const knowsThread = fs.existsSync(THREAD_STATISTICS);

/** The processor time that has been used, in milliseconds: by this thread on Linux, and elsewhere by the process. */
export function processorTime(): number {
  if (knowsThread) return parseInt(fs.readFileSync(THREAD_STATISTICS, 'latin1'), 10) / 1e6;
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
