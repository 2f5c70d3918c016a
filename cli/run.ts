import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Option, type Command } from 'commander';
import { withPool } from '../composition';
import { loadProject } from '../composition/project';
import { checkScenario } from '../lib/events/scenario';
import { InputError } from '../lib/input/input-error';
import { describeError } from '../lib/mutation/judge';
import { withScratchFolder } from '../lib/mutation/scratch';
import { fromOwnSectionOnly } from './config';
import { EXIT } from './exit-codes';
import { addRunOptions, projectOptions, subjectOf, type RunFlags } from './options';
import { note, warn } from './output';

export function addRunCommand(program: Command): void {
  addRunOptions(program.command('run'))
    .description('print the trace that a scenario gives')
    .addOption(fromOwnSectionOnly(new Option('--scenario <file>', 'the events going in, or a script')))
    .action(run);
}

async function run(argument: string | undefined, flags: RunFlags & { scenario?: string }): Promise<void> {
  const subjectFile = subjectOf(argument, flags);
  const { settings, ...options } = { ...loadProject(subjectFile, projectOptions(flags)), showConsole: true };
  const scenario = flags.scenario === undefined ? undefined : { name: flags.scenario, file: flags.scenario };
  if (!scenario && settings.until === undefined) {
    throw new InputError('give --scenario FILE, or --until DURATION to let the flow run on its own timers');
  }
  if (scenario) checkScenario(scenario, settings);

  await withScratchFolder(async (folder) => {
    const saveTrace = path.join(folder, 'trace');
    const result = await withPool(options, (pool) => pool.run({ scenario, settings, saveTrace }));
    await pipeline(fs.createReadStream(saveTrace), process.stdout, { end: false });
    note(result.notes);
    warn([...result.warnings, ...result.errors.map(describeError)]);
    warn(result.constraints.filter((broken) => broken !== null));
    for (const { reason } of result.failures) console.error(`${subjectFile}: ${reason}`);
    if (result.failures.length > 0) process.exitCode = EXIT.failed;
  });
}
