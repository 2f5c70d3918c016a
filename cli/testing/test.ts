import { withPool } from '../../app/subjects';
import { loadProject } from '../../app/project';
import { findScenarios, splitTestName } from '../../lib/base/events/scenario-files';
import { writeFile } from '../../lib/base/input/files';
import { formatJunit } from '../../lib/report/junit';
import { formatSuite, warningsOf } from '../../lib/report/terminal/suite';
import { EXIT } from '../shared/exit-codes';
import { noteRun, warn } from '../shared/output';
import { testScenarios } from '../../app/jobs/test';
import { suiteOf, type Invocation } from '../shared/invocation';

export async function execute({ args, options, config }: Invocation<'test'>): Promise<void> {
  const { subject, scenarios: paths } = suiteOf(args[0], options);
  if (options.watch) {
    const inputs = [
      subject,
      ...paths.map((name) => splitTestName(name).file),
      options.spec,
      options.settings,
      config.file,
    ].filter((input) => input !== undefined);
    return (await import('./rerun.js')).rerunOnChange(inputs, { approves: options.update === true });
  }
  const project = loadProject(subject, options);
  const scenarios = findScenarios(paths);
  const result = await withPool(project, (pool) => testScenarios(pool, project, scenarios, options));
  noteRun(result);
  warn([...project.warnings, ...warningsOf(result)]);
  console.log(options.json ? JSON.stringify(result) : formatSuite(result, { listMissed: options.coverage }));
  if (options.junit !== undefined) writeFile(options.junit, formatJunit(result, subject));
  if (!result.passed) process.exitCode = EXIT.failed;
}
