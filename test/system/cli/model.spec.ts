import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as library from '../../../app';
import { SHOP } from '../../lib/subjects/graph/support';
import { shakedown } from '../../support/cli';
import { folderWith, fromRoot } from '../../support/paths';

const events = (text) => text.split(' ').map((channel, time) => ({ time, channel }));
const door = (name) => fromRoot('examples/door', name);

describe('the commands on a model', () => {
  it('cover it with scenarios that kill every valid mutant, in place of its earlier ones', async () => {
    const folder = folderWith({
      'shop.esg.json': SHOP,
      's/shop-cover-7.jsonl': events('stale'),
      's/mine.jsonl': events('open pay'),
    });
    const { stdout } = await shakedown(['cover', 'shop.esg.json', '--out', 's', '--negative'], folder);
    // 6 to cover; then 4, 3, 4 and 5 to try the illegal events after [, open, pay and cancel.
    assert.equal(stdout, 'Wrote 6 scenarios to s: 22 events for 6 arcs.\n');
    assert.deepEqual(fs.readdirSync(path.join(folder, 's')).slice(0, 4), [
      'mine.jsonl',
      'shop-cover-1.jsonl',
      'shop-cover-2.jsonl',
      'shop-negative-1.jsonl',
    ]);
    const campaign = await shakedown(
      ['mutate', 'shop.esg.json', '--scenario', 's', '--concurrency', '1'],
      folder,
    );
    assert.match(campaign.stdout, /13 mutants: 8 killed, 5 invalid/);
    assert.match(fs.readFileSync(path.join(folder, 'shakedown-report/index.html'), 'utf8'), /class="link /);
  });

  it('judge scenarios by the model', async () => {
    const marked = [{ time: 0, channel: 'open', data: { illegal: true } }];
    const result = await library.test(
      { model: SHOP },
      [events('open pay'), events('open open'), events('open'), marked],
      { concurrency: 1 },
    );
    const [good, illegal, short, wrong] = result.scenarios.map(({ failures }) => failures.join());
    assert.equal(good, '');
    assert.match(illegal, /^scenario 2:2:1: "open" cannot happen after "open"; expected "pay", "cancel"/);
    assert.match(short, /cannot end after "open"/);
    assert.match(wrong, /"open" is marked illegal, but may happen at the start/);
    assert.deepEqual(result.coverage[0].missed, ['open → cancel', 'pay → open', 'cancel → ]']);
  });

  it('name the node of a faulty model', async () => {
    const folder = folderWith({ 'm.esg.json': '{"arcs": [["[", "a"], ["a", "]"],\n  ["a", "stuck"]]}' });
    const { code, stderr } = await shakedown(['cover', 'm.esg.json'], folder);
    assert.equal(code, 2);
    assert.match(stderr, /^m\.esg\.json:2:3: the node "stuck" cannot reach "\]"/);
  });

  it('run its tests on a flow, and save the scenario of a failure', async () => {
    const bound = [
      door('door.machine.json'),
      '--binding',
      door('door.binding.yaml'),
      '--negative',
      '--concurrency',
      '1',
    ];
    assert.match((await shakedown(['conform', ...bound])).stdout, /20 steps of the model passed, 0 failed/);

    const lax = fs
      .readFileSync(door('flow.json'), 'utf8')
      .replace('unlock: ', 'open: \\"opened\\", unlock: ');
    const folder = folderWith({ 'lax.json': lax });
    const { code, stdout } = await shakedown(
      ['conform', ...bound, '--flow', 'lax.json', '--out', 'bad', '--junit', 'j.xml'],
      folder,
    );
    assert.equal(code, 1);
    assert.match(
      stdout,
      /✗ illegal "open" in "locked"\n {2}expected no new output, but got .*"opened".*\n {2}events: lock, open\n/,
    );
    assert.match(
      fs.readFileSync(path.join(folder, 'bad/door-failure-1.jsonl'), 'utf8'),
      /"payload":"lock".*\n.*"payload":"open"/,
    );
    assert.match(fs.readFileSync(path.join(folder, 'j.xml'), 'utf8'), /tests="20" failures="1"/);
  });
});
