import { pipeline } from 'node:stream/promises';
import { InputError } from '../../lib/base/input/input-error';
import { note, warn } from '../shared/output';
import { prepareGeneration } from '../../app/jobs/generate';
import { generatedText, readDefinitionFile } from '../../lib/generate';
import type { Flags, Invocation } from '../shared/invocation';

const SCENARIO_FLAGS = ['interval', 'jitter', 'start', 'until'] as const;

export async function execute({
  args: [file = ''],
  options: flags,
  typed,
}: Invocation<'generate'>): Promise<void> {
  if (flags.infer) return infer(file, flags);
  const idle = SCENARIO_FLAGS.find((name) => name in typed);
  if (idle && flags.format !== 'scenario')
    throw new InputError(`--${idle} times a scenario; add --format scenario`);
  const { generation, timing } = await prepareGeneration(readDefinitionFile(file), flags.for, flags);
  warn(generation.warnings);
  await pipeline(generatedText(generation, flags.format, timing), process.stdout, { end: false });
}

async function infer(file: string, { interval, timezone, encoding }: Flags<'generate'>): Promise<void> {
  const { importFile } = await import('../../lib/import/index.js');
  const { inferDefinition } = await import('../../lib/generate/infer/index.js');
  const recording = await importFile(file, {
    interval: interval === undefined ? undefined : Number(interval),
    timezone,
    encoding,
    flat: true,
    direct: true,
  });
  const { text, warnings } = inferDefinition(recording.lines, file);
  note(recording.notes);
  warn([...recording.warnings, ...warnings]);
  process.stdout.write(text);
}
