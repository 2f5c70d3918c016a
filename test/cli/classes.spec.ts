import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shakedown } from '../support/cli';
import { folderWith } from '../support/paths';

const MODEL = 'model M\nclass Tank attributes level : Integer init = 0 constraints inv fits: level <= 10 end';
const overflow = [{ time: 0, channel: 'Tank.create', data: { level: 11 } }];

describe('a .use file as the subject', () => {
  it('gives each scenario a verdict, with a fault report, coverage and JUnit', async () => {
    const folder = folderWith({
      'm.use': MODEL,
      's/1-fine.soil': '!create t : Tank',
      's/2-full.cmd': '!create t : Tank\n!set t.level := 11',
      's/3-pump.soil': '-- @test\n!create p : Pump',
      's/4-after-pump.soil': '!create p : Pump\n-- @test\n?p',
      's/5-rejected.jsonl': overflow,
      's/6-approved.jsonl': overflow,
      's/6-approved.expected.jsonl': [
        { time: 0, channel: 'rejected', data: { operation: 'Tank.create', constraints: ['Tank::fits'] } },
      ],
    });
    const test = (...flags) =>
      shakedown(['test', 'm.use', '--scenario', 's', '--concurrency', '1', ...flags], folder);
    const [all, bailed] = await Promise.all([test('--junit', 'out.xml'), test('--bail')]);
    assert.equal(all.code, 1);
    assert.deepEqual(all.stdout.match(/^[✓✗?]/gm), [...'✓✗✗?✗✓']);
    assert.match(all.stdout, /2-full\.cmd:2: at the end, the invariant Tank::fits is broken by t\n/);
    assert.match(all.stdout, /Faults by type:\n {2}2 Missing Class\n/);
    assert.match(
      all.stdout,
      /1 of 1 constraints, 2 of 2 condition outcomes\n2 passed, 3 failed, 1 inconclusive\n$/,
    );
    assert.match(
      fs.readFileSync(path.join(folder, 'out.xml'), 'utf8'),
      /tests="6" failures="3" errors="1"[^]*<error .* type="Missing Class"/,
    );
    assert.match(bailed.stdout, /1 passed, 1 failed, 4 not run\n$/);
  });

  it('exits 2 at the fault in a model', async () => {
    const folder = folderWith({ 'm.use': MODEL.replace('level <=', 'lvl <='), 's.soil': '' });
    const { code, stderr } = await shakedown(['test', 'm.use', '--scenario', 's.soil'], folder);
    assert.equal(code, 2);
    assert.match(stderr, /^m\.use:2:70: there is no variable, attribute or role "lvl" here/);
  });
});
