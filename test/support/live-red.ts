import fs from 'node:fs';
import path from 'node:path';
import { folderWith, ROOT } from './paths';
import { freePort, startScript } from './processes';

const settings = (port) => `module.exports = {
  uiHost: '127.0.0.1', uiPort: ${port}, flowFile: 'flows.json', credentialSecret: false,
  nodesDir: [${JSON.stringify(ROOT)}],
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
};`;

/** A stock Node-RED with the pack, in a process and a user directory of its own. */
export async function startLiveRed(files = {}, env = {}) {
  const port = await freePort();
  const userDir = folderWith({
    'settings.js': settings(port),
    'package.json': {},
    'flows.json': [],
    ...files,
  });
  const script = startScript([require.resolve('node-red/red.js'), '--userDir', userDir], env);
  await script.printed(/Started flows/);
  const url = `http://127.0.0.1:${port}`;
  const post = (route, body = {}, headers = {}) =>
    fetch(url + route, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
  return { script, url, userDir, post, read: (file) => fs.readFileSync(path.resolve(userDir, file), 'utf8') };
}
