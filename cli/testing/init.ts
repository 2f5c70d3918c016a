import { commandName } from '../../app/command-name';
import fs from 'node:fs';
import path from 'node:path';
import { firstScenario } from '../../app/jobs/first-scenario';
import { withPool } from '../../app/subjects';
import { loadProject } from '../../app/project';
import { onFile } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { toJsonLines } from '../../lib/base/input/json';
import { printable, section } from '../../lib/base/text/terminal';
import type { Starter, SubjectDescription } from '../../lib/kernel/subject';
import { CONFIG_FILE } from '../../app/options/declaration';
import { kindOf } from '../../app/subjects/kinds';
import type { Invocation } from '../shared/invocation';

const SCENARIO_FOLDER = 'tests';
const FIRST_SCENARIO = `${SCENARIO_FOLDER}/first.jsonl`;
const MOST_LISTED = 8;
const timezone = new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC';

export async function execute({ args, options: { tab }, config }: Invocation<'init'>): Promise<void> {
  const existing = [config.file, FIRST_SCENARIO].find((file) => file !== undefined && fs.existsSync(file));
  if (existing) throw new InputError('this exists already, and init never overwrites', { file: existing });
  const project = loadProject(args[0] ?? flowInThisFolder(), { tab, timezone });
  const starter = await withPool(project, (pool) => firstScenario(pool, project.settings));
  const { lines, undecidedTypes, reasons = [], needs = [], leftOut, errors } = starter;
  onFile(SCENARIO_FOLDER, () => fs.mkdirSync(SCENARIO_FOLDER, { recursive: true }));
  onFile(FIRST_SCENARIO, () => fs.writeFileSync(FIRST_SCENARIO, toJsonLines(lines)));
  onFile(CONFIG_FILE, () => fs.writeFileSync(CONFIG_FILE, configText(project.subject, tab, starter)));
  const { words } = kindOf(project.subject);
  const events = lines.filter(({ time, channel, data, control }) =>
    control === undefined ? (channel ?? data) !== undefined : time > 0,
  ).length;
  const steps = [
    [`see what the ${words.subject} does`, `run --scenario ${FIRST_SCENARIO}`],
    ['approve that', errors.length > 0 ? 'test --update --accept-errors' : 'test --update'],
    ['the command for CI', 'test'],
    ['see what the tests would miss', 'mutate'],
  ];
  console.log(
    [
      `Wrote ${CONFIG_FILE}, and ${FIRST_SCENARIO} with ${words.input} (${events}).`,
      ...listed(
        'It opens with what the flow needs:',
        needs.map(({ kind, names }) => `${kind} (${names.length}): ${firstOf(names).join(', ')}`),
      ),
      ...listed('It leaves out:', firstOf(leftOut)),
      ...listed('These errors come whatever the input:', firstOf(errors)),
      ...(undecidedTypes.length > 0
        ? [
            `These node types get stand-ins, which send only what a scenario says: ${undecidedTypes.join(', ')}. The config file has your choices.`,
          ]
        : []),
      ...reasons.map((reason) => `${reason}.`),
      words.values
        ? `Its ${words.values} are guesses: edit them to be what your devices send. Then:`
        : '"shakedown cover" writes scenarios that take every arc. Then:',
      '',
      ...steps.flatMap(([purpose, command]) => [`  # ${purpose}`, `  ${commandName()} ${command}`]),
      '',
      `To say what the ${words.subject} must do, add a file such as ${SCENARIO_FOLDER}/main.test.yaml. See docs/guide/tests.md.`,
    ].join('\n'),
  );
}

const firstOf = (items: string[]): string[] =>
  items.length > MOST_LISTED
    ? [...items.slice(0, MOST_LISTED), `and ${items.length - MOST_LISTED} more`]
    : items;

const listed = (heading: string, items: string[]): string[] => section(heading, items.map(printable));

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
  { undecidedTypes, reasons = [] }: Starter,
): string {
  const flow = source.name;
  const settings = path.join(path.dirname(flow), 'settings.js');
  const quoted = (file: string): string => JSON.stringify(file.split(path.sep).join('/'));
  return [
    '# Any option of any command can stand here. Paths are relative to this file.',
    `subject: ${quoted(flow)}`,
    `scenario: ${SCENARIO_FOLDER}`,
    ...(tab === undefined ? [] : [`tab: ${JSON.stringify(tab)}`]),
    `timezone: ${timezone}`,
    '# Once there are rules, a mutant is killed by them or by a changed trace, as a test would fail by either.',
    'oracle: both',
    '# The form of the tests that Shakedown writes. The other is jsonl.',
    'writeAs: yaml',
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
          '# These node types get stand-ins, which send only what a scenario says. One that only computes runs once its package is installed.',
          ...reasons.map((reason) => `# ${reason.replace(/\s/g, ' ')}.`),
          '# Or choose: pass (pass messages on), script (scenarios give its replies) or real (nothing is denied to it).',
          '# To play a device, a scenario can make any node send: {"time": 0, "channel": "NAME", "control": {"send": {"payload": 1}}}',
          'node:',
          ...undecidedTypes.map((type) => `  # ${JSON.stringify(type)}: pass`),
        ]),
    '',
  ].join('\n');
}
