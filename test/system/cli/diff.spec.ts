import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shakedown } from '../../support/cli';
import { node } from '../../support/flows';
import { repositoryWith } from '../../support/git';
import { withNewIds } from '../../support/harmless-edits';
import { installPackage } from '../../support/made-packages';
import { folderWith, parseLines } from '../../support/paths';
import { edited, through } from '../../support/versions';

const HOUR = 3_600_000;
const MARKUP = '<img src=x onerror=alert(1)> @all [a](http://b) `c` *d*';

const below = (limit) => through(`return { payload: msg.payload < ${limit} ? "on" : "off" };`);
const diff = (cwd, ...args) => shakedown(['diff', ...args, '--tries', '40'], cwd);

describe('shakedown diff', () => {
  it('exits 1 with a scenario that "run" plays on both versions', async () => {
    const cwd = folderWith({ 'old.json': below(18), 'new.json': below(20) });
    const { code, stdout } = await diff(cwd, 'old.json', 'new.json', '--json');
    const { differences, edited: edits, tries } = JSON.parse(stdout);
    assert.deepEqual(
      [code, tries, differences.length, edits[0].node, edits[0].reached],
      [1, 40, 1, 'decide', true],
    );
    const sent = async (file) =>
      parseLines((await shakedown(['run', file, '--scenario', differences[0].scenario], cwd)).stdout)[0].data
        .payload;
    assert.deepEqual([await sent('old.json'), await sent('new.json')], ['off', 'on']);
  });

  it('exits 0 at once where the two are proved to be the same', async () => {
    const cwd = folderWith({ 'old.json': below(18), 'new.json': withNewIds(below(18), (at) => `n${at}`) });
    const { code, stdout } = await diff(cwd, 'old.json', 'new.json', '--json');
    const { differences, edited: edits, tries, proved } = JSON.parse(stdout);
    assert.deepEqual([code, differences, edits, tries, proved], [0, [], [], 0, true]);
  });

  it("reads the old version from git, and keeps the user's text as text", async () => {
    const cwd = repositoryWith({ 'flows.json': below(18) });
    const now = edited(through(`return { payload: ${JSON.stringify(MARKUP)} };`), 'heater', { name: MARKUP });
    fs.writeFileSync(path.join(cwd, 'flows.json'), JSON.stringify(now));
    const { code, stdout } = await diff(cwd, '--since', 'before', '--format', 'markdown');
    assert.equal(code, 1);
    assert.match(stdout, /`Tab › <img src=x onerror=alert\(1\)> @all/);
    const outsideCode = stdout.replace(/```json[^]*?\n {2}```/g, '').replace(/`[^`\n]*`/g, '');
    assert.doesNotMatch(outsideCode, /img|@all|http|`/);
    assert.doesNotMatch(
      fs.readFileSync(path.join(cwd, 'shakedown-report/diff/index.html'), 'utf8'),
      /<img src=x/,
    );
  });

  it('sums up a history, also where it has the names of the old version', async () => {
    // Each night falls to 19, and the last two to 17.
    const week = Array.from({ length: 7 }, (_, day) => [
      { time: (24 * day + 2) * HOUR, channel: 'reading', data: { payload: day < 5 ? 19 : 17 } },
      { time: (24 * day + 8) * HOUR, channel: 'reading', data: { payload: 22 } },
    ]).flat();
    const now = withNewIds(edited(below(20), 'reading', { name: 'thermometer' }), (at) => `n${at}`);
    const cwd = folderWith({
      'old.json': below(18),
      'new.json': now,
      'week.jsonl': [...week, { time: 168 * HOUR }],
    });
    const { stdout } = await diff(cwd, 'old.json', 'new.json', '--scenario', 'week.jsonl');
    assert.match(
      stdout,
      /Over these 7 days:\n {2}Tab › heater: it switches to on 7 times, and did 2; it stays at on for 1 d 18 h, and did for 12 h\./,
    );
  });

  it('compares one flow on two sets of packages', async () => {
    const flow = edited(through('return msg;', node('round', 'rounder', {}, ['heater'])), 'decide', {
      wires: [['round']],
    });
    const cwd = folderWith({ 'flows.json': flow });
    for (const [folder, how] of [
      ['before', 'floor'],
      ['after', 'ceil'],
    ])
      installPackage(path.join(cwd, folder), 'rounder', {
        rounder: `on((msg) => node.send({ payload: Math.${how}(msg.payload) }))`,
      });
    const { code, stdout } = await diff(cwd, '--old-user-dir', 'before', '--user-dir', 'after', '--json');
    const [, sends, sent] = /it sends (-?\d+), and sent (-?\d+)/.exec(
      JSON.parse(stdout).differences[0].summary,
    );
    assert.deepEqual([code, Number(sends) - Number(sent)], [1, 1]);
  });

  it('says what is wrong with its input', async () => {
    const cwd = folderWith({
      'flows.json': below(18),
      'broken.json': '[\n{"id": 1}]',
      'query.epl': 'select * from A',
    });
    for (const [args, message] of [
      [['flows.json'], /say what to compare with/],
      [['flows.json', 'flows.json', '--since', 'HEAD'], /two flows, or one with --since/],
      [['broken.json', 'flows.json'], /^broken.json:2:/],
      [['query.epl', 'query.epl'], /only Node-RED flows/],
      [['flows.json', 'flows.json', '--tab', 'Attic'], /there is no tab "Attic"/],
    ] as const) {
      const { code, stderr } = await diff(cwd, ...args);
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
  });
});
