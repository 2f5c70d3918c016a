import fs from 'node:fs';
import path from 'node:path';
import type { NodeAPI } from 'node-red';
import { isWithin } from '../../lib/subjects/flow/record/files';
import { flowFileOf } from '../../lib/subjects/flow/record/flow-file';
import { InputError } from '../../lib/base/input/input-error';

/**
 * The full path of a file that a node's settings or a message name, counted from the user directory. A button or
 * a message can start what uses it, so it must be there, beside the flows, or in a folder that settings.js allows.
 */
export function userPath(RED: NodeAPI, name: string): string {
  const { userDir = '.', shakedownFolders = [] } = RED.settings as {
    userDir?: string;
    shakedownFolders?: string | string[];
  };
  const file = path.resolve(userDir, name.trim());
  const folders = [userDir, path.dirname(flowFileOf(RED)), shakedownFolders]
    .flat()
    .map((folder, index) => (index === 0 ? folder : path.resolve(userDir, folder)));
  if (folders.some((folder) => fs.existsSync(folder) && isWithin(folder, file))) return file;
  throw new InputError(
    "this is outside Node-RED's user directory; move it there, or add its folder to shakedownFolders in settings.js",
    { file: name },
  );
}
