import fs from 'node:fs';
import path from 'node:path';
import { readSource, type Source } from '../base/input/files';
import { InputError } from '../base/input/input-error';
import type { Definition } from './definition';
import { readJsonSchema } from './schema';
import { readEventType, type BehaviourFiles } from './xml';

/** Reads IoT-TEG's XML or a JSON Schema. Without `files`, behaviours have to be inside the definition. */
export function readDefinition(source: Source, files?: BehaviourFiles): Definition {
  const { name: file, text } = source;
  const first = /\S/.exec(text)?.[0];
  if (/[\0\ufffd]/.test(text)) throw new InputError('this is not UTF-8 text; save it as UTF-8', { file });
  if (first === undefined) throw new InputError('the definition is empty', { file, line: 1, column: 1 });
  if (first === '{' || first === '[') return readJsonSchema(source);
  if (!text.includes('<')) {
    const reason =
      'a definition is IoT-TEG XML or a JSON Schema; "shakedown generate --infer" makes one from a recording';
    throw new InputError(reason, { file, line: 1, column: 1 });
  }
  return readEventType(source, files);
}

export function readDefinitionFile(file: string): Definition {
  return readDefinition(readSource(file), filesBeside(file));
}

/** IoT-TEG counts a path from the working folder, so that is tried too. */
export function filesBeside(definitionFile: string): BehaviourFiles {
  return (written) => {
    const name = written.replaceAll('\\', '/');
    const beside = path.isAbsolute(name) ? name : path.join(path.dirname(definitionFile), name);
    return readSource([beside, name].find((file) => fs.existsSync(file)) ?? beside);
  };
}
