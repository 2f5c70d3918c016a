// Every command with its options. The flags, the config file, the library's types and the reference page follow from it.
import type { CommandDeclaration, JobValues, Values } from '../declaration';
import { CHECKING } from './checking';
import { diff } from './diff';
import { EVENTS } from './events';
import { derive, MODELS } from './models';
import { MUTATION } from './mutation';
import { scan } from './scan';
import { TESTING } from './testing';

const DECLARED = { scan, diff, ...TESTING, ...MUTATION, ...MODELS, ...CHECKING, ...EVENTS, derive };

export type CommandName = keyof typeof DECLARED;
export type Declared<Name extends CommandName> = (typeof DECLARED)[Name]['options'];

/** The options of a command, as its job and its function in the library take them. */
export type OptionsOf<Name extends CommandName> = JobValues<Declared<Name>>;

export const COMMANDS: Record<CommandName, CommandDeclaration> = DECLARED;

export function defaultsOf<Name extends CommandName>(name: Name): Values<Declared<Name>> {
  const withDefault = Object.entries(COMMANDS[name].options).filter(([, option]) => 'default' in option);
  return Object.fromEntries(withDefault.map(([key, option]) => [key, option.default])) as Values<
    Declared<Name>
  >;
}
