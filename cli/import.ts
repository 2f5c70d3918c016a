import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { addImportOptions, type ImportOptions } from '../lib/import/options';
import { readSource } from '../lib/input/files';
import { note, warn } from './output';

export function addImportCommand(program: Command): void {
  addImportOptions(program.command('import'))
    .description('print a recording as a scenario')
    .argument('<file>', 'CSV, TSV, JSON, JSON Lines or a ThingSpeak export')
    .action(importFile);
}

async function importFile(file: string, options: ImportOptions): Promise<void> {
  const { importRecording, scenarioText } = await import('../lib/import/index.js');
  const { lines, notes, warnings } = importRecording(readSource(file), options);
  note(notes);
  warn(warnings);
  await pipeline(scenarioText(lines), process.stdout, { end: false });
}
