// What is declared of an option and of a command, and the types that follow from it.
import type { ValueType } from './values';

export const CONFIG_FILE = 'shakedown.config.yaml';
export const MARKS_FILE = 'shakedown.marks.yaml';
export const ACCEPTED_FILE = 'shakedown.accepted.yaml';
export const CACHE_FOLDER = '.shakedown-cache';

export interface OptionDeclaration extends ValueType<unknown> {
  help: string;
  /** The name as a flag and in the config file, in camel case, if it is not the library's. */
  writtenAs?: string;
  /** What the command line takes when nothing sets the option. A switch that is on has a `--no-` flag. */
  default?: unknown;
  /** The default in words: for one that the job works out, or in place of a `default` that is hard to read. */
  defaultText?: string;
  /** Options that cannot be given with this one. */
  conflicts?: string[];
  /** It means something else than its namesakes, so the top of the config file does not set it. */
  ownSectionOnly?: true;
  /** It only concerns what the command prints, or how it ends. */
  cliOnly?: true;
  /** The sidebar and the nodes do not take it from the config file. */
  notInEditor?: true;
  /** A hidden `--no-` flag turns it off, whatever the config file says. */
  negatable?: true;
}

/** By the name that jobs and the library use. */
export type Declarations = Record<string, OptionDeclaration>;

export interface CommandDeclaration {
  summary: string;
  /** Help by name: `<needed>`, `[optional]` or `<several...>`. */
  arguments?: Record<string, string>;
  options: Declarations;
  /** It keeps scratch folders, which a signal must not leave behind. */
  runsSubject?: true;
}

type ValueOf<Option> = Option extends { parse(text: string): infer Value } ? Value : never;
type NamesWith<Options, Mark> = {
  [Name in keyof Options]: Options[Name] extends Mark ? Name : never;
}[keyof Options];

export type Values<Options> = { [Name in keyof Options]?: ValueOf<Options[Name]> };

/** What a job and the library take. */
export type JobValues<Options> = Omit<Values<Options>, NamesWith<Options, { cliOnly: true }> | 'scenario'>;

export type ValuesWithDefaults<Options> = Values<Options> & {
  [Name in NamesWith<Options, { default: unknown }>]: ValueOf<Options[Name]>;
};

export function flagOf(name: string, option: OptionDeclaration): string {
  const { writtenAs = name, form, placeholder } = option;
  const flag = writtenAs.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (form === 'switch') return option.default === true ? `--no-${flag}` : `--${flag}`;
  return `--${flag} <${placeholder}${form === 'several' ? '...' : ''}>`;
}

export function ownSectionOnly<Options extends Declarations>(options: Options): Options {
  const marked = Object.entries(options).map(([name, option]) => [name, { ...option, ownSectionOnly: true }]);
  return Object.fromEntries(marked) as Options;
}
