import fs from 'node:fs';
import type { CommandName, Declared } from '../../app/options/commands';
import type { Config, ProjectFiles } from '../../app/options/config';
import { CONFIG_FILE, type Values, type ValuesWithDefaults } from '../../app/options/declaration';
import { InputError } from '../../lib/base/input/input-error';

export type Flags<Name extends CommandName> = ValuesWithDefaults<Declared<Name>> & ProjectFiles;

/** What a command's function is given. */
export interface Invocation<Name extends CommandName> {
  args: string[];
  /** What was typed, else what the config file says, else the default. */
  options: Flags<Name>;
  typed: Values<Declared<Name>>;
  config: Config;
}

const ifThere = (path: string): string | undefined => (fs.existsSync(path) ? path : undefined);

export function subjectOf(argument: string | undefined, { subject }: ProjectFiles): string {
  const file = argument ?? subject ?? ifThere('flows.json');
  if (file !== undefined) return file;
  throw new InputError(`name the flow, or run "shakedown init flows.json" to write a ${CONFIG_FILE}`);
}

export function suiteOf(
  argument: string | undefined,
  options: ProjectFiles & { scenario?: string[] },
): { subject: string; scenarios: string[] } {
  const scenarios = [options.scenario ?? ifThere('tests') ?? []].flat();
  // `--scenario` takes every word after it, and so a subject that comes last.
  const trailing =
    argument === undefined && scenarios.length > 1 && /\.(json|epl|mxe|use)$/i.test(scenarios.at(-1) ?? '');
  const subject = subjectOf(trailing ? scenarios.pop() : argument, options);
  if (scenarios.length === 0)
    throw new InputError(`give --scenario PATH, or put "scenario" in ${CONFIG_FILE}`);
  return { subject, scenarios };
}

export function specificationOf(argument: string | undefined, { spec }: ProjectFiles): string {
  const file = argument ?? spec;
  if (file !== undefined) return file;
  throw new InputError(`name a specification or rules file, or put "rules" or "spec" in ${CONFIG_FILE}`);
}
