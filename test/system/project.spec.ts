import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseStringPromise } from 'xml2js';
import { CLI, shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { folderWith, parseLines } from '../support/paths';
import { until } from '../support/processes';

const heating = (level) =>
  flowOf(
    node('room', 'mqtt in', { topic: 'home/+/temp', datatype: 'auto-detect' }, ['cold']),
    node(
      'cold',
      'switch',
      { property: 'payload.celsius', rules: [{ t: 'lt', v: '18', vt: 'num' }, { t: 'else' }] },
      ['heat'],
      ['idle'],
    ),
    fn('heat', `return { payload: ${level} };`, ['boiler']),
    node('idle', 'acme-logic'),
    node('boiler', 'mqtt out', { topic: 'boiler' }),
  );

describe('a project with a config file', () => {
  const folder = folderWith({ 'flows.json': heating(60) });
  const inFolder = (name) => path.join(folder, name);
  const setLevel = (level) => fs.writeFileSync(inFolder('flows.json'), JSON.stringify(heating(level)));

  it('starts from init, whose scenario gets through the first switch', async () => {
    assert.equal((await shakedown(['init'], folder)).code, 0);
    assert.match(fs.readFileSync(inFolder('shakedown.config.yaml'), 'utf8'), /# "acme-logic": pass/);
    const { code, stdout } = await shakedown(['test', '--update', '--coverage'], folder);
    assert.equal(code, 0);
    assert.match(
      stdout,
      /nodes:\n {2}Tab › idle\n[^]*Tab › cold, output 2 → Tab › idle\n\nReached 4 of 5 nodes, 3 of 4 wires/,
    );
    const trace = parseLines(fs.readFileSync(inFolder('tests/first.expected.jsonl'), 'utf8'));
    assert.deepEqual(trace, [{ time: 1000, channel: 'boiler', data: { topic: 'boiler', payload: 60 } }]);
  });

  it('is not overwritten by a second init', async () => {
    const { code, stderr } = await shakedown(['init'], folder);
    assert.deepEqual([code, /never overwrites/.test(stderr)], [2, true]);
  });

  it('takes options from a section of the file, from any folder, and writes JUnit XML that holds any text', async () => {
    setLevel('"</failure>\\u0000&"');
    fs.appendFileSync(inFolder('shakedown.config.yaml'), 'test:\n  junit: out/junit.xml\n');
    assert.equal((await shakedown(['test', '--config', inFolder('shakedown.config.yaml')])).code, 1);
    const { testsuites } = await parseStringPromise(fs.readFileSync(inFolder('out/junit.xml'), 'utf8'));
    const [{ $: totals, testcase }] = testsuites.testsuite;
    assert.deepEqual([totals.tests, totals.failures, testcase[0].$.name], ['1', '1', 'first']);
    assert.match(
      testcase[0].failure[0].$.message,
      /Tab › boiler, at 1 s: payload: expected 60 \(number\), got "<\/failure>/,
    );
  });

  it('tests again when the flow is saved, with a flag laid over the file', async () => {
    setLevel(61);
    fs.appendFileSync(inFolder('shakedown.config.yaml'), 'tolerance:\n  payload: 0.5\n');
    const watcher = spawn(process.execPath, [CLI, 'test', '--watch', '--tolerance', 'payload=1'], {
      cwd: folder,
    });
    let output = '';
    watcher.stdout.on('data', (text) => (output += text));
    try {
      await until(() => output.includes('1 passed, 0 failed'));
      setLevel(62);
      await until(() => output.includes('0 passed, 1 failed'));
    } finally {
      watcher.kill();
    }
  });

  for (const [text, message] of [
    ['subject: a.json\nscenaro: tests', /^shakedown\.config\.yaml:2:1: unknown property "scenaro"/],
    ['mutate:\n  min-score: [80]', /^shakedown\.config\.yaml:2:3: "mutate.minScore" must be of type/],
    ['seed: 1\ntimezone: Mars/Olympus', /^shakedown\.config\.yaml:2:1: .*Mars\/Olympus/],
    ['seed: 1\n\tuntil: 2s', /^shakedown\.config\.yaml:\d+:\d+: not valid YAML/],
  ]) {
    it(`refuses ${JSON.stringify(text)} with its place`, async () => {
      const { code, stderr } = await shakedown(['test'], folderWith({ 'shakedown.config.yaml': text }));
      assert.equal(code, 2);
      assert.match(stderr, message);
    });
  }
});
