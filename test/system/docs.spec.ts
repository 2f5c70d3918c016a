// Follows each page as its reader would: saves the files that it shows, and runs its commands and code.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pages } from '../docs/pages';
import { projectFor } from '../docs/projects';
import { CLI } from '../support/cli';
import { folderWith, fromRoot } from '../support/paths';
import { freePort, until } from '../support/processes';

/** The install, demo and Prolog tests do what these lines do. */
const TRIED_ELSEWHERE = /^(\w+=\S+ )*npm /;
const KEEPS_RUNNING = /^shakedown (monitor|worker)\b/;

const bin = folderWith();
fs.symlinkSync(CLI, path.join(bin, 'shakedown'));
fs.symlinkSync(fromRoot('node_modules/.bin/mocha'), path.join(bin, 'mocha'));

function start(command, cwd) {
  const env = { ...process.env, PATH: `${bin}${path.delimiter}${process.env.PATH}` };
  const child = spawn('bash', ['-c', command], { cwd, env });
  const run = { child, stdout: '', both: '', exited: once(child, 'close').then(([code]) => code) };
  child.stdout.on('data', (text) => (run.stdout += text));
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.both += text));
  return run;
}

class Reader {
  services = [];
  lastOutput = '';

  constructor({ folder, names }, port) {
    Object.assign(this, { folder, port, names: { ...names, 8080: port } });
  }

  own(text) {
    return Object.entries(this.names).reduce((done, [name, value]) => done.replaceAll(name, value), text);
  }

  save(file, text) {
    fs.mkdirSync(path.dirname(path.join(this.folder, file)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, file), text);
  }

  /** Where the page shows what a command prints, that decides, and not its exit code. */
  async type(line, printed) {
    const command = this.own(
      line
        .replace(/^npx /, '')
        .replace(/\s+# .*/, '')
        .replace(/^curl /, 'curl -s --noproxy "*" '),
    );
    if (command.trim() === '' || command.startsWith('#') || TRIED_ELSEWHERE.test(command)) return;
    const stays = KEEPS_RUNNING.test(command);
    const port = / monitor (?!.*--port)/.test(command) ? ` --port ${this.port}` : '';
    const run = start(stays ? `exec ${command}${port}` : command, this.folder);
    if (stays) {
      this.services.push(run);
      await until(() => run.both.includes('\n'));
    }
    const code = stays ? (run.child.exitCode ?? 0) : await run.exited;
    if (printed) assert.equal(run.both.trim(), this.own(printed).trim(), command);
    else assert.equal(code, 0, `${command}\n${run.both}`);
    this.lastOutput = run.stdout;
  }

  async follow({ language, code, file, isOutput }) {
    if (file) this.save(file, code);
    if (isOutput) assert.equal(this.lastOutput, code);
    if (language === 'sh') for (const line of code.replaceAll('\\\n', '').split('\n')) await this.type(line);
    if (language === 'console')
      for (const [, line, printed] of code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm))
        await this.type(line, printed.trim());
    if (language !== 'js') return;
    const head = code.includes('node-red-shakedown')
      ? ''
      : "const shakedown = require('@shakedown/node-red-shakedown');";
    const isSuite = code.includes('describe(');
    this.save('snippet.js', isSuite ? code : `${head}\n(async () => {\n${code}\n})();`);
    await this.type(isSuite ? 'mocha snippet.js' : 'node snippet.js');
  }

  async stop() {
    for (const { child } of this.services) child.kill('SIGINT');
    await Promise.all(this.services.map(({ exited }) => exited));
  }
}

describe("the manual's commands and code", () => {
  for (const { name, blocks } of pages) {
    if (!blocks.some(({ language }) => ['sh', 'console', 'js'].includes(language))) continue;
    it(`work in ${name}`, async () => {
      const reader = new Reader(await projectFor(name), await freePort());
      try {
        for (const block of blocks) await reader.follow(block);
      } finally {
        await reader.stop();
      }
    });
  }
});
