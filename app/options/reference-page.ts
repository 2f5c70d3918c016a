// The text of docs/reference/options.md, which `npm run docs:options` writes.
import { COMMANDS } from './commands';
import { CONFIG_FILE, flagOf, type CommandDeclaration, type OptionDeclaration } from './declaration';

const INTRODUCTION = `<!-- Written by "npm run docs:options" from app/options/commands/. Do not edit it. -->

# Options

Every option of every [command](commands.md). \`--min-score 80\` on the command line is \`min-score: 80\` or
\`minScore: 80\` in \`${CONFIG_FILE}\`, and \`--no-cache\` is \`cache: false\`. A flag that repeats, such as
\`--env name=value\`, is a map there.

An option at the top of the config file holds for every command that has it. In a section that is named after a
command, it holds for that command. The options marked † are read from the section only.

The [library](library.md) takes the same names in camel case, unless a row gives another name. Every command also takes
\`--config <file>\`, to name the config file, and \`--verbose\`, to show stack traces.
`;

export function referencePage(): string {
  return [INTRODUCTION, ...Object.entries(COMMANDS).map(([name, each]) => section(name, each))].join('\n');
}

function section(name: string, command: CommandDeclaration): string {
  const operands = Object.entries(command.arguments ?? {});
  const rows = [
    ...operands.map(([operand, help]) => `| \`${operand}\` | ${help} | |`),
    ...Object.entries(command.options).map(([key, option]) => row(key, option)),
  ];
  const table =
    rows.length > 0 ? `\n| Option | Meaning | Default |\n| --- | --- | --- |\n${rows.join('\n')}\n` : '';
  return `## \`${name}\`\n\n\`shakedown ${[name, ...operands.map(([operand]) => operand)].join(' ')}\`: ${command.summary}.\n${table}`;
}

function row(name: string, option: OptionDeclaration): string {
  const { help, choices, writtenAs, defaultText, form } = option;
  const meaning = [
    help,
    choices && `one of ${choices.map((each) => `\`${each}\``).join(', ')}`,
    writtenAs && `\`${name}\` in the library`,
  ];
  const byDefault =
    defaultText ?? (form === 'switch' || option.default === undefined ? '' : `\`${String(option.default)}\``);
  const isSectionOnly = option.ownSectionOnly || Object.hasOwn(COMMANDS, name);
  return `| \`${flagOf(name, option)}\`${isSectionOnly ? ' †' : ''} | ${meaning.filter(Boolean).join('; ')} | ${byDefault} |`;
}
