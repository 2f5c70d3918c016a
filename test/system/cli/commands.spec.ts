import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shakedown } from '../../support/cli';
import { flowOf, fn, node } from '../../support/flows';
import { folderWith, parseLines } from '../../support/paths';

const flowWith = (code) =>
  flowOf(
    node('sensor', 'acme-sensor', {}, ['double']),
    fn('double', code, ['relay']),
    node('relay', 'acme-relay'),
  );
const project = (files = {}) =>
  folderWith({
    'flow.json': flowWith('return { payload: msg.payload * 2 };'),
    'tests/one.jsonl': [{ time: 250, channel: 'sensor', data: { payload: 4 } }],
    ...files,
  });
const RUN = ['run', 'flow.json', '--scenario', 'tests/one.jsonl'];
const TEST = ['test', 'flow.json', '--scenario', 'tests'];

describe('shakedown run', () => {
  it('prints the trace alone, and warns of stand-ins', async () => {
    const { code, stdout, stderr } = await shakedown(
      RUN,
      project({ 'flow.json': flowWith('console.log("noise"); return { payload: 8 };') }),
    );
    assert.deepEqual(
      [code, parseLines(stdout)],
      [0, [{ time: 250, channel: 'relay', data: { payload: 8 } }]],
    );
    assert.match(stderr, /acme-sensor.*acme-relay/);
  });

  it('says how far the messages got when nothing came out', async () => {
    const { code, stdout, stderr } = await shakedown(RUN, project({ 'flow.json': flowWith('return null;') }));
    assert.deepEqual([code, stdout], [0, '']);
    assert.match(stderr, /note: nothing came out; the messages got as far as Tab › \w+\n/);
  });

  for (const [what, files, message] of [
    ['a flow that is not JSON', { 'flow.json': '[\n  {"id": "a",}\n]' }, /^flow\.json:2:14: not valid JSON/],
    [
      'JSON that is not a flow',
      { 'flow.json': { name: 'package' } },
      /^flow\.json:1:1: this is not a Node-RED flow/,
    ],
    ['a node without a type', { 'flow.json': '[\n{"id": "a"}]' }, /^flow\.json:2:1: .*"type"/],
    [
      'an id used twice',
      { 'flow.json': '[{"id": "a", "type": "tab"},\n{"id": "a", "type": "tab"}]' },
      /^flow\.json:2:8: .*twice, first on line 1/,
    ],
    [
      'code that does not compile',
      { 'flow.json': flowWith('let a;\nreturn (;') },
      /^flow\.json:\d+:\d+: Tab › double: line 2 of its code/,
    ],
    [
      'a time that goes backwards',
      { 'tests/one.jsonl': [{ time: 2 }, { time: 1 }] },
      /^tests\/one\.jsonl:2:1: the time goes backwards/,
    ],
    [
      'an unknown channel',
      { 'tests/one.jsonl': [{ time: 0, channel: 'Sensor', data: {} }] },
      /^tests\/one\.jsonl:1:1: .*did you mean "sensor"/,
    ],
  ]) {
    it(`exits 2 with the place and cause of ${what}`, async () => {
      const { code, stdout, stderr } = await shakedown(RUN, project(files));
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /\n\s+at /);
    });
  }
});

describe('shakedown test', () => {
  it('fails with nothing to judge by, passes once approved, and fails when the flow changes', async () => {
    const folder = project();
    assert.equal((await shakedown(TEST, folder)).code, 1);
    assert.equal((await shakedown([...TEST, '--update'], folder)).code, 0);
    assert.equal(
      (await shakedown(TEST, folder)).stdout,
      '✓ one\n\nReached 3 of 3 nodes, 2 of 2 wires\n1 passed, 0 failed\n',
    );
    fs.writeFileSync(path.join(folder, 'flow.json'), JSON.stringify(flowWith('return { payload: "8" };')));
    const { code, stdout } = await shakedown(TEST, folder);
    assert.equal(code, 1);
    assert.match(stdout, /Tab › relay, at 250 ms: payload: expected 8 \(number\), got "8" \(string\)/);
  });

  it('does not approve a trace that violates the specification', async () => {
    const folder = project({ 'spec.rml': "input matches {channel: 'sensor'};\nMain = input*;" });
    const { code, stdout } = await shakedown([...TEST, '--spec', 'spec.rml', '--update'], folder);
    assert.equal(code, 1);
    assert.match(stdout, /violated at 250 ms/);
    assert.deepEqual(fs.readdirSync(path.join(folder, 'tests')), ['one.jsonl']);
  });

  it('exits 2 with the place of a broken specification', async () => {
    const { code, stderr } = await shakedown(
      [...TEST, '--spec', 'spec.rml'],
      project({ 'spec.rml': '\nMain = (all;' }),
    );
    assert.equal(code, 2);
    assert.match(stderr, /^spec\.rml:2:\d+: /);
  });
});

describe('shakedown mutate', () => {
  it('names survivors, writes both reports, and exits 1 under --min-score', async () => {
    const folder = project({ 'flow.json': flowWith('return msg.payload > 160 ? null : msg;') });
    const { code, stdout } = await shakedown(
      ['mutate', 'flow.json', '--scenario', 'tests', '--out', 'report', '--min-score', '100'],
      folder,
    );
    assert.equal(code, 1);
    assert.match(stdout, /Tab › double: `> 160` became `>= 160`, and no scenario noticed/);
    assert.deepEqual(fs.readdirSync(path.join(folder, 'report')), ['index.html', 'mutation.json']);
  });
});
