#!/usr/bin/env node
import os from 'node:os';
import { Command, CommanderError } from 'commander';
import { COMMANDS, defaultsOf, type CommandName } from '../app/options/commands';
import { Config, findConfig } from '../app/options/config';
import { CONFIG_FILE } from '../app/options/declaration';
import { addFlags } from '../app/options/flags';
import { InputError, messageOf } from '../lib/base/input/input-error';
import { UnsoundOriginal } from '../lib/mutation/runs/baseline';
import { EXIT } from './shared/exit-codes';
import type { Invocation } from './shared/invocation';

type Handler<Name extends CommandName> = () => Promise<{
  execute(invocation: Invocation<Name>): void | Promise<void>;
}>;

/** Only the command that runs is loaded, with its engines. */
const HANDLERS: { [Name in CommandName]: Handler<Name> } = {
  scan: () => import('./testing/scan.js'),
  init: () => import('./testing/init.js'),
  config: () => import('./testing/config.js'),
  run: () => import('./testing/run.js'),
  test: () => import('./testing/test.js'),
  diff: () => import('./testing/diff.js'),
  mutate: () => import('./mutation/mutate.js'),
  merge: () => import('./mutation/merge.js'),
  worker: () => import('./mutation/worker.js'),
  improve: () => import('./mutation/improve.js'),
  mark: () => import('./mutation/mark.js'),
  model: () => import('./models/model.js'),
  cover: () => import('./models/cover.js'),
  conform: () => import('./models/conform.js'),
  derive: () => import('./models/derive.js'),
  rules: () => import('./checking/rules.js'),
  check: () => import('./checking/check.js'),
  monitor: () => import('./checking/monitor.js'),
  adapt: () => import('./checking/adapt.js'),
  import: () => import('./events/import.js'),
  generate: () => import('./events/generate.js'),
};

const program = new Command('shakedown')
  .description('Test, monitor and mutate Node-RED flows.')
  .option('--verbose', 'show stack traces')
  .option('--config <file>', `where options are kept (default: ${CONFIG_FILE})`)
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
for (const name of Object.keys(COMMANDS)) addCommand(name as CommandName);

function addCommand<Name extends CommandName>(name: Name): void {
  const declared = COMMANDS[name];
  const command = program.command(name).description(declared.summary);
  for (const [operand, help] of Object.entries(declared.arguments ?? {})) command.argument(operand, help);
  const readFlags = addFlags(command, declared.options);
  command.action(async () => {
    const typed = readFlags();
    const config = new Config(program.opts<{ config?: string }>().config ?? findConfig());
    const options = { ...defaultsOf(name), ...config.optionsFor(name, 'cli', typed) };
    // An exit removes scratch folders; death by a signal would not.
    for (const signal of declared.runsSubject ? (['SIGINT', 'SIGTERM'] as const) : [])
      process.once(signal, () => process.exit(128 + os.constants.signals[signal]));
    const handler: Handler<Name> = HANDLERS[name];
    await (await handler()).execute({ args: command.args, options, typed, config } as Invocation<Name>);
  });
}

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
