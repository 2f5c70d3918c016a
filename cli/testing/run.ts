import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { explainSilence } from '../../app/jobs/replay';
import { runScenario } from '../../app/jobs/run';
import { loadProject } from '../../app/project';
import { withPool } from '../../app/subjects';
import type { RunSettings, Scenario } from '../../lib/base/events/event';
import { checkScenario } from '../../lib/base/events/scenario';
import { findScenarios, isTestFile, splitTestName } from '../../lib/base/events/scenario-files';
import { InputError } from '../../lib/base/input/input-error';
import { describeError } from '../../lib/kernel/judge';
import type { WorkerPool } from '../../lib/kernel/workers/pool';
import { EXIT } from '../shared/exit-codes';
import { subjectOf, type Invocation } from '../shared/invocation';
import { note, noteRun, warn } from '../shared/output';

export async function execute({ args, options }: Invocation<'run'>): Promise<void> {
  const subject = subjectOf(args[0], options);
  const { settings, ...project } = loadProject(subject, options);
  const scenarios = scenariosAt(options.scenario);
  if (!scenarios[0] && settings.until === undefined)
    throw new InputError('give --scenario FILE, or --until DURATION to let the flow run on its own timers');
  for (const scenario of scenarios) if (scenario) checkScenario(scenario, settings);

  await withPool({ ...project, showConsole: true }, async (pool) => {
    for (const scenario of scenarios) {
      if (scenarios.length > 1) note([`the trace of "${scenario?.name}"`]);
      await printTrace(pool, { scenario, settings }, subject);
    }
  });
}

/** A file of tests has several. */
function scenariosAt(file: string | undefined): (Scenario | undefined)[] {
  if (file === undefined) return [undefined];
  return isTestFile(splitTestName(file).file) ? findScenarios([file]) : [{ name: file, file }];
}

function printTrace(
  pool: WorkerPool,
  request: { scenario?: Scenario; settings: RunSettings },
  subject: string,
): Promise<void> {
  return runScenario(pool, request, async (result, traceFile) => {
    const isSilent = result.outputs === 0 && result.failures.length === 0;
    const silence = isSilent ? [await explainSilence(pool, request)] : [];
    await pipeline(fs.createReadStream(traceFile), process.stdout, { end: false });
    noteRun(result);
    note(silence);
    warn([...result.warnings, ...(result.unchecked ?? []), ...result.errors.map(describeError)]);
    warn(result.constraints.filter((broken) => broken !== null));
    for (const { reason } of result.failures) console.error(`${subject}: ${reason}`);
    if (result.failures.length > 0) process.exitCode = EXIT.failed;
  });
}
