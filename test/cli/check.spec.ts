import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI, shakedown } from '../support/cli';
import { folderWith } from '../support/paths';

const [on, off] = [{ event: 'on' }, { event: 'off' }];
const folder = folderWith({
  'lamp.rml': "on matches {event:'on'};\noff matches {event:'off'};\nMain = (on off)*;\n",
  'broken.rml': 'on matches {event:"on"};',
  'typo.rml': 'Main = onn?;',
  'good.jsonl': [on, { time: 5 }, off],
  'empty.jsonl': '',
  'open.jsonl': [on],
  'bad.jsonl': '{"event":"on"}\n{"time":5}\n{"event":"on"}\nnever read',
  'torn.jsonl': '{"event":"on"}\n{"event":',
  'list.json': [on, off],
});

describe('shakedown check', () => {
  for (const [args, code, stdout, stderr] of [
    ['lamp.rml good.jsonl', 0, /^accepted: no violation in 2 events/, /^$/],
    ['lamp.rml empty.jsonl', 0, /^accepted/, /holds no events/],
    ['lamp.rml open.jsonl', 0, /^pending/, /^$/],
    ['lamp.rml open.jsonl --strict --json', 1, /^\{"verdict":"pending"/, /^$/],
    ['lamp.rml bad.jsonl', 1, /^bad.jsonl:3: violated: expected off/, /^$/],
    ['lamp.rml bad.jsonl --json', 1, /^\{"verdict":"violated","kind":"event","index":1,.*"line":3/, /^$/],
    [
      'typo.rml list.json',
      1,
      /violated/,
      /^typo.rml:1:8: warning.*\nlist.json:1: warning: this list counts as one/,
    ],
    ['broken.rml good.jsonl', 2, /^$/, /^broken.rml:1:19: strings take single quotes/],
    ['lamp.rml torn.jsonl', 2, /^$/, /^torn.jsonl:2:10: not valid JSON/],
  ]) {
    it(`${args} exits ${code}`, async () => {
      const result = await shakedown(['check', ...args.split(' ')], folder);
      assert.match(result.stdout, stdout);
      assert.match(result.stderr, stderr);
      assert.equal(result.code, code);
    });
  }
});

describe('shakedown monitor', () => {
  it('prints its address, serves, and stops cleanly', async () => {
    const child = spawn(process.execPath, [CLI, 'monitor', 'lamp.rml', '--port', '0'], { cwd: folder });
    const exited = once(child, 'exit');
    try {
      const [url] = /http:\S+/.exec(await once(child.stderr, 'data'));
      const response = await fetch(`${url}/check-event`, { method: 'POST', body: JSON.stringify(off) });
      assert.equal((await response.json()).error, true);
    } finally {
      child.kill();
    }
    assert.deepEqual(await exited, [0, null]);
  });
});
