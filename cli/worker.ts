import { Option, type Command } from 'commander';
import { runWorker, type WorkerOptions } from '../app/jobs/scale';
import { InputError } from '../lib/base/input/input-error';
import { QueueAddress } from '../lib/mutation/queue/address';
import { wholeNumber } from './arguments';

interface WorkerFlags extends Pick<WorkerOptions, 'concurrency' | 'nodeRed' | 'userDir'> {
  queue?: QueueAddress;
}

/** A fault is not turned into Commander's error, which would quote the address with its password. */
export const queueOption = (description: string): Option =>
  new Option('--queue <address>', description).argParser((text) => new QueueAddress(text));

/** On a terminal it takes the place of the line of progress. */
export const notify = (text: string): void =>
  console.error(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${text}`);

export function addWorkerCommand(program: Command): void {
  program
    .command('worker')
    .description('run mutants for "mutate --queue"; whoever can write to the queue can run code here')
    .addOption(queueOption('the Redis to take mutants from, such as redis://host:6379'))
    .option('--concurrency <n>', 'the most mutants at once (default: one for each core)', wholeNumber(1))
    .option('--node-red <folder>', 'a folder from which the Node-RED to run on is found')
    .option('--user-dir <folder>', 'where contributed nodes and modules are (default: the current folder)')
    .action(work);
}

async function work({ queue, ...flags }: WorkerFlags): Promise<void> {
  if (!queue) throw new InputError("give the queue's address, such as --queue redis://host:6379");
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  await runWorker(queue, { ...flags, signal: stop.signal, onNotice: notify });
}
