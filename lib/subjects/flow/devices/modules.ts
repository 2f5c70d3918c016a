// Users' modules of devices and mocks. They travel as text, so a cache sees each edit and a queue needs no files.
import vm from 'node:vm';
import type { Source } from '../../../base/input/files';
import { InputError, messageOf, type Place } from '../../../base/input/input-error';
import { record, shapeCheck } from '../../../base/input/schema';
import { COMMON_PROPERTIES, portsOf } from './declaration';
import type { DeviceType } from './device-type';
import { DEVICE_TYPES } from './types';

const LIBRARY = '@shakedown/node-red-shakedown';
const NAMES = { type: 'array', items: { type: 'string' } };
const checkDevice = shapeCheck<DeviceType>({
  ...record(
    { type: { type: 'string' }, state: { type: 'object' } },
    {
      settings: { type: 'object' },
      inputs: NAMES,
      outputs: NAMES,
      every: { type: 'string' },
      ...Object.fromEntries(
        ['joins', 'check', 'hear', 'advance', 'report', 'connection'].map((name) => [name, {}]),
      ),
    },
  ),
  additionalProperties: false,
});

type Body = (module: object, exports: object, require: (name: string) => object) => void;
const bodies = new WeakMap<Source, Body>();

/** Runs the module anew, so that nothing in its variables outlives a run. */
export function evaluateModule(source: Source): { devices: DeviceType[]; mocks: unknown[] } {
  const [devices, mocks]: [unknown[], unknown[]] = [[], []];
  const library = {
    defineDevice: (type: unknown): unknown => (devices.push(type), type),
    defineMock: (type: unknown): unknown => (mocks.push(type), type),
  };
  const module = { exports: {} };
  try {
    const body = bodies.get(source) ?? compile(source);
    bodies.set(source, body);
    body(module, module.exports, (name) => {
      if (name === LIBRARY) return library;
      throw new Error(`it imports "${name}", but a module is one file that imports only "${LIBRARY}"`);
    });
  } catch (error) {
    throw new InputError(messageOf(error), placeOfError(error, [source]) ?? { file: source.name });
  }
  if (devices.length + mocks.length === 0)
    throw new InputError('this module calls neither defineDevice nor defineMock', { file: source.name });
  return { devices: devices.map((type) => checkedDevice(type, { file: source.name })), mocks };
}

function compile({ name, text }: Source): Body {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few runs need it, and it is slow to load.
  const { transform } = require('sucrase') as typeof import('sucrase');
  const { code } = transform(text, { transforms: ['typescript', 'imports'], disableESTransforms: true });
  return vm.compileFunction(code, ['module', 'exports', 'require'], { filename: name }) as Body;
}

function checkedDevice(given: unknown, place: Place): DeviceType {
  const type = checkDevice(given, () => place);
  const names = [COMMON_PROPERTIES, type.settings ?? {}, type.state]
    .flatMap(Object.keys)
    .concat(portsOf(type));
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice === undefined) return type;
  throw new InputError(
    `"${twice}" would mean two things in a declaration of "${type.type}"; rename one`,
    place,
  );
}

/** The line of a module at which an error was thrown. */
export function placeOfError(error: unknown, modules: readonly Source[]): Place | undefined {
  const frames = error instanceof Error ? (error.stack ?? '') : '';
  for (const { name } of modules) {
    const [, after] = frames.split(`${name}:`);
    if (after) return { file: name, line: parseInt(after) };
  }
  return undefined;
}

/** A user's type takes the place of ours with the same name. */
export const deviceTypesWith = (modules: readonly Source[] = []): DeviceType[] => [
  ...modules.flatMap((source) => evaluateModule(source).devices),
  ...DEVICE_TYPES,
];
