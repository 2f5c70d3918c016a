import { Option, type Command } from 'commander';
import { withPool } from '../app/subjects';
import { loadProject } from '../app/project';
import { findScenarios } from '../lib/base/events/scenario-files';
import { writeFile } from '../lib/base/input/files';
import { runSuite } from '../lib/kernel/suite';
import { formatJunit } from '../lib/report/junit';
import { formatSuite } from '../lib/report/suite';
import { findConfig } from './config';
import { EXIT } from './exit-codes';
import { addSuiteOptions, projectOptions, suiteOf, type SuiteFlags } from './options';
import { note, warn } from './output';
import { rerunOnChange } from './watch';

interface TestFlags extends SuiteFlags {
  update?: boolean;
  strict?: boolean;
  bail?: boolean;
  junit?: string;
  coverage?: boolean;
  watch?: boolean;
}

export function addTestCommand(program: Command): void {
  addSuiteOptions(program.command('test'))
    .description(
      "judge scenarios by their approved traces, a specification and the subject's own constraints",
    )
    .option('--update', 'approve the traces as they are now')
    .option('--strict', 'fail a scenario that leaves the specification pending')
    .option('--bail', 'stop at the first scenario that does not pass')
    .option('--junit <file>', 'also write the result as JUnit XML')
    .option('--coverage', 'list the parts of the subject that no scenario reached')
    .option('--watch', 'test again whenever the flow, a scenario or the specification changes')
    .addOption(new Option('--no-watch').hideHelp())
    .action((argument: string | undefined, flags: TestFlags) => {
      const { subject, scenarios } = suiteOf(argument, flags);
      if (!flags.watch) return test(subject, scenarios, flags);
      const inputs = [subject, ...scenarios, flags.spec, flags.settings, findConfig(program)];
      return rerunOnChange(
        inputs.filter((input) => input !== undefined),
        { approves: flags.update === true },
      );
    });
}

async function test(subject: string, paths: string[], flags: TestFlags): Promise<void> {
  const project = loadProject(subject, projectOptions(flags));
  const { update, strict, bail, junit } = flags;
  const suite = {
    scenarios: findScenarios(paths),
    settings: project.settings,
    hasSpecification: 'spec' in flags,
    update,
    strict,
    bail,
  };
  const result = await withPool(project, (pool) => runSuite(pool, suite));
  note(result.notes);
  warn([...project.warnings, ...result.scenarios.flatMap(({ warnings }) => warnings)]);
  console.log(flags.json ? JSON.stringify(result) : formatSuite(result, { listMissed: flags.coverage }));
  if (junit !== undefined) writeFile(junit, formatJunit(result, subject));
  if (!result.passed) process.exitCode = EXIT.failed;
}
