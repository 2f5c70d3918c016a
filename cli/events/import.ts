import { pipeline } from 'node:stream/promises';
import { note, warn } from '../shared/output';
import { importFile, scenarioText } from '../../lib/import';
import type { Invocation } from '../shared/invocation';

export async function execute({ args: [file = ''], options }: Invocation<'import'>): Promise<void> {
  const { lines, notes, warnings } = await importFile(file, options);
  note(notes);
  warn(warnings);
  await pipeline(scenarioText(lines), process.stdout, { end: false });
}
