import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { withPool } from '../app/subjects';
import { loadProject } from '../app/project';
import { onFile } from '../lib/base/input/files';
import { InputError } from '../lib/base/input/input-error';
import { toJsonLines } from '../lib/base/input/json';
import type { SubjectDescription } from '../lib/kernel/subject';
import { CONFIG_FILE, findConfig } from './config';

const SCENARIO_FOLDER = 'tests';
const FIRST_SCENARIO = `${SCENARIO_FOLDER}/first.jsonl`;

/** How the advice speaks of each kind of subject. */
const WORDS: Record<string, { subject: string; input: string; values?: string }> = {
  flow: { subject: 'flow', input: 'an event for each source', values: 'payloads' },
  epl: { subject: 'query', input: 'an event for each type', values: 'values' },
  classes: { subject: 'model', input: 'an event for each class and operation', values: 'values' },
  graph: { subject: 'model', input: 'a short walk' },
};

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description(`read a flow, EPL or a model, and write a ${CONFIG_FILE} and a first scenario`)
    .argument('[flow]', 'the flow, EPL or model (default: the one in this folder)')
    .option('--tab <name>', 'test this tab only')
    .action((flow: string | undefined, { tab }: { tab?: string }) => {
      const existing = [findConfig(program), FIRST_SCENARIO].find(
        (file) => file !== undefined && fs.existsSync(file),
      );
      if (existing)
        throw new InputError('this exists already, and init never overwrites', { file: existing });
      return init(flow ?? flowInThisFolder(), tab);
    });
}

async function init(flow: string, tab: string | undefined): Promise<void> {
  const project = loadProject(flow, { tab });
  const { kind } = project.subject;
  const { lines, undecidedTypes } = await withPool(project, (pool) => pool.ask('starter'));
  onFile(SCENARIO_FOLDER, () => fs.mkdirSync(SCENARIO_FOLDER, { recursive: true }));
  onFile(FIRST_SCENARIO, () => fs.writeFileSync(FIRST_SCENARIO, toJsonLines(lines)));
  onFile(CONFIG_FILE, () => fs.writeFileSync(CONFIG_FILE, configText(project.subject, tab, undecidedTypes)));
  const words = WORDS[kind] as (typeof WORDS)[string];
  const events = lines.filter(
    ({ channel, data, control }) => (channel ?? data ?? control) !== undefined,
  ).length;
  console.log(
    [
      `Wrote ${CONFIG_FILE}, and ${FIRST_SCENARIO} with ${words.input} (${events}).`,
      words.values
        ? `Its ${words.values} are guesses: edit them to be what your devices send. Then:`
        : '"shakedown cover" writes scenarios that take every arc. Then:',
      '',
      `  npx shakedown run --scenario ${FIRST_SCENARIO}   # see what the ${words.subject} does`,
      '  npx shakedown test --update                      # approve that',
      '  npx shakedown test                               # the command for CI',
      '  npx shakedown mutate                             # see what the tests would miss',
    ].join('\n'),
  );
}

function flowInThisFolder(): string {
  const names = fs.readdirSync('.');
  const flows = names.filter((name) => /^flows?(_.*)?\.json$/i.test(name) && !/_cred\./.test(name));
  const [flow, other] =
    flows.length > 0 ? flows : names.filter((name) => /\.(epl|use|mxe|esg\.json)$/i.test(name));
  if (flow !== undefined && other === undefined) return flow;
  throw new InputError('name the flow, as in "shakedown init ~/.node-red/flows.json"');
}

// JSON strings are YAML strings, so names stay text whatever they hold.
function configText(
  { kind, source }: SubjectDescription,
  tab: string | undefined,
  undecidedTypes: string[],
): string {
  const flow = source.name;
  const settings = path.join(path.dirname(flow), 'settings.js');
  const quoted = (file: string): string => JSON.stringify(file.split(path.sep).join('/'));
  return [
    '# Any option of any command can stand here. Paths are relative to this file.',
    `subject: ${quoted(flow)}`,
    `scenario: ${SCENARIO_FOLDER}`,
    ...(tab === undefined ? [] : [`tab: ${JSON.stringify(tab)}`]),
    `timezone: ${new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC'}`,
    '# Once there are rules, a mutant is killed by them or by a changed trace, as a test would fail by either.',
    'oracle: both',
    ...(fs.existsSync(settings) && kind === 'flow'
      ? [
          '',
          '# For context stores and functionGlobalContext. Shakedown would run this file.',
          `# settings: ${quoted(settings)}`,
        ]
      : []),
    ...(undecidedTypes.length === 0
      ? []
      : [
          '',
          '# These node types get stand-ins, which send nothing. Choose for each that holds logic: real (load it from',
          '# your Node-RED user directory, unmocked), pass (pass messages on) or script (scenarios give its replies).',
          '# To play a device, a scenario can make any node send: {"time": 0, "channel": "NAME", "control": {"send": {"payload": 1}}}',
          'node:',
          ...undecidedTypes.map((type) => `  # ${JSON.stringify(type)}: pass`),
        ]),
    '',
  ].join('\n');
}
