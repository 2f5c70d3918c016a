import fs from 'node:fs';
import type { Command } from 'commander';
import { runCampaignAndSearch } from '../composition/improve';
import { loadProject } from '../composition/project';
import { findScenarios } from '../lib/events/scenario-files';
import { onFile } from '../lib/input/files';
import type { SearchOptions } from '../lib/mutation/campaign';
import { tally } from '../lib/mutation/result';
import { parseBudget, parseStrategy, STRATEGY_NAMES } from '../lib/mutation/strategies/options';
import { formatSummary, writeReports } from '../lib/report';
import { asArgument, duration, percentage, wholeNumber } from './arguments';
import { EXIT } from './exit-codes';
import { addCampaignOptions, projectOptions, storedFor, suiteOf, type SuiteFlags } from './options';
import { note, phaseReporter, progressReporter, warn } from './output';

interface MutateFlags extends SuiteFlags, SearchOptions {
  out: string;
  minScore?: number;
  search?: number;
  searchTries?: number;
}

export function addMutateCommand(program: Command): void {
  addCampaignOptions(program.command('mutate'))
    .description('put faults into the subject, and report those that no scenario notices')
    .option('--out <folder>', 'where mutation.json and index.html go', 'shakedown-report')
    .option('--min-score <percent>', 'exit 1 under this score', percentage)
    .option(
      '--strategy <name>',
      `the order in which mutants run: ${STRATEGY_NAMES.join(', ')} (default: all)`,
      (text) => asArgument(() => parseStrategy(text)),
    )
    .option('--budget <percent>', 'the most mutants to run, such as 30% of them all', (text) =>
      asArgument(() => parseBudget(text)),
    )
    .option('--full-matrix', 'run every scenario on a mutant, and not only up to the first that kills it')
    .option(
      '--search <duration>',
      'then search this long for scenarios that kill the survivors, for the report',
      duration,
    )
    .option('--search-tries <n>', 'the most scenarios for that search to try', wholeNumber(0))
    .option('--compare-times', 'for EPL: the same rows at other times or in another order kill a mutant too')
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
    onProgress: progressReporter('Mutants'),
  };
  // Before the campaign, so that its work is not lost to a folder that cannot be made.
  onFile(flags.out, () => fs.mkdirSync(flags.out, { recursive: true }));
  const result = await runCampaignAndSearch(options, {
    time: flags.search,
    tries: flags.searchTries,
    onProgress: phaseReporter(),
  });
  const reports = writeReports(result, flags.out);
  const total = tally(result.results);
  const classes = project.subject.kind === 'classes' ? await import('../composition/classes.js') : undefined;
  const rates = classes?.rateFaults(
    project.subject.source,
    result.results,
    options.scenarios,
    project.settings,
  );
  const table = classes && rates ? `${classes.formatRates(rates)}\n\n` : '';
  note(result.notes ?? []);
  warn([...options.warnings, ...result.warnings]);
  console.log(
    flags.json
      ? JSON.stringify({ ...total, rates, reuse: result.reuse, reports })
      : `${table}${formatSummary(result)}\nReport: ${reports.html}`,
  );
  if (flags.minScore !== undefined && (total.score ?? 0) < flags.minScore) {
    console.error(`The score is under the --min-score of ${flags.minScore}%.`);
    process.exitCode = EXIT.failed;
  }
}
