#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '../lib/base/input/input-error';
import { UnsoundOriginal } from '../lib/mutation/runs/baseline';
import { addAdaptCommand } from './adapt';
import { addCheckCommand } from './check';
import { applyConfig, CONFIG_FILE } from './config';
import { addConfigCommand } from './config/print';
import { addConformCommand } from './conform';
import { addCoverCommand } from './cover';
import { addDeriveCommand } from './derive';
import { EXIT } from './exit-codes';
import { addGenerateCommand } from './generate';
import { addImportCommand } from './import';
import { addImproveCommand } from './improve';
import { addInitCommand } from './init';
import { addMarkCommand } from './mark';
import { addMergeCommand } from './merge';
import { addModelCommand } from './model';
import { addMonitorCommand } from './monitor';
import { addMutateCommand } from './mutate';
import { addRulesCommand } from './rules';
import { addRunCommand } from './run';
import { addTestCommand } from './test';
import { addWorkerCommand } from './worker';

const COMMANDS: ((program: Command) => void)[] = [
  addInitCommand,
  addConfigCommand,
  addRunCommand,
  addTestCommand,
  addMutateCommand,
  addMergeCommand,
  addWorkerCommand,
  addImproveCommand,
  addMarkCommand,
  addModelCommand,
  addCoverCommand,
  addConformCommand,
  addRulesCommand,
  addCheckCommand,
  addMonitorCommand,
  addAdaptCommand,
  addImportCommand,
  addGenerateCommand,
  addDeriveCommand,
];

const program = new Command('shakedown')
  .description('Test, monitor and mutate Node-RED flows.')
  .option('--verbose', 'show stack traces')
  .option('--config <file>', `where options are kept (default: ${CONFIG_FILE})`)
  .hook('preAction', (root, command) => applyConfig(root, command))
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
for (const addCommand of COMMANDS) addCommand(program);

// A reader such as `head` may close the pipe early, and that is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
    return;
  }
  if (error instanceof UnsoundOriginal) {
    console.error(error.message);
    process.exitCode = EXIT.failed;
    return;
  }
  if (program.opts<{ verbose?: boolean }>().verbose) console.error(error);
  else if (error instanceof InputError) console.error(error.message);
  else console.error(`Shakedown failed: ${messageOf(error)}\nRun again with --verbose for the stack trace.`);
  process.exitCode = EXIT.badInput;
});
