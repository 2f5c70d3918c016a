import os from 'node:os';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { CACHE_FOLDER, cacheIn } from '../app/project/cache';
import { MARKS_FILE, readMarks } from '../app/jobs/mark';
import type { Project, ProjectOptions } from '../app/project';
import { LIMITS } from '../lib/subjects/graph/model';
import { InputError } from '../lib/base/input/input-error';
import type { CampaignOptions } from '../lib/mutation/campaign';
import { duration, jsonObject, pairs, setting, wholeNumber } from './arguments';
import { CONFIG_FILE, findConfig } from './config';

/** The options of every command that runs a subject. Those that repeat are singular as flags. */
export interface RunFlags extends Omit<ProjectOptions, 'nodes' | 'allowModules' | 'contextStores'> {
  /** From the config file. */
  subject?: string;
  node?: ProjectOptions['nodes'];
  allowModule?: string[];
  contextStore?: ProjectOptions['contextStores'];
  json?: boolean;
}

export interface SuiteFlags extends RunFlags {
  scenario?: string[];
}

export function addRunOptions(command: Command): Command {
  return addRuntimeOptions(command)
    .argument(
      '[subject]',
      `a Node-RED flow (.json), EPL (.epl) or a model; by default the subject in ${CONFIG_FILE}`,
    )
    .option(
      '--until <duration>',
      "how long a run lasts, such as 30s or 2h (default: to the scenario's last line)",
      duration,
    );
}

/** How a subject runs. */
export function addRuntimeOptions(command: Command): Command {
  return command
    .hook('preAction', exitCleanlyOnSignal)
    .option('--seed <n>', 'the seed of every random choice (default: 1)', wholeNumber(0))
    .option(
      '--start <iso>',
      'the date and time at which a run starts (default: 2024-01-01T00:00:00Z)',
      setting('start'),
    )
    .option('--timezone <name>', 'such as Europe/Rome (default: UTC)', setting('timezone'))
    .option('--tab <name>', 'run this tab only')
    .option('--env <name=value>', 'an environment variable for the flow; repeats', pairs())
    .option(
      '--node <type=choice>',
      'for a contributed node type: real, pass or script; repeats',
      pairs(['real', 'pass', 'script']),
    )
    .option('--allow-module <name...>', 'let function nodes import these modules, which are not mocked')
    .option(
      '--user-dir <folder>',
      "where contributed nodes and modules are (default: the flow's folder, then ~/.node-red)",
    )
    .option('--settings <file>', "Node-RED's settings.js, for context stores and functionGlobalContext")
    .option('--context-store <name=kind>', 'a context store: memory or persistent; repeats', pairs())
    .option('--global-context <json>', 'what functionGlobalContext holds', jsonObject)
    .option('--node-red <folder>', 'a folder from which the Node-RED to run on is found')
    .option('--timeout <duration>', 'the processor time that one message may take (default: 5s)', duration)
    .option('--memory <megabytes>', 'the memory that a worker may use (default: 1024)', wholeNumber(256))
    .option('--json', 'print the result as JSON');
}

export function addSuiteOptions(command: Command): Command {
  return addConcurrencyOption(addRunOptions(command))
    .option('--scenario <path...>', 'scenario files, or folders of them')
    .option('--spec <file>', 'a specification, or a file of rules, that every run must satisfy')
    .option('--monitor <name>', 'the monitor node whose probes the specification sees (default: all)')
    .option('--ignore <field...>', 'fields that do not count in traces, as payload.id or CHANNEL:payload.id')
    .option('--tolerance <field=amount>', 'such as payload=0.5, payload=2% or time=250ms; repeats', pairs());
}

export function addConcurrencyOption(command: Command): Command {
  return command.option(
    '--concurrency <n>',
    'the most workers at once (default: one for each core)',
    wholeNumber(1),
  );
}

export function addMarksOption(command: Command): Command {
  return command.option(
    '--marks <file>',
    `the marks on equivalent mutants (default: ${MARKS_FILE} beside the config file)`,
  );
}

export function marksFile(command: Command): string {
  return command.opts<{ marks?: string }>().marks ?? besideConfig(command, MARKS_FILE);
}

/** Of the commands that run a campaign. */
export function addCampaignOptions(command: Command): Command {
  return addMarksOption(addSuiteOptions(command))
    .addOption(
      new Option(
        '--oracle <which>',
        'with a specification: whether it alone kills mutants, or a changed trace too',
      ).choices(['specification', 'both']),
    )
    .option(
      '--sample <n>',
      'for a graph or machine: the most mutants to draw (default: 2000)',
      wholeNumber(1, LIMITS.sample),
    )
    .option('--no-cache', 'run everything, and neither use nor keep earlier results')
    .option(
      '--cache-dir <folder>',
      `where results are kept (default: ${CACHE_FOLDER} beside the config file)`,
    );
}

/** What a campaign takes from the files beside the config. */
export function storedFor({ subject }: Project, command: Command): Pick<CampaignOptions, 'marks' | 'cache'> {
  const { cache, cacheDir = besideConfig(command, CACHE_FOLDER) } = command.opts<{
    cache: boolean;
    cacheDir?: string;
  }>();
  return { marks: readMarks(marksFile(command), subject), cache: cache ? cacheIn(cacheDir) : undefined };
}

function besideConfig(command: Command, name: string): string {
  return path.join(path.dirname(findConfig(command.parent ?? command) ?? CONFIG_FILE), name);
}

/** An exit removes scratch folders; death by a signal would not. */
function exitCleanlyOnSignal(): void {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => process.exit(128 + os.constants.signals[signal]));
  }
}

export function projectOptions({ node, allowModule, contextStore, ...flags }: RunFlags): ProjectOptions {
  return { ...flags, nodes: node, allowModules: allowModule, contextStores: contextStore };
}

export function subjectOf(argument: string | undefined, flags: RunFlags): string {
  const subject = argument ?? flags.subject;
  if (subject !== undefined) return subject;
  throw new InputError(`name the flow, or run "shakedown init flows.json" to write a ${CONFIG_FILE}`);
}

export function suiteOf(
  argument: string | undefined,
  flags: SuiteFlags,
): { subject: string; scenarios: string[] } {
  const scenarios = [...(flags.scenario ?? [])];
  // `--scenario` takes every word after it, and so a subject that comes last.
  const trailing =
    argument === undefined && scenarios.length > 1 && /\.(json|epl|mxe|use)$/i.test(scenarios.at(-1) ?? '');
  const subject = subjectOf(trailing ? scenarios.pop() : argument, flags);
  if (scenarios.length === 0)
    throw new InputError(`give --scenario PATH, or put "scenario" in ${CONFIG_FILE}`);
  return { subject, scenarios };
}
