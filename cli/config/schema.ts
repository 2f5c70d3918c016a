import type { Command, Option } from 'commander';

const SCALAR = ['string', 'number'];

/** The config file's schema comes from the commands' own options, so that the two cannot drift apart. */
export function configSchema(program: Command): object {
  const sections = program.commands.map((command): [string, object] => [
    command.name(),
    sectionOf(command.options),
  ]);
  const all = sectionOf(program.commands.flatMap(({ options }) => options));
  return {
    ...all,
    properties: {
      ...all.properties,
      ...Object.fromEntries(sections),
      subject: { type: 'string' },
      // The list, which is checked when it is expanded. The command of this name has no options.
      rules: { type: 'array' },
    },
  };
}

export const takesPairs = ({ flags }: Option): boolean => /<\w+=\w+>/.test(flags);
export const takesPath = ({ flags }: Option): boolean => /<(file|folder|path)(\.\.\.)?>/.test(flags);
export const takesJson = ({ flags }: Option): boolean => flags.includes('<json>');

function sectionOf(options: readonly Option[]): {
  type: 'object';
  properties: object;
  additionalProperties: false;
} {
  const properties = Object.fromEntries(options.map((option) => [option.attributeName(), schemaOf(option)]));
  return { type: 'object', properties, additionalProperties: false };
}

function schemaOf(option: Option): object {
  if (!option.required && !option.optional) return { type: 'boolean' };
  if (takesJson(option)) return { type: 'object' };
  if (takesPairs(option)) return { type: 'object', additionalProperties: { type: [...SCALAR, 'boolean'] } };
  if (option.flags.includes('<list>'))
    return {
      type: [...SCALAR, 'array', 'object'],
      items: { type: SCALAR },
      additionalProperties: { type: SCALAR },
    };
  return option.variadic ? { type: [...SCALAR, 'array'], items: { type: SCALAR } } : { type: SCALAR };
}
