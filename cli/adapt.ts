import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { MODES, type Mode, type Sigma } from '../lib/adaptive/adaptive-test';
import { Journal } from '../lib/adaptive/journal';
import { replay } from '../lib/adaptive/replay';
import { SIGMA_FORMS, sigmaIn } from '../lib/adaptive/sigma';
import { checkState, type AdaptiveState } from '../lib/adaptive/state';
import { Veritas } from '../lib/adaptive/veritas';
import { DEFAULT_SETTINGS } from '../lib/base/events/event';
import { checkScenario } from '../lib/base/events/scenario';
import { onFile, readSource, replaceFile } from '../lib/base/input/files';
import { InputError } from '../lib/base/input/input-error';
import { parseJson } from '../lib/base/input/json';
import { duration, setting, wholeNumber } from './arguments';
import { fromOwnSectionOnly } from './config';
import { EXIT } from './exit-codes';
import { warn } from './output';

interface AdaptFlags {
  scenario?: string;
  sigma?: Sigma;
  mode?: Mode;
  seed?: number;
  freeze?: boolean;
  state?: string;
  plot?: string;
  strict?: boolean;
  timezone?: string;
  until?: number;
}

const CHUNK_LENGTH = 64 * 1024;

export function addAdaptCommand(program: Command): void {
  const mode = new Option(
    '--mode <name>',
    "safe, or the paper's rule as printed, which can learn faults (default: safe)",
  );
  program
    .command('adapt')
    .description('run tests whose bounds follow harmless drift, and print a line for each test and event')
    .argument('<tests>', 'the adaptive tests, in YAML or JSON')
    .addOption(fromOwnSectionOnly(new Option('--scenario <file>', 'the events going in')))
    .option('--state <file>', 'start from what this file has learnt, if it exists, and save to it')
    .option('--freeze', 'judge by the bounds as they are, and learn nothing')
    .option('--plot <file>', "write a page that shows each test's readings inside its bounds")
    .addOption(
      fromOwnSectionOnly(new Option('--strict', 'fail on a false alarm too, and not only on a fault')),
    )
    .option('--sigma <value>', 'the mutation parameter: a number, random or saw (default: 2)', sigma)
    .addOption(mode.choices(MODES))
    .option('--seed <n>', 'the seed of every random choice (default: 1)', wholeNumber(0))
    .option('--timezone <name>', 'of times that have no offset (default: UTC)', setting('timezone'))
    .option('--until <duration>', 'stop after this much of the scenario, such as 2h', duration)
    .option('--json', 'changes nothing: the lines are always JSON')
    .action(adapt);
}

function sigma(text: string): Sigma {
  const value = sigmaIn(text);
  if (value === undefined) throw new InvalidArgumentError(`Give ${SIGMA_FORMS}.`);
  return value;
}

async function adapt(file: string, flags: AdaptFlags): Promise<void> {
  const { readTests } = await import('../lib/adaptive/read-tests.js');
  const set = readTests(readSource(file), flags);
  if (flags.scenario === undefined) throw new InputError('give --scenario FILE, with the events to judge');
  const scenario = { name: flags.scenario, file: flags.scenario };
  checkScenario(scenario, { ...DEFAULT_SETTINGS, timezone: flags.timezone ?? DEFAULT_SETTINGS.timezone });
  warn(set.warnings);

  const veritas = new Veritas(set, {
    state: readState(flags.state),
    onWarning: (warning) => warn([warning]),
  });
  veritas.frozen = flags.freeze ?? false;
  const journal = new Journal(veritas, flags.plot !== undefined);
  let failed = false;
  function* text(): Generator<string> {
    let chunk = '';
    for (const event of replay(veritas, scenario, flags)) {
      journal.add(event);
      failed ||= event.data.fault !== undefined || (flags.strict === true && !event.data.passed);
      chunk += `${JSON.stringify(event)}\n`;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = '';
    }
    yield chunk;
  }
  await pipeline(text(), process.stdout, { end: false });

  warn(journal.warnings());
  for (const line of journal.summary()) console.error(line);
  if (flags.state !== undefined && !flags.freeze) write(flags.state, `${JSON.stringify(veritas.save())}\n`);
  if (flags.plot !== undefined)
    write(flags.plot, journal.page(`${path.basename(file)} on ${path.basename(flags.scenario)}`));
  process.exitCode = failed ? EXIT.failed : EXIT.done;
}

function readState(file: string | undefined): AdaptiveState | undefined {
  if (file === undefined || !fs.existsSync(file)) return undefined;
  return checkState(parseJson(readSource(file).text, file), { file });
}

function write(file: string, text: string): void {
  onFile(file, () => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    replaceFile(file, text);
  });
}
