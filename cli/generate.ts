import { pipeline } from 'node:stream/promises';
import { Option, type Command } from 'commander';
import { isEplFile, withPool } from '../composition';
import { loadProject } from '../composition/project';
import { DEFAULT_SETTINGS } from '../lib/events/event';
import { mergeSettings } from '../lib/events/settings';
import { FORMATS, type Format } from '../lib/generate/output/formats';
import { InputError } from '../lib/input/input-error';
import type { InputHints } from '../lib/mutation/hints';
import { duration, setting, wholeNumber } from './arguments';
import { fromOwnSectionOnly } from './config';
import { projectOptions, type RunFlags } from './options';
import { note, warn } from './output';

interface GenerateFlags extends RunFlags {
  format: Format;
  count?: number;
  block?: string;
  for?: string;
  channel?: string;
  topic?: string;
  flat?: boolean;
  interval?: number;
  jitter?: number;
  until?: number;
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
  const { Generation, generatedText, readDefinitionFile } = await import('../lib/generate/index.js');
  const { format, interval, jitter, until, count } = flags;
  const idle = SCENARIO_FLAGS.find((name) => command.getOptionValueSource(name) === 'cli');
  if (idle && format !== 'scenario')
    throw new InputError(`--${idle} times a scenario; add --format scenario`);
  const fillsTime = until !== undefined && count === undefined;
  if (fillsTime && interval === 0)
    throw new InputError('events with no interval never reach --until; give --count');

  const definition = readDefinitionFile(file);
  const subject =
    flags.for === undefined
      ? {}
      : { hints: await hintsOf(flags.for, flags), flat: flags.flat ?? isEplFile(flags.for) };
  const generation = new Generation(definition, { ...flags, ...subject });
  warn(generation.warnings);
  const start = flags.start === undefined ? undefined : mergeSettings(DEFAULT_SETTINGS, flags).start;
  const text = generatedText(generation, format, { interval, jitter, start, until }, fillsTime);
  await pipeline(text, process.stdout, { end: false });
}

async function hintsOf(subject: string, flags: GenerateFlags): Promise<InputHints> {
  const project = loadProject(subject, projectOptions(flags));
  const hints = await withPool(project, (pool) => pool.ask('hints'));
  if (!hints) throw new InputError('this kind of subject has no conditions to aim at', { file: subject });
  return hints;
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
