import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { scan } from '../../../app';
import { below, pick } from '../../../lib/base/random/draws';
import { seededRandom } from '../../../lib/base/random/seeded';
import { readAccepted, setAccepted } from '../../../lib/search/scan/accepted';
import { clockChanges } from '../../../lib/search/scan/clock-changes';
import { writeFindings } from '../../../lib/search/scan/files';
import { flawIn } from '../../../lib/subjects/flow/inspection/flaws';
import { isMisspelling } from '../../../lib/subjects/flow/inspection/spelling';
import { codeDoubts } from '../../../lib/subjects/flow/languages/javascript/doubts';
import { sharedAcrossWait } from '../../../lib/subjects/flow/languages/javascript/shared-variables';
import { fn } from '../../support/flows';
import { folderWith } from '../../support/paths';

describe('doubts about function code', () => {
  const doubtsIn = (code) => codeDoubts(fn('f', code, [])).map(({ kind }) => kind);

  for (const [code, ...expected] of [
    ['if (msg.a = 1) return msg;', 'dead'],
    ['while (row = rows.pop()) node.send(row);'],
    ['if (msg.a == "x" || "y") return msg;', 'dead'],
    ['const name = msg.a == "x" || "y";'],
    ['if (msg.a != 1 || msg.a != 2) return msg;', 'dead'],
    ['if (msg.a != 1 || msg.a != "1") return msg;'],
    ['if (10 < msg.a < 20) return msg;', 'dead'],
    ['if (msg.a === NaN) return msg;', 'dead'],
    ['if (typeof msg.a === undefined) return msg;', 'dead'],
    ['if (typeof msg.a === wanted) return msg;'],
    ['if (msg.a > 5) return null;\nif (msg.a > 9) return msg;', 'dead'],
    ['if (msg.a > 5) return null;\nmsg.a *= 2;\nif (msg.a > 9) return msg;'],
    ['let most = 5; most = msg.most;\nif (msg.a > 9 && msg.a < most) return msg;'],
    [
      'const from = 22, to = 6, hour = new Date().getHours();\nif (hour >= from && hour < to) return msg;',
      'clock',
    ],
    ['return [null, msg];', 'dead'],
    ['return [msg, null];'],
    ['const both = () => { return [1, msg]; };'],
  ])
    it(`are [${expected}] for ${code.replaceAll('\n', ' ')}`, () =>
      assert.deepEqual(doubtsIn(code), expected));

  it('name just those branches that no number takes', () => {
    const random = seededRandom(1, 'branches');
    const numbers = Array.from({ length: 15 }, (_, at) => at / 2 - 1);
    const test = () => `x ${pick(random, ['<', '<=', '>', '>=', '==='])} ${below(random, 5)}`;
    for (let round = 0; round < 300; round++) {
      const [first, second] = [test(), test()];
      const code = pick(random, [
        `if (${first}) {} else if (${second}) return true;`,
        `if (${first} && ${second}) return true;`,
      ]);
      assert.equal(doubtsIn(code).length > 0, !numbers.some(new Function('x', code)), code);
    }
  });
});

describe('variables that messages share across a wait', () => {
  const later = 'setTimeout(() => node.send({ payload: a }), 9);';
  for (const [code, ...expected] of [
    [`a = msg.payload; ${later}`, 'a'],
    ['a = msg.payload; await pause(); return { a };', 'a'],
    ['for (a = 0; a < 3; a++) await pause();', 'a'],
    ['a = msg.payload; node.send({ a }); await pause();'],
    [`let a; a = msg.payload; ${later}`],
    [`var { a } = msg; a = msg.payload; ${later}`],
    [`a = (globalThis.b ?? a) + 1; ${later}`],
    [`if (msg.stop) a = false; ${later}`],
    [`a = msg.payload; clearTimeout(context.get("timer")); ${later}`],
  ])
    it(`are [${expected}] for ${code}`, () =>
      assert.deepEqual(sharedAcrossWait(fn('f', code, [])), expected));
});

describe('what a scan takes for a slip', () => {
  it('is a name with one letter wrong or two swapped, and no neighbour', () => {
    const slips = ['payload paylaod', 'setPoint setpoint', 'colour color', 'counter countr'];
    const neighbours = ['zone1 zone2', 'minTemp maxTemp', 'voltageA voltageB', 'low now', 'speed_x speed_y'];
    assert.deepEqual(
      [...slips, ...neighbours].filter((pair) => isMisspelling(...pair.split(' '))),
      slips,
    );
  });

  it('is a value that no flow means to send', () => {
    const flaws = [{ a: [0 / 0] }, 1 / 0, `${{}}`, 'NaN°C', 'room/undefined', new Date('soon')].map((each) =>
      flawIn(each),
    );
    assert.deepEqual(flaws, ['NaN', 'Infinity', '[object Object]', 'NaN', 'undefined', 'Invalid Date']);
    for (const sound of [
      'Nancy',
      'NaNo',
      { a: undefined },
      '<script>x === undefined</script>',
      Buffer.from('NaN'),
    ])
      assert.equal(flawIn(sound), undefined);
  });
});

describe('a scan in the library', () => {
  it('refuses a time that is no number, in which it would find nothing', () =>
    assert.rejects(scan([], { time: '10s' }), /"time" must be a number of milliseconds/));
});

describe('the changes of a clock', () => {
  const changesIn = (zone) =>
    clockChanges(zone).map(
      ({ local, shift }) => `${new Date(local).toISOString().slice(0, 16)} ${shift / 60_000}`,
    );

  it('are those that the law of each zone gives for 2025', () => {
    assert.deepEqual(changesIn('Europe/Berlin'), ['2025-03-30T02:00 60', '2025-10-26T03:00 -60']);
    assert.deepEqual(changesIn('America/New_York'), ['2025-03-09T02:00 60', '2025-11-02T02:00 -60']);
    assert.deepEqual(changesIn('Asia/Kolkata'), []);
  });
});

describe("a scan's files", () => {
  it("keep the user's comments and an id that looks like a number", () => {
    const file = path.join(folderWith({ 'accepted.yaml': '# read first\n' }), 'accepted.yaml');
    const ids = ['0123456789', '12345e6789'];
    for (const id of [...ids, 'gone']) setAccepted(file, { id, message: 'a: b' }, 'no');
    setAccepted(file, { id: 'gone', message: '' });
    assert.deepEqual([...readAccepted(file).keys()].sort(), ids);
    assert.match(fs.readFileSync(file, 'utf8'), /^# read first/);
  });

  it('name the place of a mistake, and refuse a later version', () => {
    const folder = folderWith({
      bad: 'version: 1\naccepted:\n  abc:\n    reason: no\n',
      later: 'version: 2\n',
    });
    assert.throws(() => readAccepted(path.join(folder, 'bad')), /bad:\d+:\d+/);
    assert.throws(() => readAccepted(path.join(folder, 'later')), /later Shakedown/);
  });

  it('lose the scenarios of the last scan, but none that the user has edited', () => {
    const [folder, text] = [folderWith(), '{"time":0}\n'];
    const [old, edited] = writeFindings(
      ['a', 'b'].map((id) => ({ id, kind: 'gap', text })),
      folder,
    );
    fs.appendFileSync(edited.scenario, '{"time":5}\n');
    const [again] = writeFindings([{ id: 'b', kind: 'gap', text }], folder);
    assert.ok(!fs.existsSync(old.scenario));
    assert.match(fs.readFileSync(edited.scenario, 'utf8'), /"time":5/);
    assert.equal(fs.readFileSync(again.scenario, 'utf8'), text);
  });
});
