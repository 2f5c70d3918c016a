import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { adapt, adaptiveTests } from '../../app/library/adaptive';
import { DIFFUSION } from '../support/adaptive';
import { shakedown } from '../support/cli';
import { folderWith, parseLines } from '../support/paths';

const TESTS = `tests:
  - { name: diffusion, measure: seconds, utility: utility, invariant: false,
      lower: 6, expected: 8, upper: 10, safety: [3, 13] }
`;
const events = (...readings) =>
  readings.map(([seconds, utility], at) => ({ time: 1000 * at, data: { seconds, utility } }));
const DRIFT = [...events([12, 1], [12, 1]), { time: 5000 }];
const FAULT = events([12, 1], [4, 0], [{ $number: 'NaN' }, 1]);

describe('shakedown adapt', () => {
  const folder = folderWith({
    'tests.yaml': TESTS,
    'wrong.yaml': TESTS.replace('upper: 10', 'upper: 14'),
    'drift.jsonl': DRIFT,
    'fault.jsonl': FAULT,
    'backwards.jsonl': DRIFT.toReversed(),
    'other.json': '{"my": "notes"}',
  });
  const run = (...args) => shakedown(['adapt', ...args], folder);

  it('writes tests that pass what was learnt, from a scenario or from saved state', async () => {
    const { stderr } = await run(
      'tests.yaml',
      '--scenario',
      'drift.jsonl',
      '--state',
      's.json',
      '--write',
      'a.yaml',
    );
    assert.match(stderr, /Wrote a\.yaml, with new bounds for 1 test\./);
    await run('tests.yaml', '--state', 's.json', '--write', 'b.yaml');
    const [first, second, state] = ['a.yaml', 'b.yaml', 's.json'].map((name) =>
      fs.readFileSync(path.join(folder, name), 'utf8'),
    );
    const fromLibrary = adaptiveTests(path.join(folder, 'tests.yaml'), { state: JSON.parse(state) }).text();
    assert.deepEqual([second, fromLibrary], [first, first]);
    const codeOf = async (file) =>
      (await run(file, '--scenario', 'drift.jsonl', '--freeze', '--strict')).code;
    assert.deepEqual([await codeOf('tests.yaml'), await codeOf('a.yaml')], [1, 0]);
  });

  it('prints a line for each event, passes harmless drift, and goes on from its state', async () => {
    const { code, stdout, stderr } = await run(
      'tests.yaml',
      '--scenario',
      'drift.jsonl',
      '--state',
      'kept/state.json',
    );
    const [first, second, ...more] = parseLines(stdout);
    const data = {
      measured: 12,
      passed: false,
      fitness: 0.92,
      lower: 6,
      expected: 8,
      upper: 10,
      adapted: true,
    };
    assert.deepEqual(
      [code, first, second.time, second.data.passed, more],
      [0, { time: 0, channel: 'diffusion', data }, 1000, true, []],
    );
    assert.equal(
      stderr,
      'diffusion: 2 readings, 0 faults, 1 false alarm (2 with fixed bounds), 1 adaptation\n',
    );

    const again = await run(
      'tests.yaml',
      '--scenario',
      'fault.jsonl',
      '--state',
      'kept/state.json',
      '--freeze',
      '--plot',
      'plot.html',
    );
    assert.deepEqual(
      [again.code, parseLines(again.stdout).map((line) => line.data.fault)],
      [1, [undefined, 'violated', 'not-a-number']],
    );
    assert.match(
      fs.readFileSync(path.join(folder, 'plot.html'), 'utf8'),
      /<svg.*12 failed with its utility satisfied/s,
    );
  });

  it('fails on a false alarm if strict, and refuses bad input before it prints or writes', async () => {
    const results = await Promise.all([
      run('tests.yaml', '--scenario', 'drift.jsonl', '--strict', '--sigma', 'SAW'),
      run('wrong.yaml', '--scenario', 'drift.jsonl'),
      run('tests.yaml', '--scenario', 'backwards.jsonl'),
      run('tests.yaml', '--scenario', 'drift.jsonl', '--state', 'other.json'),
    ]);
    assert.deepEqual(
      results.map(({ code, stdout, stderr }) => [code, stdout === '', stderr.split(' ')[0]]),
      [
        [1, false, 'diffusion:'],
        [2, true, 'wrong.yaml:3:30:'],
        [2, true, 'backwards.jsonl:2:1:'],
        [2, true, 'other.json:'],
      ],
    );
    assert.equal(fs.readFileSync(path.join(folder, 'other.json'), 'utf8'), '{"my": "notes"}');
  });

  it('is in the library too, for a scenario or an event at a time', () => {
    const { events: lines, faults, state } = adapt(path.join(folder, 'tests.yaml'), FAULT, { until: 1000 });
    assert.deepEqual([lines.length, faults.map(({ time }) => time)], [2, [1000]]);
    const [{ test, verdict }] = adaptiveTests({ tests: [DIFFUSION] }, { state }).judge({
      seconds: 12,
      utility: 1,
    });
    assert.deepEqual([test, verdict.passed], ['diffusion', true]);
    assert.throws(() => adaptiveTests([DIFFUSION], { sigma: -1 }), /"sigma" must be/);
  });
});
