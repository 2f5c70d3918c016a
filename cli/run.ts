import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Option, type Command } from 'commander';
import { withPool } from '../app/subjects';
import { loadProject } from '../app/project';
import { checkScenario } from '../lib/base/events/scenario';
import { InputError } from '../lib/base/input/input-error';
import { describeError } from '../lib/kernel/judge';
import { deadEnds } from '../lib/kernel/replay/dead-ends';
import type { Replay } from '../lib/kernel/replay/model';
import { withScratchFolder } from '../lib/base/input/scratch';
import { fromOwnSectionOnly } from './config';
import { EXIT } from './exit-codes';
import { addRunOptions, projectOptions, subjectOf, type RunFlags } from './options';
import { note, warn } from './output';

const MOST_ENDS = 10;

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
    const result = await withPool(options, async (pool) => {
      const ran = await pool.run({ scenario, settings, saveTrace });
      if (ran.outputs > 0 || ran.failures.length > 0) return ran;
      const replay =
        scenario &&
        ((await pool.replay({ scenario, settings, scratchFile: path.join(folder, 'replay') })) as Replay);
      const ends = replay ? deadEnds(replay.excerpt) : [];
      const how =
        ends.length > 0 ? `; the messages got as far as ${ends.slice(0, MOST_ENDS).join(', ')}` : '';
      return { ...ran, notes: [...ran.notes, `nothing came out${how}`] };
    });
    await pipeline(fs.createReadStream(saveTrace), process.stdout, { end: false });
    note(result.notes);
    warn([...result.warnings, ...result.errors.map(describeError)]);
    warn(result.constraints.filter((broken) => broken !== null));
    for (const { reason } of result.failures) console.error(`${subjectFile}: ${reason}`);
    if (result.failures.length > 0) process.exitCode = EXIT.failed;
  });
}
