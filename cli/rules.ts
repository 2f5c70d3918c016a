import type { Command } from 'commander';
import { parseSpecification } from '../lib/spec';
import { readSpecification } from '../lib/spec/templates';
import { CONFIG_FILE, specificationFile } from './config';

export function addRulesCommand(program: Command): void {
  program
    .command('rules')
    .description('print the specification that rules expand to')
    .argument('[file]', `rules, in YAML or JSON (default: those in ${CONFIG_FILE})`)
    .action((file: string | undefined, _flags: object, command: Command) => {
      const { source } = parseSpecification(readSpecification(specificationFile(file, command)));
      process.stdout.write(source.text);
    });
}
