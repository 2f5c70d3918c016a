// Reads the config file, for every front end.
import fs from 'node:fs';
import path from 'node:path';
import { readSource } from '../../lib/base/input/files';
import { InputError, type Place } from '../../lib/base/input/input-error';
import { isJsonObject, type Json, type JsonObject, type JsonPath } from '../../lib/base/input/json';
import { shapeCheck } from '../../lib/base/input/schema';
import { parseYaml } from '../../lib/base/input/yaml';
import { asNumbers, longDigits } from '../../lib/base/input/long-integer';
import { COMMANDS, type CommandName, type Declared } from './commands';
import { configSchema } from './config-schema';
import { CONFIG_FILE, type OptionDeclaration, type Values } from './declaration';
import { InvalidValue } from './values';

const CONFIG_FILES = [CONFIG_FILE, 'shakedown.config.yml', 'shakedown.config.json'];

/** Other names that people give a setting. */
export const SYNONYMS = new Map(
  Object.entries({
    flow: 'subject',
    scenarios: 'scenario',
    nodes: 'node',
    allowModules: 'allowModule',
    contextStores: 'contextStore',
  }),
);

/** What the config file gives every command. */
export interface ProjectFiles {
  subject?: string;
  spec?: string;
  /** The config file's folder, where marks and earlier results are kept by default. */
  projectFolder?: string;
}

export type Configured<Name extends CommandName> = Values<Declared<Name>> & ProjectFiles;
export type FrontEnd = 'cli' | 'library' | 'editor';

const checkShape = shapeCheck<JsonObject>(configSchema());
const isCommand = (name: string): name is CommandName => Object.hasOwn(COMMANDS, name);

export function findConfig(folder = '.'): string | undefined {
  return CONFIG_FILES.map((name) => path.join(folder, name)).find((name) => fs.existsSync(name));
}

export class Config {
  private readonly content: JsonObject = {};
  private readonly locate: (at: JsonPath) => Place | undefined = () => undefined;

  /** With no file, it sets nothing. */
  constructor(readonly file?: string) {
    if (file === undefined) return;
    const yaml = parseYaml(readSource(file), { exact: true });
    const spellings = new Map<string, string>();
    this.locate = (at) => yaml.placeOf(at.map((key) => spellings.get(String(key)) ?? key));
    this.content = checkShape(normalise(yaml.value ?? {}, spellings), this.locate);
    if (this.content.rules !== undefined && this.content.spec !== undefined) {
      const advice = '"shakedown rules" prints rules as a specification, to which you can add';
      throw new InputError(`give "rules" or "spec", not both; ${advice}`, this.locate(['spec']));
    }
  }

  /** A command's options: those that are `given`, and the file's for the rest. Maps add up. */
  optionsFor<Name extends CommandName, Given extends object = object>(
    command: Name,
    frontEnd: FrontEnd,
    given = {} as Given,
  ): Configured<Name> & Given {
    const { options } = COMMANDS[command];
    const chosen = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
    const section = (this.content[command] ?? {}) as JsonObject;
    const taken: Record<string, unknown> = { ...this.projectFiles() };
    for (const [name, option] of Object.entries(options)) {
      if ((option.cliOnly && frontEnd !== 'cli') || (option.notInEditor && frontEnd === 'editor')) continue;
      const key = option.writtenAs ?? name;
      // At the top, a command's name is that of its section.
      const value = section[key] ?? (option.ownSectionOnly || isCommand(key) ? undefined : this.content[key]);
      if (value === undefined || (name in chosen && option.form !== 'map')) continue;
      const place = this.locate(key in section ? [command, key] : [key]);
      const rivals = Object.keys(options).filter(
        (other) => option.conflicts?.includes(other) || options[other]?.conflicts?.includes(name),
      );
      if (rivals.some((rival) => rival in chosen)) continue;
      const rival = rivals.find((other) => other in taken);
      if (rival) throw new InputError(`give "${rival}" or "${key}", not both`, place);
      try {
        taken[name] = this.parse(option, value);
      } catch (error) {
        if (!(error instanceof InvalidValue)) throw error;
        throw new InputError(`${key}: ${JSON.stringify(value)} is not valid. ${error.message}`, place);
      }
      if (name in chosen) chosen[name] = { ...(taken[name] as object), ...(chosen[name] as object) };
    }
    if ('rules' in chosen) delete taken.spec;
    return { ...taken, ...chosen } as Configured<Name> & Given;
  }

  private projectFiles(): ProjectFiles {
    if (this.file === undefined) return {};
    const { subject, spec, rules } = this.content;
    return {
      projectFolder: path.dirname(this.file),
      ...(typeof subject === 'string' && { subject: this.resolve(subject) }),
      // With rules in it, the config file is itself a rules file.
      ...(rules !== undefined && { spec: this.file }),
      ...(typeof spec === 'string' && { spec: this.resolve(spec) }),
    };
  }

  /** As though the value had been typed. */
  private parse(option: OptionDeclaration, value: Json): unknown {
    if (option.form === 'switch' || option.form === 'json') return asNumbers(value);
    const words =
      isJsonObject(value) && !longDigits(value)
        ? Object.entries(value).map(([key, child]) => `${key}=${String(child)}`)
        : [value].flat().map((word) => (option.isPath ? this.resolve(String(word)) : String(word)));
    return words.reduce<unknown>((earlier, word) => option.parse(word, earlier), undefined);
  }

  private resolve(name: string): string {
    return path.isAbsolute(name) ? name : path.join(path.dirname(this.file ?? ''), name);
  }
}

/** `min-score` is `minScore`, and a key with nothing under it is not there. */
function normalise(value: unknown, spellings: Map<string, string>, section?: CommandName): unknown {
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).flatMap(([written, child]): [string, unknown][] => {
    const camel = written.replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase());
    // No section has a subject, and that of `conform` has a flow.
    const key = section && camel === 'flow' ? camel : (SYNONYMS.get(camel) ?? camel);
    spellings.set(key, written);
    if (child === null) return [];
    return [[key, !section && isCommand(key) ? normalise(child, spellings, key) : child]];
  });
  return Object.fromEntries(entries);
}
