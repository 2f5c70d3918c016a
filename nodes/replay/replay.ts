import path from 'node:path';
import type { NodeAPI } from 'node-red';
import { defineReplay, TYPE, type Parts, type ScenarioSource } from '../../app/node-logic/replay';
import { typedInput } from '../../app/node-logic/shared/typed-input';
import { InputError } from '../../lib/base/input/input-error';
import { withScratchFolder } from '../../lib/base/input/scratch';
import { buttonRoute } from '../shared/admin';
import { importInBackground, playsAsItIs } from './recording';

export default function register(RED: NodeAPI): void {
  defineReplay(RED, undefined, (parts) => fileSource(RED, parts));
  buttonRoute(RED, TYPE, 'play');
  buttonRoute(RED, TYPE, 'cancel', { cancel: true });
}

function fileSource(RED: NodeAPI, { node, settings, show }: Parts): ScenarioSource {
  const fileFor = typedInput(RED, node, settings.file, settings.fileType);
  const { timeField, fields, timezone, importFlags } = settings;
  const choices = { timeField, fields, timezone, importFlags };
  return async (msg, signal, use) => {
    const name = await fileFor(msg);
    if (typeof name !== 'string' || name.trim() === '') throw new InputError('no scenario file is named');
    const file = (await import('../shared/user-files.js')).userPath(RED, name);
    if (playsAsItIs(file, choices)) return use({ name, file });
    show(() => ({ fill: 'blue', shape: 'ring', text: RED._('status.reading') }));
    return withScratchFolder(async (folder) => {
      const target = path.join(folder, `${path.basename(file)}.jsonl`);
      const warnings = await importInBackground({ file, target, settings: choices }, signal);
      for (const warning of warnings) node.warn(warning);
      return use({ name, file: target });
    });
  };
}
