import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { addImportOptions, type ImportOptions } from '../lib/import/options';
import { note, warn } from './output';

export function addImportCommand(program: Command): void {
  addImportOptions(program.command('import'))
    .description('print a recording as a scenario')
    .argument('<file>', 'CSV, TSV, JSON, JSON Lines, a ThingSpeak export, or a pcap or pcapng capture')
    .action(printScenario);
}

async function printScenario(file: string, options: ImportOptions): Promise<void> {
  const { importFile, scenarioText } = await import('../lib/import/index.js');
  const { lines, notes, warnings } = importFile(file, options);
  note(notes);
  warn(warnings);
  await pipeline(scenarioText(lines), process.stdout, { end: false });
}
