import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI, shakedown } from '../../support/cli';
import { folderWith } from '../../support/paths';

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
  'timer.rml': "on matches {event:'on'};\noff matches {event:'off'};\nMain = (on off within 1min)*;\n",
  'late.jsonl': [
    { time: 1000, ...on },
    { time: 70_000, ...off },
    { time: 70_001, ...off },
  ],
  'dated.jsonl': [
    { at: '2024-05-01T10:00:00+02:00', ...on },
    { at: '2024-05-01 08:01:00', ...off },
  ],
  'seconds.jsonl': [{ time: 1.7e9, ...on }, { time: 1.7e9 + 61 }],
  'shuffled.jsonl': [
    { time: 9, ...on },
    { time: 2, ...off },
  ],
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
    [
      'timer.rml late.jsonl',
      1,
      /^late.jsonl:2: violated: expected off within 1 min.*\n {2}by +timer.rml:3:16: Main.*\n {2}after event 1, 1 min before: /,
      /^$/,
    ],
    [
      'timer.rml late.jsonl --all',
      1,
      /:2: violated[^]*:3: violated: expected on[^]*2 violations in 3 events/,
      /^$/,
    ],
    [
      'timer.rml late.jsonl --save-scenario saved.jsonl',
      1,
      /violated/,
      /Wrote saved.jsonl. This scenario reproduces/,
    ],
    ['timer.rml late.jsonl --save-scenario good.jsonl', 2, /violated/, /^good.jsonl: /],
    ['timer.rml dated.jsonl --time-field at', 0, /^accepted/, /^$/],
    ['timer.rml dated.jsonl', 2, /^$/, /^dated.jsonl:1:1: .*no readable "time"/],
    ['timer.rml seconds.jsonl', 2, /^$/, /looks like seconds/],
    ['timer.rml seconds.jsonl --time-unit s', 1, /the time ran out/, /^$/],
    ['timer.rml shuffled.jsonl', 2, /^$/, /^shuffled.jsonl:2:1: the time goes back by 7 ms/],
    ['lamp.rml bad.jsonl --engine prolog', 1, /^bad.jsonl:3: violated/, /^$/],
    ['timer.rml late.jsonl --engine prolog', 2, /^$/, /^timer.rml:3:16: .*within/],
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
