import fs from 'node:fs';
import { Option, type Command } from 'commander';
import { runImprovement } from '../app/jobs/improve';
import { loadProject } from '../app/project';
import { findScenarios } from '../lib/base/events/scenario-files';
import { onFile } from '../lib/base/input/files';
import type { SearchOptions } from '../lib/mutation/campaign';
import { type WrittenFiles, writeImprovement } from '../lib/search/improve/files';
import type { Improvement } from '../lib/search/improve/result';
import { isMarkedEquivalent } from '../lib/mutation/marks';
import { writeReports } from '../lib/report';
import { formatImprovement, scoresOf } from '../lib/report/improvement';
import { reuseLines } from '../lib/report/summary';
import { duration, wholeNumber } from './arguments';
import { fromOwnSectionOnly } from './config';
import { EXIT } from './exit-codes';
import {
  addCampaignOptions,
  projectOptions,
  storedFor,
  subjectOf,
  suiteOf,
  type SuiteFlags,
} from './options';
import { note, phaseReporter, warn } from './output';

interface ImproveFlags extends SuiteFlags, Pick<SearchOptions, 'oracle'> {
  out?: string;
  report: string;
  time?: number;
  tries?: number;
  mutant?: string[];
  input?: string[];
  definition?: string[];
}

export function addImproveCommand(program: Command): void {
  const out = new Option(
    '--out <folder>',
    'where new scenarios go (default: the folder of scenarios, or tests)',
  );
  addCampaignOptions(program.command('improve'))
    .description('search for scenarios that kill the surviving mutants, and write them')
    .addOption(fromOwnSectionOnly(out))
    .option(
      '--report <folder>',
      'where the report goes, with the traces of each kill',
      'shakedown-report/improve',
    )
    .option('--time <duration>', 'how long to search (default: 30s, unless there is --tries)', duration)
    .option('--tries <n>', 'the most scenarios to try', wholeNumber(0))
    .option('--mutant <id...>', 'look for these survivors only')
    .option('--input <name...>', 'make events for these channels or topics only')
    .option('--definition <file...>', 'generator definitions or JSON Schemas that events keep to')
    .option('--compare-times', 'for EPL: the same rows at other times or in another order kill a mutant too')
    .action(improve);
}

async function improve(argument: string | undefined, flags: ImproveFlags, command: Command): Promise<void> {
  const { subject, scenarios } = flags.scenario
    ? suiteOf(argument, flags)
    : { subject: subjectOf(argument, flags), scenarios: [] };
  const project = loadProject(subject, projectOptions(flags));
  const options = {
    ...project,
    ...storedFor(project, command),
    scenarios: findScenarios(scenarios),
    oracle: flags.oracle,
    time: flags.time,
    tries: flags.tries,
    mutants: flags.mutant,
    inputs: flags.input,
    definitions: flags.definition,
    withTraces: true,
    onProgress: phaseReporter(),
  };
  const out = flags.out ?? scenarios.find((name) => fs.statSync(name).isDirectory()) ?? 'tests';
  // Before the search, so that its work is not lost to a folder that cannot be made.
  for (const folder of [out, flags.report]) onFile(folder, () => fs.mkdirSync(folder, { recursive: true }));
  const improvement = await runImprovement(options);
  const files = writeImprovement(improvement, out);
  const reports = writeReports(improvement.before, flags.report);
  note([...(improvement.before.notes ?? []), ...reuseLines(improvement.before)]);
  warn([...options.warnings, ...improvement.before.warnings]);
  console.log(
    flags.json
      ? JSON.stringify({ ...summaryOf(improvement, files), reports })
      : `${formatImprovement(improvement, files)}\nReport: ${reports.html}`,
  );
  if (improvement.bugs.some(({ by }) => by !== 'error')) process.exitCode = EXIT.failed;
}

function summaryOf(improvement: Improvement, files: WrittenFiles): object {
  const { before, bugs, scenarios, holes, left, tries } = improvement;
  const brief = ({ id, place, description, equivalent }: Improvement['left'][number]): object => ({
    id,
    place,
    description,
    equivalent,
  });
  return {
    bugs: bugs.map(({ name, by, reason }) => ({ file: files.get(name), by, reason })),
    scenarios: scenarios.map(({ name, kills }) => ({ file: files.get(name), kills })),
    holes: holes.map(({ mutant, scenario }) => ({ ...brief(mutant), file: files.get(scenario) })),
    equivalent: before.results
      .filter(({ status, mark }) => status === 'Ignored' && !mark)
      .map(({ mutant }) => brief(mutant)),
    marked: before.results
      .filter(isMarkedEquivalent)
      .map(({ mutant, mark }) => ({ ...brief(mutant), ...mark })),
    left: left.map(brief),
    tries,
    score: scoresOf(improvement),
  };
}
