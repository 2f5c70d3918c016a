import { pipeline } from 'node:stream/promises';
import { Option, type Command } from 'commander';
import type { GenerationOptions } from '../app/jobs/generate';
import { FORMATS, type Format } from '../lib/generate/output/formats';
import { InputError } from '../lib/base/input/input-error';
import { duration, setting, wholeNumber } from './arguments';
import { fromOwnSectionOnly } from './config';
import { note, warn } from './output';

interface GenerateFlags extends GenerationOptions {
  format: Format;
  for?: string;
  interval?: number;
  infer?: boolean;
}

const SCENARIO_FLAGS = ['interval', 'jitter', 'start', 'until'] as const;

export function addGenerateCommand(program: Command): void {
  const options = [
    new Option('--format <format>', 'what to print').choices(FORMATS).default('json'),
    new Option('--count <n>', "how many events (default: each block's repeat)").argParser(wholeNumber(0)),
    new Option('--block <name>', 'generate this repeating block only'),
    new Option('--for <file>', 'aim values at the conditions in this EPL or flow'),
    new Option('--channel <name>', "where a scenario's events go in (default: the event type's name)"),
    new Option('--topic <topic>', 'give each event this topic; with no channel, it is published over MQTT'),
    new Option('--flat', 'put the fields in data, and not in data.payload'),
    new Option('--interval <duration>', "between a scenario's events (default: 1s)").argParser(duration),
    new Option('--jitter <duration>', 'how much each interval may vary either way').argParser(duration),
    new Option('--start <iso>', 'write ISO times, from this one').argParser(setting('start')),
    new Option('--until <duration>', "the scenario's length; without --count, events fill it").argParser(
      duration,
    ),
    new Option('--infer', 'read a recording, and print a definition of events like it'),
  ];
  const command = program
    .command('generate')
    .description('print test events made from a definition')
    .argument('<definition>', 'an IoT-TEG event type in XML, or a JSON Schema');
  for (const option of options) command.addOption(fromOwnSectionOnly(option));
  command
    .option('--seed <n>', 'the seed of every random choice (default: 1)', wholeNumber(0))
    .option('--timezone <name>', 'the zone of times that name none (default: UTC)', setting('timezone'))
    .option('--tab <name>', 'with --for, aim at this tab only')
    .option('--node-red <folder>', 'with --for, a folder from which the Node-RED to run on is found')
    .action((file: string, flags: GenerateFlags) =>
      flags.infer ? infer(file, flags) : generate(file, flags, command),
    );
}

async function generate(file: string, flags: GenerateFlags, command: Command): Promise<void> {
  const { generatedText, readDefinitionFile } = await import('../lib/generate/index.js');
  const { prepareGeneration } = await import('../app/jobs/generate.js');
  const idle = SCENARIO_FLAGS.find((name) => command.getOptionValueSource(name) === 'cli');
  if (idle && flags.format !== 'scenario')
    throw new InputError(`--${idle} times a scenario; add --format scenario`);
  const { generation, timing } = await prepareGeneration(readDefinitionFile(file), flags.for, flags);
  warn(generation.warnings);
  await pipeline(generatedText(generation, flags.format, timing), process.stdout, { end: false });
}

async function infer(file: string, { interval, timezone }: GenerateFlags): Promise<void> {
  const { importFile } = await import('../lib/import/index.js');
  const { inferDefinition } = await import('../lib/generate/infer/index.js');
  const recording = importFile(file, { interval, timezone, flat: true });
  const { text, warnings } = inferDefinition(recording.lines, file);
  note(recording.notes);
  warn([...recording.warnings, ...warnings]);
  process.stdout.write(text);
}
