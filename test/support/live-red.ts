import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { folderWith, ROOT } from './paths';
import { freePort, startScript, until } from './processes';

/** Each user's permissions. A user's password is their name. */
const USERS = { admin: '*', viewer: 'read', tester: ['read', 'shakedown.write'] };

/** A busy Node-RED may close an idle connection just as a request comes on it. */
export const ONE_USE = { connection: 'close' };
/** More turns of the event loop than a message needs for the longest chain of wires in a test. */
const TURNS = 12;

const settingsFile = (port, extra) => `
const permissions = ${JSON.stringify(USERS)};
const user = async (username) => (username in permissions ? { username, permissions: permissions[username] } : null);
module.exports = {
  uiHost: '127.0.0.1', uiPort: ${port}, httpAdminRoot: '/red', flowFile: 'flows.json', credentialSecret: false,
  nodesDir: [${JSON.stringify(ROOT)}],
  nodesExcludes: ['node-red-contrib-home-assistant-websocket'],
  adminAuth: { type: 'credentials', users: user, authenticate: async (name, word) => (name === word ? user(name) : null) },
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false } },
  ...${JSON.stringify(extra)},
  editorTheme: { tours: false, palette: { catalogues: [] }, ...${JSON.stringify(extra.editorTheme ?? {})} },
};`;

async function logIn(url, username) {
  const login = { client_id: 'node-red-admin', grant_type: 'password', scope: USERS[username], username };
  const body = new URLSearchParams({ ...login, password: username });
  const { access_token } = await (
    await fetch(`${url}/auth/token`, { method: 'POST', body, headers: ONE_USE })
  ).json();
  return { authorization: `Bearer ${access_token}` };
}

/**
 * A stock Node-RED with the pack, in a process and a user directory of its own, behind a login and under `/red`.
 * `files` are put in the user directory, and `settings` added to its settings.
 */
export async function startLiveRed(files = {}, env = {}, settings = {}) {
  const port = await freePort();
  const userDir = folderWith({
    'settings.js': settingsFile(port, settings),
    'package.json': {},
    'flows.json': [],
    ...files,
  });
  let script;
  async function start() {
    script = startScript([require.resolve('node-red/red.js'), '--userDir', userDir], env);
    await script.printed(/Started flows/);
  }
  await start();
  const origin = `http://127.0.0.1:${port}`;
  const url = `${origin}/red`;
  const logins = { stranger: {} };

  /** Calls an admin route as "admin", the read-only "viewer" or a "stranger", who has not logged in. */
  async function request(method, route, { user = 'admin', body, headers } = {}) {
    const login = await (logins[user] ??= logIn(url, user));
    return fetch(url + route, {
      method,
      headers: { 'content-type': 'application/json', ...ONE_USE, ...login, ...headers },
      body: JSON.stringify(body),
    });
  }

  /** Lets Node-RED read what was sent to it, and pass it along its wires. Each request takes it a turn or more. */
  async function settle() {
    for (let turn = 0; turn < TURNS; turn++) await (await fetch(`${origin}/-`, { headers: ONE_USE })).text();
  }
  return {
    settle,
    /** Unlike a plain sleep, this holds under load: every timer of up to this length has then fired in Node-RED. */
    async wait(milliseconds) {
      await settle();
      await sleep(milliseconds);
      await settle();
    },
    /** Resolves once the flows have started, which is after the request is answered. */
    async deploy(flows) {
      const from = script.output.length;
      const response = await request('POST', '/flows', { body: flows });
      if (!response.ok) throw new Error(`the deploy was refused: ${await response.text()}`);
      await until(() => script.output.includes('Started flows', from));
    },
    /** Stops Node-RED's process, and starts another. */
    async restart() {
      await script.stop();
      await start();
    },
    get script() {
      return script;
    },
    origin,
    url,
    userDir,
    request,
    get: (route) => request('GET', route),
    post: (route, body = {}, headers = {}) => request('POST', route, { body, headers }),
    read: (file) => fs.readFileSync(path.resolve(userDir, file), 'utf8'),
  };
}
