import { InvalidArgumentError, Option, type Command } from 'commander';
import { flagOf, type Declarations, type OptionDeclaration } from './declaration';
import { InvalidValue } from './values';

/** Gives a command its flags. The function that it returns says what was typed, once the command has parsed. */
export function addFlags(command: Command, options: Declarations): () => Record<string, unknown> {
  const keyOf = (name: string): string => options[name]?.writtenAs ?? name;
  for (const [name, option] of Object.entries(options)) {
    const flag = flagFor(name, option).conflicts((option.conflicts ?? []).map(keyOf));
    command.addOption(flag);
    if (option.negatable) command.addOption(new Option(`--no-${flag.name()}`).hideHelp());
  }
  return () =>
    Object.fromEntries(
      Object.keys(options)
        .filter((name) => command.getOptionValueSource(keyOf(name)) === 'cli')
        .map((name) => [name, command.getOptionValue(keyOf(name))]),
    );
}

function flagFor(name: string, option: OptionDeclaration): Option {
  const { help, defaultText, choices } = option;
  const isInWords = defaultText !== undefined && option.default === undefined;
  const flag = new Option(flagOf(name, option), isInWords ? `${help} (default: ${defaultText})` : help);
  if (option.form === 'switch') return flag;
  if (choices) flag.choices(choices);
  return flag.default(option.default, defaultText).argParser((text, earlier: unknown) => {
    try {
      return option.parse(text, earlier);
    } catch (error) {
      throw error instanceof InvalidValue ? new InvalidArgumentError(error.message) : error;
    }
  });
}
