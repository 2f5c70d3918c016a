import type { Command } from 'commander';
import { applyConfig } from '.';
import { projectOptions, type SuiteFlags } from '../options';

export function addConfigCommand(program: Command): void {
  program
    .command('config')
    .description('print, as JSON, the options that test, mutate and improve take from the config file')
    .action(async () => {
      const options: Record<string, object> = {};
      for (const command of program.commands) {
        if (!['test', 'mutate', 'improve'].includes(command.name())) continue;
        await applyConfig(program, command);
        const given = Object.entries(command.opts()).filter(
          ([name]) => command.getOptionValueSource(name) === 'config',
        );
        options[command.name()] = projectOptions(Object.fromEntries(given) as SuiteFlags);
      }
      console.log(JSON.stringify(options, undefined, 2));
    });
}
