import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as library from '../../../app';
import { shakedown } from '../../support/cli';
import { flowOf, node } from '../../support/flows';
import { folderWith } from '../../support/paths';

const flow = flowOf(
  node('motion', 'mqtt in', { topic: 'hall/motion' }, ['wait']),
  node('wait', 'delay', { pauseType: 'delay', timeout: '2', timeoutUnits: 'seconds' }, ['lamp']),
  node('lamp', 'mqtt out', { topic: 'hall/lamp' }),
);
const config = (within) => `subject: flows.json
scenario: walk.jsonl
rules:
  - name: the lamp is prompt
    type: response
    after: hall/motion
    expect: lamp
    within: ${within}
`;

describe('rules in a project', () => {
  const folder = folderWith({
    'flows.json': flow,
    'walk.jsonl': '{"time": 0, "data": {"topic": "hall/motion", "payload": "ON"}}\n{"time": 60000}\n',
    'shakedown.config.yaml': config('2s'),
    'strict.yaml': config('1s'),
    'wrong.yaml': config('2'),
    'both.yaml': `${config('2s')}spec: strict.yaml\n`,
  });
  const run = (...args) => shakedown(args, folder);

  it('judge tests from the config file, unless --spec names others', async () => {
    const [own, strict] = await Promise.all([run('test', '--strict'), run('test', '--spec', 'strict.yaml')]);
    assert.deepEqual([own.code, strict.code], [0, 1]);
    assert.match(strict.stdout, /the rule "the lamp is prompt" is violated at 1 s: .* within /);
  });

  it('are printed as a specification that gives the same verdict', async () => {
    fs.writeFileSync(path.join(folder, 'printed.rml'), (await run('rules')).stdout);
    const checks = ['printed.rml', 'shakedown.config.yaml'].map((file) =>
      run('check', file, 'walk.jsonl', '--json'),
    );
    const [printed, direct] = (await Promise.all(checks)).map(({ stdout }) => JSON.parse(stdout));
    assert.deepEqual([direct.verdict, direct.time], ['violated', 2000]);
    assert.deepEqual(printed, direct);
  });

  it('are refused at their place in the file', async () => {
    const [wrong, both] = await Promise.all([
      run('rules', 'wrong.yaml'),
      run('test', '--config', 'both.yaml'),
    ]);
    assert.deepEqual([wrong.code, both.code], [2, 2]);
    assert.match(wrong.stderr, /^wrong.yaml:8:5: rule 1: "within" must be a time with its unit/);
    assert.match(both.stderr, /^both.yaml:9:1: give "rules" or "spec", not both/);
  });

  it('kill the mutants that break them, through the library', async () => {
    const rules = [{ type: 'response', after: 'hall/motion', expect: 'lamp', within: '2s' }];
    const { results } = await library.mutate(flow, path.join(folder, 'walk.jsonl'), {
      rules,
      concurrency: 1,
    });
    const delays = results.filter(({ mutant }) => mutant.operator === 'DelayTime');
    assert.deepEqual(Object.fromEntries(delays.map(({ mutant, status }) => [mutant.replacement, status])), {
      4: 'Killed',
      1: 'Survived',
    });
  });
});
