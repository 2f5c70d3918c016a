// The thread that turns a recording into a scenario file, while Node-RED goes on.
import fs from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { Command } from 'commander';
import { importFile, scenarioText } from '../../lib/import';
import type { ImportOptions } from '../../lib/import/options';
import { InputError, messageOf } from '../../lib/base/input/input-error';
import type { ImportTask } from './recording';
import { EVENTS } from '../../app/options/commands/events';
import { addFlags } from '../../app/options/flags';

/** Splits at spaces outside quotes, as a shell would. */
function wordsOf(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** The flags that have a field of their own in the form. */
const FIELDS = [
  { flag: '--time-field', setting: 'timeField', label: 'Time' },
  { flag: '--fields', setting: 'fields', label: 'Fields' },
  { flag: '--timezone', setting: 'timezone', label: 'Time zone' },
] as const;

/** The importer's messages speak of flags. */
function inFormWords(message: string): string {
  const named = FIELDS.reduce(
    (text, { flag, label }) =>
      text.replace(new RegExp(`${flag}\\b|^${flag.slice(2)}(?=:)`, 'g'), `the field "${label}"`),
    message,
  );
  return /\s--[a-z]/.test(named) ? `${named} (flags go in the field "Options")` : named;
}

function optionsOf(settings: ImportTask['settings']): ImportOptions {
  const flags = FIELDS.flatMap(({ flag, setting }) =>
    settings[setting].trim() ? `${flag}=${settings[setting].trim()}` : [],
  );
  const command = new Command();
  const readFlags = addFlags(command, EVENTS.import.options);
  command
    .helpOption(false)
    .configureOutput({ outputError: () => undefined })
    .exitOverride(({ message }) => {
      throw new InputError(message.replace(/^error/, 'the options'));
    })
    .parse([...flags, ...wordsOf(settings.importFlags)], { from: 'user' });
  return readFlags();
}

async function run({ file, target, settings }: ImportTask): Promise<void> {
  const { lines, warnings } = await importFile(file, {
    ...optionsOf(settings),
    relative: true,
    direct: true,
  });
  for (const chunk of scenarioText(lines)) fs.appendFileSync(target, chunk);
  parentPort?.postMessage(warnings.map(inFormWords));
}

// Thrown anew, as the host may have been started with a flag that only warns of a rejection.
run(workerData as ImportTask).catch((error: unknown) =>
  setImmediate(() => {
    throw new Error(inFormWords(messageOf(error)));
  }),
);
