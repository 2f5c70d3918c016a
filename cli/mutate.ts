import fs from 'node:fs';
import type { Command } from 'commander';
import { withDiagnosis } from '../app/jobs/diagnosis';
import { runCampaignAndSearch } from '../app/jobs/improve';
import { loadProject } from '../app/project';
import { findScenarios } from '../lib/base/events/scenario-files';
import { onFile } from '../lib/base/input/files';
import type { SearchOptions } from '../lib/mutation/campaign';
import type { QueueAddress } from '../lib/mutation/queue/address';
import { parseShard, type Shard } from '../lib/mutation/shards/shard';
import { parseBudget, parseStrategy, STRATEGY_NAMES } from '../lib/mutation/strategies/options';
import { asArgument, duration, wholeNumber } from './arguments';
import { addReportOptions, concludeCampaign, type ReportFlags } from './campaign-report';
import { addCampaignOptions, projectOptions, storedFor, suiteOf, type SuiteFlags } from './options';
import { phaseReporter, progressReporter } from './output';
import { notify, queueOption } from './worker';

interface MutateFlags extends SuiteFlags, SearchOptions, ReportFlags {
  shard?: Shard;
  queue?: QueueAddress;
  search?: number;
  searchTries?: number;
}

export function addMutateCommand(program: Command): void {
  addReportOptions(addCampaignOptions(program.command('mutate')))
    .description('put faults into the subject, and report those that no scenario notices')
    .option(
      '--strategy <name>',
      `the order in which mutants run: ${STRATEGY_NAMES.join(', ')} (default: all)`,
      (text) => asArgument(() => parseStrategy(text)),
    )
    .option('--budget <percent>', 'the most mutants to run, such as 30% of them all', (text) =>
      asArgument(() => parseBudget(text)),
    )
    .option('--full-matrix', 'run every scenario on a mutant, and not only up to the first that kills it')
    .option('--no-narrow', 'run the whole flow for every mutant, and not only the nodes that can matter')
    .option(
      '--search <duration>',
      'then search this long for scenarios that kill the survivors, for the report',
      duration,
    )
    .option('--search-tries <n>', 'the most scenarios for that search to try', wholeNumber(0))
    .option('--compare-times', 'for EPL: the same rows at other times or in another order kill a mutant too')
    .option('--shard <n/of>', 'run one part of the mutants, such as 2/8, for "merge" to join', (text) =>
      asArgument(() => parseShard(text)),
    )
    .addOption(queueOption('run the mutants on the workers of this Redis, such as redis://host:6379'))
    .action(mutate);
}

async function mutate(argument: string | undefined, flags: MutateFlags, command: Command): Promise<void> {
  const { subject, scenarios } = suiteOf(argument, flags);
  const project = loadProject(subject, projectOptions(flags));
  const options = {
    ...project,
    ...storedFor(project, command),
    scenarios: findScenarios(scenarios),
    strategy: flags.strategy,
    budget: flags.budget,
    fullMatrix: flags.fullMatrix,
    oracle: flags.oracle,
    narrow: flags.narrow,
    shard: flags.shard,
    queue: flags.queue,
    onNotice: notify,
    onProgress: progressReporter('Mutants'),
  };
  // Before the campaign, so that its work is not lost to a folder that cannot be made.
  onFile(flags.out, () => fs.mkdirSync(flags.out, { recursive: true }));
  const search = { time: flags.search, tries: flags.searchTries, onProgress: phaseReporter() };
  const result = await withDiagnosis(await runCampaignAndSearch(options, search), options);
  if (result.shard) result.shard.minScore = flags.minScore;
  // A part's score says nothing of the whole, so the merge judges it.
  const minScore = result.shard ? undefined : flags.minScore;
  await concludeCampaign(result, { ...flags, minScore }, options.warnings);
}
