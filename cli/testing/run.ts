import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { explainSilence } from '../../app/jobs/replay';
import { runScenario } from '../../app/jobs/run';
import { loadProject } from '../../app/project';
import { withPool } from '../../app/subjects';
import { checkScenario } from '../../lib/base/events/scenario';
import { InputError } from '../../lib/base/input/input-error';
import { describeError } from '../../lib/kernel/judge';
import { EXIT } from '../shared/exit-codes';
import { subjectOf, type Invocation } from '../shared/invocation';
import { note, noteRun, warn } from '../shared/output';

export async function execute({ args, options }: Invocation<'run'>): Promise<void> {
  const subject = subjectOf(args[0], options);
  const { settings, ...project } = loadProject(subject, options);
  const scenario =
    options.scenario === undefined ? undefined : { name: options.scenario, file: options.scenario };
  if (!scenario && settings.until === undefined)
    throw new InputError('give --scenario FILE, or --until DURATION to let the flow run on its own timers');
  if (scenario) checkScenario(scenario, settings);

  await withPool({ ...project, showConsole: true }, (pool) =>
    runScenario(pool, { scenario, settings }, async (result, traceFile) => {
      const isSilent = result.outputs === 0 && result.failures.length === 0;
      const silence = isSilent ? [await explainSilence(pool, { scenario, settings })] : [];
      await pipeline(fs.createReadStream(traceFile), process.stdout, { end: false });
      noteRun(result);
      note(silence);
      warn([...result.warnings, ...(result.unchecked ?? []), ...result.errors.map(describeError)]);
      warn(result.constraints.filter((broken) => broken !== null));
      for (const { reason } of result.failures) console.error(`${subject}: ${reason}`);
      if (result.failures.length > 0) process.exitCode = EXIT.failed;
    }),
  );
}
