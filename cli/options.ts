import os from 'node:os';
import { InvalidArgumentError, type Command } from 'commander';
import { describeSubjectFile } from '../composition';
import { parseDuration } from '../lib/events/duration';
import { DEFAULT_SETTINGS, type RunSettings } from '../lib/events/event';
import { mergeSettings } from '../lib/events/settings';
import { readSource } from '../lib/input/files';
import type { PoolOptions } from '../lib/mutation/workers/pool';
import { parseSpecification } from '../lib/spec';
import { warn } from './output';

/** The options of every command that runs a subject. */
export interface RunFlags {
  seed?: number;
  start?: string;
  timezone?: string;
  until?: number;
  tab?: string;
  timeout?: number;
  memory?: number;
  json?: boolean;
  spec?: string;
  concurrency?: number;
}

export function addRunOptions(command: Command): Command {
  return command
    .hook('preAction', exitCleanlyOnSignal)
    .argument('<subject>', 'a Node-RED flow (.json)')
    .option('--seed <n>', 'the seed of every random choice (default: 1)', wholeNumber(0))
    .option('--start <iso>', 'the date and time at which a run starts (default: 2024-01-01T00:00:00Z)')
    .option('--timezone <name>', 'such as Europe/Rome (default: UTC)')
    .option(
      '--until <duration>',
      "how long a run lasts, such as 30s or 2h (default: to the scenario's last line)",
      duration,
    )
    .option('--tab <name>', 'run this tab only')
    .option('--timeout <duration>', 'the real time that one message may take (default: 5s)', duration)
    .option('--memory <megabytes>', 'the memory that a worker may use (default: 1024)', wholeNumber(256))
    .option('--json', 'print the result as JSON');
}

/** An exit removes scratch folders; death by a signal would not. */
function exitCleanlyOnSignal(): void {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => process.exit(128 + os.constants.signals[signal]));
  }
}

export function addSuiteOptions(command: Command): Command {
  return addRunOptions(command)
    .requiredOption('--scenario <path...>', 'scenario files, or folders of them')
    .option('--spec <file>', 'a specification that every run must satisfy')
    .option('--concurrency <n>', 'the most workers at once (default: one for each core)', wholeNumber(1));
}

export function settingsFrom(flags: RunFlags): RunSettings {
  return mergeSettings(DEFAULT_SETTINGS, flags);
}

export function poolOptionsFrom(subjectFile: string, flags: RunFlags): PoolOptions {
  const specification = flags.spec === undefined ? undefined : readSource(flags.spec);
  if (specification) warn(parseSpecification(specification).warnings);
  return {
    subject: describeSubjectFile(subjectFile, { tab: flags.tab }),
    specification,
    concurrency: flags.concurrency,
    stallLimit: flags.timeout,
    memoryLimitMb: flags.memory,
  };
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function percentage(text: string): number {
  const value = Number(text.replace(/\s*%$/, '') || NaN);
  if (value >= 0 && value <= 100) return value;
  throw new InvalidArgumentError('Give a percentage from 0 to 100.');
}

function duration(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError('Write it like 500ms, 30s, 2h or 4d.');
  return milliseconds;
}
