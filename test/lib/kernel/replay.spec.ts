import assert from 'node:assert/strict';
import path from 'node:path';
import fc from 'fast-check';
import { openPool } from '../../../app/subjects';
import { DEFAULT_SETTINGS } from '../../../lib/base/events/event';
import { rowOfMark } from '../../../lib/kernel/replay/model';
import { MOST_PLOTS, MOST_POINTS, Plots, Series } from '../../../lib/kernel/replay/plots';
import {
  excerptOf,
  MOST_STEPS,
  MOST_STEPS_IN_A_MOMENT,
  StepBuffer,
} from '../../../lib/kernel/replay/step-buffer';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../../support/flows';
import { folderWith, jsonLines } from '../../support/paths';

const CODE = `if (msg.payload === 'burst') return [Array.from({ length: 500 }, () => ({ payload: 0 }))];
if (msg.payload === 'bad') throw new Error('no reading');
while (msg.payload < 0) msg.payload += 1;
return { payload: msg.payload > 30, note: msg.payload * 2 };`;

const FLOW = flowOf(
  node('sensor', 'mqtt in', { topic: 'room', broker: 'broker', datatype: 'auto-detect' }, ['decide']),
  fn('decide', CODE, ['instance']),
  node('instance', 'subflow:inner', {}, ['fan']),
  node('fan', 'debug'),
  {
    id: 'inner',
    type: 'subflow',
    name: 'Strip',
    in: [{ wires: [{ id: 'strip' }] }],
    out: [{ wires: [{ id: 'strip', port: 0 }] }],
  },
  node('strip', 'change', { z: 'inner', rules: [{ t: 'delete', p: 'note', pt: 'msg' }] }, []),
  { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: 1883 },
);

const readings = (values) =>
  values.map((payload, index) => ({ time: 1000 * index, data: { topic: 'room', payload } }));
const told = (step) => step && `${step.place} ${step.kind} ${step.text}`;

describe('a replay', () => {
  let pool, mutants;
  before(async () => {
    pool = openPool({
      subject: subjectOf(FLOW),
      concurrency: 1,
      specification: { name: 'spec', text: 'ok not matches {data: {payload: 99}};\nMain = ok*;' },
    });
    ({ mutants } = await pool.mutants());
  });
  after(() => pool.close());

  const replay = (values, more = {}) =>
    pool.replay({
      scenario: scenarioOf(readings(values)),
      settings: DEFAULT_SETTINGS,
      scratchFile: path.join(folderWith(), 'trace'),
      ...more,
    });
  const changing = (pattern) => ({ mutant: mutants.find(({ description }) => pattern.test(description)).id });
  const marked = ({ marks, excerpt: { rows } }, kind) =>
    rows[
      rowOfMark(
        rows,
        marks.find((mark) => mark.kind === kind),
      )
    ];

  it('follows a message from node to node, and into a subflow', async () => {
    const { excerpt, plots, ticks, duration, marks } = await replay([20, 40]);
    const steps = excerpt.rows.filter(({ at }) => at[0] === 1000).map(({ original }) => original);
    assert.deepEqual(
      steps.map(({ kind, elements }) => `${kind} ${elements}`),
      ['input ', 'send sensor', 'receive decide', 'receive instance', 'receive instance,strip', 'output fan'],
    );
    assert.equal(steps[4].text, 'payload: true, note: 80');
    assert.deepEqual(
      plots.map(({ kind, place, original }) => [kind, place, original.join(' ')]),
      [
        ['input', 'room', '0,20 1000,40'],
        ['output', 'Tab › fan', '0,0 1000,1'],
      ],
    );
    assert.deepEqual([ticks.input, duration, marks], [[0, 1000], 1000, []]);
  });

  it('marks where a mutant first goes another way, and where the output first shows it', async () => {
    const result = await replay([20, 30, 30], changing(/>= 30/));
    assert.deepEqual(
      result.marks.map(({ kind, at }) => [kind, at[0]]),
      [
        ['inside', 1000],
        ['output', 1000],
      ],
    );
    assert.equal(told(marked(result, 'inside').mutant), 'Tab › instance receive payload: true, note: 60');
    const { original, mutant } = marked(result, 'output');
    assert.deepEqual(
      [told(original), told(mutant)],
      ['Tab › fan output payload: false', 'Tab › fan output payload: true'],
    );
    assert.ok(result.excerpt.rows.filter(({ at }) => at[0] === 0).every(({ differs }) => !differs));
  });

  it('marks an output that the mutant leaves out', async () => {
    const cut = mutants.find(
      ({ element, description }) => element === 'instance' && /dropped/.test(description),
    );
    const { original, mutant } = marked(await replay([20, 40], { mutant: cut.id }), 'output');
    assert.deepEqual([told(original), mutant], ['Tab › fan output payload: false', undefined]);
  });

  it('tells a survivor that differs inside from one that never differs', async () => {
    const hidden = await replay([20], changing(/payload \/ 2/));
    assert.deepEqual([hidden.marks.map(({ kind }) => kind), hidden.alike], [['inside'], false]);
    const same = await replay([20], changing(/>= 30/));
    assert.deepEqual([same.marks, same.alike], [[], true]);
  });

  it('marks errors, violations, runaways and a departure from the approved trace', async () => {
    const faulty = await replay([20, 'bad', 99]);
    assert.match(told(marked(faulty, 'error').original), /^Tab › decide error .*no reading/);
    assert.deepEqual(
      [marked(faulty, 'violation').at[0], marked(faulty, 'violation').original.kind],
      [2000, 'violation'],
    );
    const endless = await replay([20, -1], changing(/-= 1/));
    assert.equal(endless.marks.find(({ kind }) => kind === 'runaway').at[0], 1000);

    const approved = [0, 1000].map((time) => ({ time, channel: 'fan', data: { payload: false } }));
    const folder = folderWith({
      'a.jsonl': jsonLines(readings([20, 40])),
      'a.expected.jsonl': jsonLines(approved),
    });
    const changed = await replay([], { scenario: { name: 'a', file: path.join(folder, 'a.jsonl') } });
    assert.equal(told(marked(changed, 'approved').original), 'Tab › fan output payload: true');
  });

  it('opens a long scenario at its first difference', async () => {
    const values = Array.from({ length: 620 }, (_, index) => (index === 340 ? 30 : 20));
    const result = await replay(values, changing(/>= 30/));
    const { rows, hasEarlier, next } = result.excerpt;
    assert.ok(rows.length <= MOST_STEPS && hasEarlier && next);
    assert.equal(marked(result, 'output').at[0], 340_000);
  });

  it('counts the steps of a burst past the limit', async () => {
    const { rows } = (await replay(['burst'])).excerpt;
    // Three steps lead to the burst, and each of its messages is received three times and put out.
    const { kind, text } = rows.at(-1).original;
    assert.deepEqual([rows.length, kind], [MOST_STEPS_IN_A_MOMENT + 1, 'omitted']);
    assert.equal(Number(text), 3 + 4 * 500 - MOST_STEPS_IN_A_MOMENT);
  });

  it('says so when the mutant is gone', () =>
    assert.rejects(replay([20], { mutant: 'old' }), /that mutant is gone/));
});

describe("a replay's excerpts", () => {
  it('hold every step of both runs in order, when each starts where the last ended', () => {
    const run = fc.array(fc.nat(MOST_STEPS_IN_A_MOMENT), { maxLength: 25, size: 'max' });
    const framesOf = (sizes) =>
      sizes.flatMap((size, time) => {
        const steps = Array.from({ length: size }, (_, index) => ({
          kind: 'receive',
          place: `${(index * size) % 3}`,
          index,
          hash: time,
        }));
        return size > 0 ? [{ at: [time, 0], steps }] : [];
      });
    fc.assert(
      fc.property(run, run, (...sizes) => {
        const runs = sizes.map(framesOf);
        const rows = [];
        for (let around = [0, 0]; around;) {
          const reels = runs.map((frames) =>
            frames.reduce((buffer, frame) => (buffer.add(frame), buffer), new StepBuffer(around)),
          );
          const excerpt = excerptOf(...reels);
          rows.push(...excerpt.rows.filter(({ at }) => at[0] >= around[0]));
          around = excerpt.next;
        }
        ['original', 'mutant'].forEach((side, index) =>
          assert.deepEqual(
            rows.flatMap((row) => row[side] ?? []),
            runs[index].flatMap(({ steps }) => steps),
          ),
        );
      }),
      { seed: 1, numRuns: 15 },
    );
  });
});

describe("a replay's plots", () => {
  it('keep the ends and extremes of a long series', () => {
    const series = new Series();
    const spikes = { 777: -5, 15_000: 900 };
    for (let time = 0; time < 20_000; time += 1) series.add(time, spikes[time] ?? time % 7);
    assert.ok(series.points.length <= MOST_POINTS);
    const kept = new Map(series.points);
    assert.deepEqual(
      [0, 777, 15_000, 19_999].map((time) => kept.get(time)),
      [0, -5, 900, 0],
    );
  });

  it('read numbers, switches and JSON that come as text, and stop at a limit', () => {
    const plots = new Plots();
    for (const payload of ['21.5', 'ON', 'hello', '', '{"a": {"b": 3}}', '12 apples', { $buffer: '1234' }])
      plots.add('input', 'room', 0, { payload, qos: 1 });
    assert.deepEqual(
      [...plots.found.values()].map(({ field, series }) => [field, series.points.map(([, value]) => value)]),
      [
        ['', [21.5, 1]],
        ['a.b', [3]],
      ],
    );
    for (let index = 0; index < 20; index += 1) plots.add('input', `${index}`, 0, { payload: 1 });
    assert.deepEqual([plots.found.size, plots.hasMore], [MOST_PLOTS, true]);
  });
});
