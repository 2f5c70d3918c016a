import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { mutate } from '../../../app';
import { CLI, shakedown } from '../../support/cli';
import { flowOf, fn, node } from '../../support/flows';
import { repositoryWith } from '../../support/git';
import { folderWith } from '../../support/paths';

const reading = [{ time: 0, channel: 'a', data: { payload: 5 } }];
const mutantsIn = (folder) =>
  Object.values(
    JSON.parse(fs.readFileSync(path.join(folder, 'shakedown-report/mutation.json'), 'utf8')).files,
  ).flatMap(({ mutants }) => mutants);

describe('mutate, on more mutants than there is time for', () => {
  // Each run keeps its worker busy, so the whole campaign takes minutes on any machine.
  const sums = Array.from({ length: 400 }, (_, at) => `sum = sum + msg.payload * ${at + 2};`).join('\n');
  const slow = `/^(a+)+$/.test('${'a'.repeat(23)}b');\nlet sum = 0;\n${sums}\nreturn { payload: sum };`;
  const project = () =>
    folderWith({ 'flows.json': flowOf(fn('a', slow, ['out']), node('out', 'debug')), 't.jsonl': reading });
  const args = ['mutate', 'flows.json', '--scenario', 't.jsonl'];

  it('estimates the score, and passes no threshold inside the interval', async () => {
    const { code, stdout, stderr } = await shakedown(
      [...args, '--time', '30s', '--json', '--min-score', '100'],
      project(),
    );
    const { score, counts, estimate } = JSON.parse(stdout);
    const ran = estimate.population - counts.Pending;
    assert.ok(ran > 0 && estimate.sampled === (ran < 30 ? 0 : ran));
    assert.deepEqual([code, score], [1, estimate.score]);
    assert.match(stderr, /Mutants: \d+ of \d+, \d+ s left[^]*The time is up[^]*--min-score of 100%/);
  });

  it('says when the time is too short for the original', async () => {
    const { code, stderr } = await shakedown([...args, '--time', '100ms'], project());
    assert.deepEqual([code, /the time ran out/.test(stderr)], [2, true]);
  });

  it('reports what it has after Ctrl-C, which the workers get too', async () => {
    const cwd = project();
    const child = spawn(process.execPath, [CLI, ...args], { cwd, detached: true });
    let output = '';
    child.stdout.on('data', (text) => (output += text));
    const closed = once(child, 'close');
    while (!fs.existsSync(path.join(cwd, '.shakedown-cache')) && child.exitCode === null)
      await new Promise((resolve) => setTimeout(resolve, 100));
    process.kill(-child.pid, 'SIGINT');
    assert.equal((await closed)[0], 130);
    assert.match(output, /\d+ killed.* \d+ not run/);
    assert.ok(mutantsIn(cwd).some(({ status }) => status === 'Killed'));
  });
});

describe('mutate --since', () => {
  const flow = (limit, x) =>
    flowOf(
      { ...fn('a', 'return { payload: msg.payload + 1 };', ['b']), x },
      fn('b', `return msg.payload > ${limit} ? msg : null;`, ['out']),
      node('out', 'debug'),
    );
  let folder;
  const run = (text, revision = 'before') => {
    fs.writeFileSync(path.join(folder, 'home/flows.json'), JSON.stringify(text));
    return shakedown(
      ['mutate', 'home/flows.json', '--scenario', 't.jsonl', '--since', revision, '--min-score', '10'],
      folder,
    );
  };
  before(() => (folder = repositoryWith({ 'home/flows.json': flow(1, 0), 't.jsonl': reading })));

  it('mutates the edited node alone, and says so', async () => {
    const { code, stdout } = await run(flow(2, 50));
    assert.equal(code, 0);
    assert.match(stdout, /Only what differs from before was mutated: 1 part, with \d+ of \d+ mutants/);
    const whole = await mutate(path.join(folder, 'home/flows.json'), path.join(folder, 't.jsonl'));
    assert.deepEqual(
      mutantsIn(folder).map(({ id, status }) => [id, status]),
      whole.results
        .filter(({ mutant }) => mutant.element === 'b')
        .map(({ mutant, status }) => [mutant.id, status]),
    );
  });

  it('passes when a node was only moved', async () => {
    const { code, stdout } = await run(flow(1, 50));
    assert.deepEqual([code, /Nothing has been added or edited since before/.test(stdout)], [0, true]);
  });

  it('refuses an unknown revision', async () => {
    const { code, stderr } = await run(flow(1, 0), 'nowhere');
    assert.deepEqual([code, /git knows no revision "nowhere"/.test(stderr)], [2, true]);
  });
});
