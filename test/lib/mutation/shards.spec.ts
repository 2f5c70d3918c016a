import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describeSubject, openPool } from '../../../app/subjects';
import { addMarks } from '../../../app/jobs/mark';
import { withoutPaths, withPaths } from '../../../app/subjects/portable';
import { conductAnywhere } from '../../../app/jobs/scale';
import { QueueAddress } from '../../../lib/mutation/queue/address';
import { readShards, writeShard } from '../../../lib/mutation/shards/files';
import { mergeShards } from '../../../lib/mutation/shards/merge';
import { parseShard } from '../../../lib/mutation/shards/shard';
import { renderHtmlReport, toMutationReport } from '../../../lib/report';
import { flowOf, scenarioOf, subjectOf } from '../../support/flows';
import { folderWith, ROOT } from '../../support/paths';

const subject = describeSubject({
  name: 'query.epl',
  text: 'create schema E(a int, b int);\n@name("q") select a + 1 as c from E where a > 2 and b < 5;',
});
const event = (a, b) => scenarioOf([{ time: 0, channel: 'E', data: { a, b } }], `${a} and ${b}`);
const scenarios = [event(3, 1), event(1, 9)];

describe('shards', () => {
  let pool;
  before(() => (pool = openPool({ subject, concurrency: 1 })));
  after(() => pool.close());
  const run = (options) => conductAnywhere(pool, { subject, scenarios, ...options });
  const save = async (shard, options = {}, folder = folderWith()) =>
    writeShard(await run({ ...options, shard: parseShard(shard) }), folder);
  const merge = (...paths) => mergeShards(readShards(paths)).result;

  async function assertMergesToWhole(count, options) {
    const folder = folderWith();
    for (let index = count; index > 0; index -= 1) await save(`${index}/${count}`, options, folder);
    const [merged, whole] = [merge(folder), await run(options)];
    assert.equal(JSON.stringify(toMutationReport(merged)), JSON.stringify(toMutationReport(whole)));
    assert.ok(renderHtmlReport(merged) === renderHtmlReport(whole), 'the pages differ');
    return merged;
  }

  it('merge to the report of the whole campaign', async () => {
    await assertMergesToWhole(3, {});
    await assertMergesToWhole(1, { fullMatrix: true });
    await assertMergesToWhole(2, { strategy: 'random', budget: 40 });
  });

  it('carry the warning about a wrong mark, whichever shard found it', async () => {
    const whole = await run({});
    const killed = whole.results.filter(({ status }) => status === 'Killed').map(({ mutant }) => mutant.id);
    const marks = addMarks(path.join(folderWith(), 'marks.yaml'), subject, whole, killed, 'a mistake');
    const { warnings } = await assertMergesToWhole(2, { marks });
    assert.equal(warnings.filter((text) => text.startsWith('WRONG MARK')).length, killed.length);
  });

  it('run each mutant once between them, and count only their own', async () => {
    const ran = [];
    for (const index of [1, 2, 3]) {
      let last;
      const { results } = await run({
        shard: { index, count: 3 },
        budget: 100,
        onProgress: (now) => (last = now),
      });
      const own = results.filter(({ testsCompleted }) => testsCompleted > 0);
      assert.deepEqual(last, { done: own.length, total: own.length });
      ran.push(...own.map(({ mutant }) => mutant.id));
    }
    const all = (await run({ budget: 100 })).results.filter(({ testsCompleted }) => testsCompleted > 0);
    assert.deepEqual(ran.sort(), all.map(({ mutant }) => mutant.id).sort());
  });

  it('are refused by name when missing, repeated, foreign or damaged', async () => {
    const [first, second, third] = [await save('1/3'), await save('2/3'), await save('3/3')];
    assert.throws(() => merge(first, third), /^InputError: shard 2\/3 is missing/);
    assert.throws(() => merge(second), /shards 1\/3, 3\/3 are missing/);
    const again = await save('2/3');
    assert.throws(() => merge(first, second, third, again), {
      message: `${again}: shard 2/3 is there twice: ${second} holds it too`,
    });
    for (const [shard, options, cause] of [
      ['1/4', {}, 'number of shards'],
      ['1/3', { scenarios: [event(3, 1)] }, 'set of scenarios'],
      ['1/3', { settings: { seed: 2 } }, 'set of options'],
      ['1/3', { subject: { ...subject, source: { ...subject.source, text: '' } } }, 'subject'],
      ['1/3', { budget: 50 }, 'strategy, budget or --full-matrix'],
    ]) {
      const foreign = await save(shard, options);
      assert.throws(() => merge(foreign, second, third), {
        message: `${foreign}: shard ${shard} is of another campaign than ${second}: it has another ${cause}`,
      });
    }
    fs.writeFileSync(first, fs.readFileSync(first, 'utf8').replace('"Killed"', '"Survived"'));
    assert.throws(() => merge(first, second, third), /shard-1-of-3.json: this shard was edited/);
    assert.throws(() => merge(folderWith()), /there is no shard here/);
    assert.throws(() => merge(path.join(ROOT, 'package.json')), /package.json: this is not a shard/);
  });

  it('count from 1, and need a strategy that learns nothing', async () => {
    assert.deepEqual(parseShard(' 2 / 8'), { index: 2, count: 8 });
    for (const text of ['0/8', '9/8', '2', '1/0', '-1/2', '1.5/2', '1/1001'])
      assert.throws(() => parseShard(text), /is not a shard/);
    await assert.rejects(save('1/2', { strategy: 'emt' }), /cannot be sharded/);
  });
});

describe('a portable subject', () => {
  it("has none of the machine's paths, even inside another subject, and gets the worker's", () => {
    const flow = subjectOf(flowOf(), { userDir: ROOT, tab: 'Tab' });
    const portable = withoutPaths({ ...subject, options: { system: flow } });
    assert.ok(!JSON.stringify(portable).includes(JSON.stringify(ROOT).slice(1, -1)));
    assert.deepEqual(withPaths(portable, { userDir: ROOT }).options, { system: flow });
  });
});

describe("a queue's address", () => {
  it('gives its parts, and prints without its password', () => {
    const address = new QueueAddress('rediss://ci:p%2Fw@[::1]:7000/3');
    const parts = { host: '::1', port: 7000, db: 3, tls: true, username: 'ci', password: 'p/w' };
    assert.deepEqual(address.endpoint(), parts);
    assert.equal(`${address} ${JSON.stringify(address)}`, 'rediss://[::1]:7000/3 "rediss://[::1]:7000/3"');
    assert.doesNotMatch(require('node:util').inspect(address, { showHidden: true }), /p\/w|p%2F/);
    assert.equal(address.withoutPassword('no p/w here'), 'no *** here');
    assert.equal(new QueueAddress('redis://localhost', 'given').endpoint().password, 'given');
  });

  it('is not quoted when it is faulty', () => {
    const faulty = ['secret', 'http://:secret@h', 'redis://u:12/secret@h', 'redis://u:1#secret@h'];
    for (const text of [...faulty, 'redis://h?password=secret', 'redis://:secret%@h', 'redis://:secret@'])
      assert.throws(
        () => new QueueAddress(text),
        ({ name, stack }) => name === 'InputError' && !stack.includes('secret'),
      );
  });
});
