import assert from 'node:assert/strict';
import fs from 'node:fs';
import { shakedown } from '../support/cli';
import { jsonLines, parseLines } from '../support/paths';
import { partOf, storedFiles } from './fixtures';

const stored = storedFiles();
const withEverySection = (...args) =>
  shakedown(['--config', 'every-section.yaml', ...args], stored('config'));
const assertHolds = (actual, expected) => assert.deepEqual(partOf(actual, expected), expected);

describe('stored config files, version 1', () => {
  it('gives test, mutate and improve each value, in every spelling', async () => {
    const { stdout, stderr } = await withEverySection('config');
    assert.equal(stderr, '');
    const { test, mutate, improve } = JSON.parse(stdout);
    const shared = {
      subject: '../project/flows.json',
      spec: 'valves.rml',
      seed: 7,
      timezone: 'Europe/Rome',
      tab: 'Heater',
      env: { SITE: 'north', LIMIT: '30', DRY: 'true' },
      nodes: { smooth: 'pass' },
      allowModules: ['os', 'path'],
      contextStores: { memory: 'memory', file: 'persistent', default: 'memory' },
      globalContext: { limits: { max: 30 } },
      userDir: '../project',
      timeout: 2000,
      memory: 512,
      concurrency: 1,
      // The section of the monitor command is no value for the option of that name.
      monitor: undefined,
      scenario: ['../project/tests/first.jsonl'],
      ignore: ['payload.id'],
      tolerance: { payload: '0.5', 'payload.ratio': '2%', time: '250ms' },
    };
    assertHolds(test, {
      ...shared,
      scenario: ['../project/tests/first.jsonl', '../project/tests/generated.jsonl'],
      allowModules: ['util'],
      contextStores: { default: 'memory' },
      junit: 'reports/junit.xml',
      strict: true,
      bail: true,
      coverage: true,
      watch: false,
    });
    assertHolds(mutate, {
      ...shared,
      nodes: { smooth: 'script' },
      minScore: 80,
      fullMatrix: true,
      compareTimes: true,
      strategy: 'informed',
      budget: 30,
      oracle: 'both',
      narrow: false,
      cache: false,
      cacheDir: 'cache',
      search: 30_000,
      sample: 100,
      out: 'reports/mutation',
    });
    assertHolds(improve, {
      ...shared,
      scenario: ['../project/tests'],
      tries: 50,
      mutant: ['449c06d887'],
      input: ['temperature'],
      definition: ['../project/reading.xml'],
    });
  });

  it('gives import and generate their sections', async () => {
    const imported = await withEverySection('import', '../project/readings.csv');
    assert.deepEqual(
      parseLines(imported.stdout).map(({ time, channel, data }) => [Date.parse(time), channel, data.payload]),
      [
        [Date.parse('2024-05-01T10:00+02:00'), 'cellar', { degrees: 12.5 }],
        [Date.parse('2024-05-01T10:05+02:00'), 'cellar', { degrees: 25 }],
      ],
    );
    const generated = await withEverySection('generate', '../project/reading.xml');
    assert.deepEqual(
      parseLines(generated.stdout).map(({ time, data }) => [time, data.topic]),
      [
        [0, 'made/up'],
        [60_000, 'made/up'],
      ],
    );
  });

  it('gives adapt its section, with the path of a saved state', async () => {
    const { code, stdout } = await withEverySection('adapt', '../adaptive/pump.yaml');
    assert.deepEqual(
      parseLines(stdout).map(({ data }) => [data.passed, data.upper]),
      Array(8).fill([true, 13]),
    );
    assert.equal(code, 0);
  });

  it('finds a config file in JSON', async () => {
    const { mutate } = JSON.parse((await shakedown(['config'], stored('config/json'))).stdout);
    assertHolds(mutate, {
      subject: '../../project/flows.json',
      scenario: ['../../project/tests'],
      minScore: 60,
    });
  });

  it('holds a log to each type of rule in a config file', async () => {
    const log = [
      { time: 0, topic: 'home/hall/temp', payload: 31 },
      { time: 1, topic: 'pump/1/set', payload: 'ON' },
      { time: 10_000, event: 'alarm' },
      { time: 10_001, event: 'alarm' },
      { time: 10_002, event: 'heat' },
      { time: 700_000 },
    ];
    fs.writeFileSync(stored('config/rules/log.jsonl'), jsonLines(log));
    const { stdout } = await shakedown(
      ['check', 'shakedown.config.yml', 'log.jsonl', '--all', '--json'],
      stored('config/rules'),
    );
    assert.deepEqual(
      parseLines(stdout)
        .slice(0, -1)
        .map(({ rule }) => /\w+$/.exec(rule.text)[0]),
      ['mild', 'confirmed', 'calm', 'wet', 'alive'],
    );
  });
});
