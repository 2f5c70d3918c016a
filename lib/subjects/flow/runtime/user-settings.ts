// What a run takes from Node-RED's settings.js: its context stores and `functionGlobalContext`.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import v8 from 'node:v8';
import { readSource } from '../../../base/input/files';
import { InputError, messageOf } from '../../../base/input/input-error';
import type { FlowOptions } from '../model/options';

interface SettingsFile {
  contextStorage?: Record<string, string | { module?: unknown }>;
  functionGlobalContext?: Record<string, unknown>;
}

export interface UserSettings {
  /** As in the options' `contextStores`. Absent if there is no file. */
  stores?: Record<string, string>;
  /** The entries of `functionGlobalContext` that can be copied. */
  data: Record<string, unknown>;
  code: Record<string, unknown>;
}

/** Stands for code in a snapshot. */
export const LEFT_BEHIND = null;

export function settingsOf({ settings, settingsSnapshot }: FlowOptions): UserSettings {
  if (settings !== undefined) return readSettings(settings);
  if (settingsSnapshot === undefined) return { data: {}, code: {} };
  return v8.deserialize(Buffer.from(settingsSnapshot, 'base64')) as UserSettings;
}

/** The file itself must not travel: it holds passwords, and may need others. It runs as in a worker, with no environment. */
export function snapshotSettings(file: string): string {
  const script =
    'const [, us, file] = process.argv; fs.writeFileSync(3, require(us).serialised(file)); process.exit()';
  const { output } = spawnSync(process.execPath, ['-e', script, __filename, file], {
    env: { SystemRoot: process.env.SystemRoot, TZ: 'UTC' },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    maxBuffer: Infinity,
  });
  if (!output[3]?.length) throw new InputError('this settings file does not load', { file });
  return output[3].toString('base64');
}

/** The other end of `snapshotSettings`. */
export function serialised(file: string): Buffer {
  const { code, ...rest } = readSettings(file);
  return v8.serialize({
    ...rest,
    code: Object.fromEntries(Object.keys(code).map((name) => [name, LEFT_BEHIND])),
  });
}

function readSettings(file: string): UserSettings {
  const { contextStorage = {}, functionGlobalContext = {} } = load(file);
  const kindOf = (store: string | { module?: unknown }): string => {
    if (typeof store === 'string') return store;
    return store.module === 'memory' ? 'memory' : 'persistent';
  };
  const globals = Object.entries(functionGlobalContext);
  return {
    stores: Object.fromEntries(Object.entries(contextStorage).map(([name, store]) => [name, kindOf(store)])),
    data: Object.fromEntries(globals.filter(([, value]) => isData(value))),
    code: Object.fromEntries(globals.filter(([, value]) => !isData(value))),
  };
}

function load(file: string): SettingsFile {
  readSource(file);
  try {
    return createRequire(__filename)(path.resolve(file)) as SettingsFile;
  } catch (error) {
    throw new InputError(`this settings file does not load: ${messageOf(error).split('\n')[0]}`, { file });
  }
}

export function isData(value: unknown): boolean {
  try {
    structuredClone(value);
  } catch {
    return false;
  }
  // An instance would lose its methods in the copy.
  return typeof value !== 'object' || value === null || Array.isArray(value) || value.constructor === Object;
}
