import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { improve } from '../../app';
import { shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { folderWith, jsonLines, parseLines } from '../support/paths';

const eventsOf = ({ text }) => parseLines(text).filter(({ data }) => data !== undefined);
const filesIn = (folder) =>
  Object.fromEntries(
    fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]),
  );

describe('improve on EPL', () => {
  const QUERY = `create schema Room(name string, temp int);
@name('hot') select name from Room(temp > 41);`;
  const SUBJECT = { epl: QUERY };

  it('starts from nothing, and writes only the events that it needs', async () => {
    const { scenarios, left } = await improve(SUBJECT, [], { tries: 40 });
    assert.deepEqual(
      left.filter(({ operator }) => operator !== 'RSC'),
      [],
    );
    // `>= 41` needs 41, `> 42` needs 42, and `!= 41` needs less than 41.
    const temperatures = scenarios.flatMap(eventsOf).map(({ data }) => data.temp);
    assert.ok(scenarios.length <= 2 && temperatures.length <= 4, String(temperatures));
    assert.ok(temperatures.includes(41) && temperatures.includes(42), String(temperatures));
  });

  it('gives the same files for a seed and a number of tries, whatever the workers', async () => {
    const subject = { epl: `select avg(temp) as mean from Room#time(3 sec) having count(*) > 2` };
    const [one, other] = [folderWith(), folderWith()];
    await improve(subject, [], { tries: 28, out: one, concurrency: 1 });
    await improve(subject, [], { tries: 28, out: other, concurrency: 3 });
    assert.ok(Object.keys(filesIn(one)).length > 0);
    assert.deepEqual(filesIn(one), filesIn(other));
  });

  it('keeps to a JSON Schema', async () => {
    const schema = {
      title: 'Room',
      type: 'object',
      required: ['name', 'temp'],
      properties: { name: { enum: ['hall'] }, temp: { type: 'integer', minimum: 41, maximum: 60 } },
    };
    const definitions = [path.join(folderWith({ 'room.json': JSON.stringify(schema) }), 'room.json')];
    const { scenarios, left } = await improve(SUBJECT, [], { tries: 40, definitions });
    for (const { data } of scenarios.flatMap(eventsOf))
      assert.ok(data.name === 'hall' && data.temp >= 41 && data.temp <= 60);
    assert.ok(left.some(({ description }) => description.includes('!=')));
  });

  it('never overwrites a file, nor writes a second copy', async () => {
    const out = folderWith();
    const [{ name }] = (await improve(SUBJECT, [], { tries: 16, out })).scenarios;
    fs.writeFileSync(path.join(out, `${name}.expected.jsonl`), 'mine');
    const before = filesIn(out);
    await improve(SUBJECT, [], { tries: 16, out });
    const after = filesIn(out);
    assert.deepEqual(
      Object.keys(after)
        .filter((file) => after[file] !== before[file])
        .sort(),
      ['.approvals.json', `${name}-2.expected.jsonl`, `${name}-2.jsonl`],
    );
  });
});

describe('improve with time for only a sample of the mutants', () => {
  it('keeps the tests that the mutants outside the sample need', async () => {
    const rooms = Array.from({ length: 25 }, (_, at) => `room ${at}`);
    // With ten outputs each, no two rooms fit in one test.
    const branches = rooms.map((room) => `if (msg.payload === '${room}') return many('${room}');`);
    const code = ['const many = (payload) => [Array(10).fill({ payload })];', ...branches].join('\n');
    const flow = flowOf(
      node('in', 'mqtt in', { topic: 'room', datatype: 'utf8' }, ['route']),
      fn('route', code, ['out']),
      node('out', 'mqtt out', { topic: 'shown' }),
    );
    const stop = new AbortController();
    const { scenarios, score } = await improve(
      path.join(folderWith({ 'flow.json': JSON.stringify(flow) }), 'flow.json'),
      [],
      {
        tries: 400,
        interrupt: stop.signal,
        onProgress: ({ phase, done }) => phase === 'search' && done > 0 && stop.abort(),
      },
    );
    assert.ok(score.estimates.after.sampled < rooms.length);
    const shown = scenarios.flatMap(({ trace }) => parseLines(trace)).map(({ data }) => data.payload);
    assert.deepEqual(new Set(shown), new Set(rooms));
  });
});

describe('shakedown improve', () => {
  const flow = flowOf(
    node('level', 'inject', {}, ['pump?']),
    fn(
      'pump?',
      `if (msg.payload === 77) throw new Error('jammed');\nreturn { payload: msg.payload > 50 ? 'on' : 'off' };`,
      ['pump'],
    ),
    node('pump', 'debug', { active: true }),
  );
  const project = (spec) =>
    folderWith({
      'flow.json': JSON.stringify(flow),
      'tests/first.jsonl': jsonLines([{ time: 0, channel: 'level', data: { payload: 10 } }]),
      'spec.rml': spec,
    });
  const run = (folder, ...flags) =>
    shakedown(
      ['improve', 'flow.json', '--scenario', 'tests', '--spec', 'spec.rml', '--tries', '200', ...flags],
      folder,
    );

  it('reports an error of the original first, and the holes in a specification', async () => {
    const folder = project(`line matches {channel: _}; Main = line*;`);
    const { code, stdout, stderr } = await run(folder);
    assert.equal(code, 0, stderr);
    const [, bug] = /^The original itself fails.*\n.*jammed\n +on (.*)/.exec(stdout);
    assert.deepEqual(eventsOf({ text: fs.readFileSync(path.join(folder, bug), 'utf8') }), [
      { time: 0, channel: 'level', data: { payload: 77 } },
    ]);
    assert.match(stdout, /Holes in the specification[^]*`> 50` became `>= 50`, on tests/);
    assert.equal((await shakedown(['mutate', 'flow.json', '--scenario', 'tests'], folder)).code, 0);
  });

  it('exits 1 with the shrunk scenario when the original can violate its specification', async () => {
    const folder = project(`on matches {data: {payload: 'on'}}; other not matches on; Main = other*;`);
    const { code, stdout } = await run(folder, '--json');
    assert.equal(code, 1);
    const { file } = JSON.parse(stdout).bugs.find(({ by }) => by === 'specification');
    const events = eventsOf({ text: fs.readFileSync(path.join(folder, file), 'utf8') });
    assert.equal(events.length, 1);
    assert.ok(events[0].data.payload > 50);
  });

  it('names an input or a mutant that does not exist', async () => {
    const folder = project(`line matches {channel: _}; Main = line*;`);
    const [input, mutant] = await Promise.all([
      run(folder, '--input', 'lvl'),
      run(folder, '--mutant', 'abc'),
    ]);
    assert.deepEqual([input.code, mutant.code], [2, 2]);
    assert.match(input.stderr, /no input "lvl"; there are "level"/);
    assert.match(mutant.stderr, /no mutant "abc"/);
  });
});
