import fs from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, type Command, type Option } from 'commander';
import { readSource } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { isJsonObject, type Json, type JsonObject, type JsonPath } from '../../lib/base/input/json';
import { shapeCheck } from '../../lib/base/input/schema';
import { configSchema, takesJson, takesPairs, takesPath } from './schema';

export const CONFIG_FILE = 'shakedown.config.yaml';
const CONFIG_FILES = [CONFIG_FILE, 'shakedown.config.yml', 'shakedown.config.json'];

/** Other names that people give a setting. */
const SYNONYMS = new Map(
  Object.entries({
    flow: 'subject',
    scenarios: 'scenario',
    nodes: 'node',
    allowModules: 'allowModule',
    contextStores: 'contextStore',
  }),
);

const sectionOnly = new WeakSet<Option>();

/** Marks an option that means something else than its namesakes, so that only its command's section sets it. */
export function fromOwnSectionOnly(option: Option): Option {
  sectionOnly.add(option);
  return option;
}

export function findConfig(program: Command): string | undefined {
  return program.opts<{ config?: string }>().config ?? CONFIG_FILES.find((name) => fs.existsSync(name));
}

/** The specification or rules file that was typed, or else the one that the config file gives. */
export function specificationFile(typed: string | undefined, command: Command): string {
  const file = typed ?? (command.getOptionValue('spec') as string | undefined);
  if (file !== undefined) return file;
  throw new InputError(`name a specification or rules file, or put "rules" or "spec" in ${CONFIG_FILE}`);
}

/** Gives `command` the config file's value for each option that the command line left out. */
export async function applyConfig(program: Command, command: Command): Promise<void> {
  const file = findConfig(program);
  if (file === undefined) return;
  const { parseYaml } = await import('../../lib/base/input/yaml.js');
  const yaml = parseYaml(readSource(file));
  const commands = new Set(program.commands.map((other) => other.name()));
  const spellings = new Map<string, string>();
  const locate = (at: JsonPath): ReturnType<typeof yaml.placeOf> =>
    yaml.placeOf(at.map((key) => spellings.get(String(key)) ?? key));
  const config = shapeCheck<JsonObject>(configSchema(program))(
    normalise(yaml.value ?? {}, commands, spellings),
    locate,
  );
  const section = (config[command.name()] ?? {}) as JsonObject;
  const resolve = (name: string): string =>
    path.isAbsolute(name) ? name : path.join(path.dirname(file), name);

  if (typeof config.subject === 'string')
    command.setOptionValueWithSource('subject', resolve(config.subject), 'config');
  if (config.rules !== undefined && config.spec !== undefined) {
    const advice = '"shakedown rules" prints rules as a specification, to which you can add';
    throw new InputError(`give "rules" or "spec", not both; ${advice}`, locate(['spec']));
  }
  // With rules in it, the config file is itself a rules file.
  const spec = typeof config.spec === 'string' ? resolve(config.spec) : config.rules && file;
  if (spec && command.getOptionValueSource('spec') !== 'cli')
    command.setOptionValueWithSource('spec', spec, 'config');
  for (const option of command.options) {
    const name = option.attributeName();
    const value = section[name] ?? (sectionOnly.has(option) ? undefined : config[name]);
    const typed = command.getOptionValueSource(name) === 'cli';
    if (value === undefined || (typed && !takesPairs(option))) continue;
    const at = name in section ? [command.name(), name] : [name];
    const rivals = command.options
      .filter((other) => conflict(option, other))
      .map((other) => other.attributeName());
    if (rivals.some((rival) => command.getOptionValueSource(rival) === 'cli')) continue;
    const rival = rivals.find((other) => command.getOptionValueSource(other) === 'config');
    if (rival) throw new InputError(`give "${rival}" or "${name}", not both`, locate(at));
    try {
      const parsed = parseValue(option, value, resolve);
      const merged = typed ? { ...(parsed as object), ...(command.getOptionValue(name) as object) } : parsed;
      command.setOptionValueWithSource(name, merged, 'config');
    } catch (error) {
      if (!(error instanceof InvalidArgumentError)) throw error;
      throw new InputError(`${name}: ${JSON.stringify(value)} is not valid. ${error.message}`, locate(at));
    }
  }
}

/** Commander checks conflicts before the config file is read, and its types leave this list out. */
function conflict(a: Option, b: Option): boolean {
  const excludes = (option: Option, other: Option): boolean =>
    (option as Option & { conflictsWith: string[] }).conflictsWith.includes(other.attributeName());
  return excludes(a, b) || excludes(b, a);
}

/** `min-score` is `minScore`, and a key with nothing under it is not there. */
function normalise(value: unknown, sections: Set<string>, spellings: Map<string, string>): unknown {
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).flatMap(([written, child]): [string, unknown][] => {
    const camel = written.replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase());
    const key = SYNONYMS.get(camel) ?? camel;
    spellings.set(key, written);
    return child === null ? [] : [[key, sections.has(key) ? normalise(child, new Set(), spellings) : child]];
  });
  return Object.fromEntries(entries);
}

/** Puts a value through the option's own parser, as though it had been typed. */
function parseValue(option: Option, value: Json, resolve: (name: string) => string): unknown {
  if (typeof value === 'boolean' || takesJson(option)) return value;
  const words = isJsonObject(value)
    ? Object.entries(value).map(([key, child]) => `${key}=${String(child)}`)
    : [value].flat().map((word) => (takesPath(option) ? resolve(String(word)) : String(word)));
  const { parseArg } = option;
  if (parseArg) return words.reduce<unknown>((previous, word) => parseArg(word, previous), undefined);
  return option.variadic ? words : words[0];
}
