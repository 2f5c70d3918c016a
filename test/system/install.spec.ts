import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { flowOf, fn, node } from '../support/flows';
import { folderWith, fromRoot, ROOT } from '../support/paths';
import { freePort, startScript } from '../support/processes';

const manifest = require(fromRoot('package.json'));
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline'];

const PROJECT = {
  'package.json': { name: 'node-red-project', private: true },
  'flows.json': flowOf(
    fn('judge', 'return msg.payload > 5 ? msg : null;', ['alarm']),
    node('alarm', 'debug'),
  ),
  'tests/high.jsonl': [{ time: 0, channel: 'judge', data: { payload: 9 } }],
  'typed.mts': `import { mutate, type MutantStatus } from '${manifest.name}';
    const { results } = await mutate('flows.json', 'tests', { strategy: 'random' });
    export const statuses: MutantStatus[] = results.map(({ status }) => status);
    // @ts-expect-error It would pass if the types were missing.
    await mutate('flows.json', 'tests', { strategy: 'luck' });`,
};

/** The pump starts above 40, and 40 itself goes nowhere until `mended`. */
const pumpFlow = (mended) =>
  flowOf(
    node('level', 'mqtt in', { topic: 'sump/level', datatype: 'auto-detect' }, ['decide']),
    fn(
      'decide',
      `if (msg.payload > 40) return { payload: "ON" };\nif (msg.payload ${mended ? '<=' : '<'} 40) return { payload: "OFF" };`,
      ['pump'],
    ),
    node('pump', 'mqtt out', { topic: 'sump/pump' }),
  );

describe(`installing on Node.js ${process.versions.node}`, function () {
  this.timeout(900_000);
  const prefix = folderWith();
  // What `npm run` adds would lead back to the checkout.
  const env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name)),
    ),
    PATH: process.env.PATH.split(path.delimiter)
      .filter((folder) => !folder.includes('node_modules'))
      .join(path.delimiter),
  };
  const attempt = (cwd, command, ...args) => {
    const { status, stdout, stderr } = spawnSync(command, args, {
      cwd,
      encoding: 'utf8',
      env: { ...env, ...(command !== 'npm' && { npm_config_prefix: prefix }) },
    });
    return { status, output: stdout + stderr };
  };
  const run = (...words) => {
    const { status, output } = attempt(...words);
    assert.equal(status, 0, output);
    return output;
  };

  let repository;
  before(() => {
    repository = folderWith();
    const isSource = (file) => !/^(\.git|node_modules|dist|\.demo)$/.test(path.relative(ROOT, file));
    fs.cpSync(ROOT, repository, { recursive: true, filter: isSource });
    const git = (...args) =>
      run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args);
    git('init', '--quiet');
    git('add', '--all');
    git('commit', '--quiet', '--no-verify', '--message', 'Try an install');
    // Apart from the user directory, as it usually is, so that none of its packages stands in for one that we lack.
    const { version } = require('node-red/package.json');
    run(prefix, 'npm', 'install', '--global', '--prefix', prefix, ...QUIET, `node-red@${version}`);
  });

  const sources = {
    'npm pack'() {
      const folder = folderWith();
      run(repository, 'npm', 'pack', '--pack-destination', folder, ...QUIET);
      return path.join(folder, fs.readdirSync(folder)[0]);
    },
    'a git URL': () => `git+${pathToFileURL(repository)}`,
  };

  for (const [name, source] of Object.entries(sources)) {
    describe(`from ${name}`, () => {
      let userDir, installing;
      const command = () => path.join(userDir, 'node_modules', '.bin', 'shakedown');
      const campaign = ['mutate', 'flows.json', '--scenario', 'tests', '--no-cache', '--json'];
      before(() => {
        userDir = folderWith(PROJECT);
        installing = run(userDir, 'npm', 'install', '--engine-strict', '--omit=dev', ...QUIET, source());
      });

      it('gives no warning, and brings no install script and nothing native', () => {
        assert.doesNotMatch(installing, /npm warn (EBADENGINE|install-scripts|deprecated)/);
        assert.doesNotMatch(
          fs.readFileSync(path.join(userDir, 'package-lock.json'), 'utf8'),
          /hasInstallScript/,
        );
        const files = fs.readdirSync(path.join(userDir, 'node_modules'), { recursive: true });
        assert.deepEqual(
          files.filter((file) => /\.(node|gyp)$/.test(file)),
          [],
        );
      });

      it('runs a campaign', () => {
        run(userDir, command(), ...campaign);
        const { files } = JSON.parse(
          fs.readFileSync(path.join(userDir, 'shakedown-report', 'mutation.json'), 'utf8'),
        );
        const statusOf = (text) =>
          Object.values(files)
            .flatMap(({ mutants }) => mutants)
            .find(({ description }) => description.includes(text)).status;
        assert.deepEqual([statusOf('<= 5'), statusOf('>= 5')], ['Killed', 'Survived']);
        assert.match(
          fs.readFileSync(path.join(userDir, 'shakedown-report', 'index.html'), 'utf8'),
          /mutation-test-report-app/,
        );
      });

      it('scans, compares and writes tests for a flow in another folder', () => {
        const folder = folderWith({ 'flows.json': pumpFlow(false), 'mended.json': pumpFlow(true) });
        const shakedown = (...args) => attempt(folder, command(), ...args);
        assert.match(
          run(folder, command(), 'scan', '--tries', '200'),
          /decide takes neither side when sump\/level is exactly 40/,
        );
        assert.match(
          shakedown('diff', 'flows.json', 'mended.json', '--tries', '200').output,
          /when sump\/level gives 40, it sends OFF/,
        );

        run(folder, command(), 'init', 'flows.json');
        run(folder, command(), 'improve', '--tries', '200');
        assert.equal(shakedown('test').status, 0);
        fs.copyFileSync(path.join(folder, 'mended.json'), path.join(folder, 'flows.json'));
        assert.equal(shakedown('test').status, 1);
      });

      it('runs a campaign with no network', function () {
        const isolated = ['unshare', '--map-root-user', '--net'];
        if (attempt(userDir, ...isolated, 'true').status !== 0) this.skip();
        assert.match(run(userDir, ...isolated, command(), ...campaign), /"Killed":[1-9]/);
      });

      it('loads every node in a plain Node-RED', async () => {
        const port = await freePort();
        const red = path.join(prefix, 'lib', 'node_modules', 'node-red', 'red.js');
        const settings = ['uiHost=127.0.0.1', 'telemetry.enabled=false'].flatMap((setting) => [
          '-D',
          setting,
        ]);
        const script = startScript([
          red,
          '--userDir',
          userDir,
          '--port',
          `${port}`,
          ...settings,
          'flows.json',
        ]);
        try {
          await script.printed(/Started flows/);
          const ask = async (route) =>
            (
              await fetch(`http://127.0.0.1:${port}/${route}`, { headers: { accept: 'application/json' } })
            ).json();
          const working = async (route) =>
            (await ask(route))
              .filter(({ module, enabled, err }) => module === manifest.name && enabled && !err)
              .map((set) => set.name)
              .sort();
          assert.deepEqual(await working('nodes'), Object.keys(manifest['node-red'].nodes).sort());
          assert.deepEqual(await working('plugins'), Object.keys(manifest['node-red'].plugins).sort());
          assert.doesNotMatch(script.output, /\[(warn|error)\].*shakedown/i);
        } finally {
          await script.stop();
        }
      });

      it('has a library with types, for require and import', () => {
        const compiler = fromRoot('node_modules/@typescript/native/bin/tsc');
        const types = ['--types', 'node', '--typeRoots', fromRoot('node_modules/@types')];
        run(
          userDir,
          process.execPath,
          compiler,
          '--noEmit',
          '--strict',
          '--module',
          'node16',
          '--target',
          'es2023',
          ...types,
          'typed.mts',
        );
        const use = `import { run } from '${manifest.name}'; console.log((await run('flows.json', 'tests/high.jsonl')).trace[0].channel)`;
        assert.equal(run(userDir, process.execPath, '--input-type=module', '-e', use), 'alarm\n');
        assert.equal(
          run(userDir, process.execPath, '-p', `typeof require('${manifest.name}').mutate`),
          'function\n',
        );
      });

      it('says what a queue needs', async () => {
        const queue = ['--queue', `redis://127.0.0.1:${await freePort()}`];
        for (const args of [['worker'], campaign]) {
          assert.deepEqual(attempt(userDir, command(), ...args, ...queue), {
            status: 2,
            output:
              'a queue needs two optional packages; add them beside Shakedown with "npm install bullmq ioredis"\n',
          });
        }
      });
    });
  }
});
