import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { ProjectOptions } from '../../app/project';
import { readSource } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import type { SearchOptions } from '../../lib/mutation/campaign';

export type Command = 'test' | 'mutate' | 'improve';

export interface CommandOptions extends ProjectOptions, SearchOptions {
  subject?: string;
  scenario?: string[];
  strict?: boolean;
  marks?: string;
  cache?: boolean;
  cacheDir?: string;
  time?: number;
  tries?: number;
  input?: string[];
  definition?: string[];
}

export type Config = Record<Command, CommandOptions>;

const NAMES = ['yaml', 'yml', 'json'].map((extension) => `shakedown.config.${extension}`);
const COMMAND_LINE = path.join(__dirname, '..', '..', 'cli', 'main.js');
export const NO_CONFIG: Config = { test: {}, mutate: {}, improve: {} };

let last: { key: string; config: Promise<Config> } | undefined;

/** The options in a folder's config file. The command line reads them, so that it and the sidebar cannot differ. */
export async function configIn(folder: string): Promise<Config> {
  const file = NAMES.map((name) => path.join(folder, name)).find((name) => fs.existsSync(name));
  if (file === undefined) return NO_CONFIG;
  const key = JSON.stringify(readSource(file));
  if (last?.key !== key) last = { key, config: askCommandLine(file) };
  return last.config;
}

function askCommandLine(file: string): Promise<Config> {
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [COMMAND_LINE, '--config', file, 'config'], (error, output, complaint) => {
      if (error) reject(new InputError(complaint.trim() || error.message));
      else resolve(JSON.parse(output) as Config);
    });
  });
}
