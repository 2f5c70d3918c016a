import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { createEplEngine, run } from '../../../app';
import { shakedown } from '../../support/cli';
import { folderWith, jsonLines, parseLines } from '../../support/paths';

const QUERY = `@name('recent') select irstream temp from Room#time(2 sec);
@name('fire') select temp from Room(temp > 90);`;
const room = (time, temp) => ({ time, channel: 'Room', data: { temp } });
const project = (files = {}) =>
  folderWith({ 'q.epl': QUERY, 's.jsonl': jsonLines([room(500, 20), room(2500, 21)]), ...files });

describe('an .epl file as the subject', () => {
  it('is run, with timers before the events of their instant', async () => {
    const { stdout } = await shakedown(['run', 'q.epl', '--scenario', 's.jsonl', '--until', '5s'], project());
    const row = (time, temp) => ({ time, channel: 'recent', data: { temp } });
    const gone = (time, temp) => ({ ...row(time, temp), removed: true });
    assert.deepEqual(parseLines(stdout), [row(500, 20), gone(2500, 20), row(2500, 21), gone(4500, 21)]);
  });

  it('is tested against an approved trace, in which a removed row is not an inserted one', async () => {
    const folder = project();
    const test = (flag) => shakedown(['test', 'q.epl', '--scenario', 's.jsonl', flag], folder);
    assert.equal((await test('--update')).code, 0);
    const approved = path.join(folder, 's.expected.jsonl');
    fs.writeFileSync(approved, fs.readFileSync(approved, 'utf8').replace(',"removed":true', ''));
    const { code, stdout } = await test('--coverage');
    assert.equal(code, 1);
    assert.match(stdout, /q\.epl:1: recent: the removal of .* came at 2\.5 s, and was not expected/);
    assert.match(stdout, /q\.epl:2: fire/);
    assert.match(stdout, /1 of 2 statements/);
  });

  it('shows a specification its events and rows, cause first', async () => {
    const spec = (limit) => `input matches {channel:'Room'}; gone matches {removed:true};
      row matches {channel:'recent', data:{temp:t}} with t < ${limit}; Main = (gone? input row)*;`;
    const folder = project({ 'loose.rml': spec(30), 'tight.rml': spec(21) });
    const test = (file) => shakedown(['test', 'q.epl', '--scenario', 's.jsonl', '--spec', file], folder);
    const [loose, tight] = await Promise.all([test('loose.rml'), test('tight.rml')]);
    assert.equal(loose.code, 0, loose.stdout + loose.stderr);
    assert.match(tight.stdout, /violated at 2\.5 s/);
  });

  it('names the place of a fault in the query or the scenario', async () => {
    const folder = project({
      'bad.EPL': 'select *\nfrom Room#tim(1)',
      'bad.jsonl': jsonLines([room(0, 1), { time: 1, data: {} }]),
    });
    for (const [args, message] of [
      [['run', 'bad.EPL', '--scenario', 's.jsonl'], /^bad\.EPL:2:\d+: .*tim/],
      [['run', 'q.epl', '--scenario', 'bad.jsonl'], /^bad\.jsonl:2:1: .*"channel"/],
    ]) {
      const { code, stderr } = await shakedown(args, folder);
      assert.match(stderr, message);
      assert.equal(code, 2);
    }
  });

  it('is mutated: other rows kill, and the same rows at other times only with --compare-times', async () => {
    const statuses = async (...flags) => {
      const folder = project({ 'q.epl': QUERY.split('\n')[0] });
      const args = ['mutate', 'q.epl', '--scenario', 's.jsonl', '--until', '9s', '--out', 'out', ...flags];
      const { code, stderr } = await shakedown(args, folder);
      assert.equal(code, 0, stderr);
      const { files } = JSON.parse(fs.readFileSync(path.join(folder, 'out/mutation.json'), 'utf8'));
      const statusOf = (text) =>
        files['q.epl'].mutants.find(({ replacement }) => replacement === text).status;
      return ['3', 'minutes'].map(statusOf);
    };
    const [rows, times] = await Promise.all([statuses(), statuses('--compare-times')]);
    assert.deepEqual(rows, ['Survived', 'Killed']);
    assert.deepEqual(times, ['Killed', 'Killed']);
  });

  it('gets a first scenario from init', async () => {
    const firstEvents = async (query) => {
      const folder = folderWith({ 'q.epl': query });
      assert.equal((await shakedown(['init'], folder)).code, 0);
      const lines = parseLines(fs.readFileSync(path.join(folder, 'tests/first.jsonl'), 'utf8'));
      return lines.filter(({ channel }) => channel).map(({ channel, data }) => [channel, data]);
    };
    const [typed, untyped] = await Promise.all([
      firstEvents('create schema A(id string); create schema B(n int[], a A) inherits A; select * from B'),
      firstEvents('insert into Hot select r.temp as t from Room r where wet > 1; select t from Hot'),
    ]);
    assert.deepEqual(typed, [['B', { id: 'text', n: [], a: { id: 'text' } }]]);
    assert.deepEqual(untyped, [['Room', { temp: 1, wet: 1 }]]);
  });

  it('runs from the library, on the clock of the run or as a bare engine', async () => {
    const epl = "@name('wake') select current_timestamp as now from pattern [timer:at(0, 7, *, *, *)]";
    const { trace } = await run({ epl }, [{ time: 86_400_000 }], { timezone: 'Europe/Rome' });
    assert.deepEqual(trace, [
      { time: 6 * 3_600_000, channel: 'wake', data: { now: Date.UTC(2024, 0, 1, 6) } },
    ]);

    const means = [];
    const engine = createEplEngine('select avg(temp) as mean from Room#time(5 min)', {
      onRows: (_statement, [row]) => means.push(row.mean),
    });
    engine.send('Room', { temp: 20 });
    engine.advance(60_000);
    engine.send('Room', { temp: 22 });
    engine.advance(300_000);
    assert.deepEqual(means, [20, 21, 22]);
  });
});
