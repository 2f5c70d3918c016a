import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Redis } from 'ioredis';
import { startRedis } from '../../bench/support/redis';
import { CLI, shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { folderWith, fromRoot, ROOT } from '../support/paths';
import { childrenOf, freePort, until } from '../support/processes';
import { hall, LAMP_TEST, testWith } from '../support/yaml-tests';

const PASSWORD = 'open-sesame';
const DIAMH = ['examples/DiaMH.json', '--scenario', 'examples/diamh/scenarios'];

const reportIn = (folder) => fs.readFileSync(path.join(folder, 'mutation.json'), 'utf8');

describe('campaigns beyond one machine', () => {
  let server, redis, address, local;
  const started = [];

  function start(args, cwd = ROOT) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd });
    const command = { child, output: '', exited: once(child, 'close').then(([code]) => code) };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (command.output += text));
    command.printed = (pattern) =>
      until(() => pattern.test(command.output), 120_000).catch(() => assert.match(command.output, pattern));
    command.kill = (signal = 'SIGKILL') => (child.kill(signal), command.exited);
    started.push(command);
    return command;
  }
  // In an empty folder, as on another machine.
  const startWorker = () => start(['worker', '--queue', address, '--concurrency', '1'], folderWith());
  function startCampaign(args, cwd?) {
    const out = folderWith();
    const campaign = start(
      ['mutate', ...args, '--out', out, '--cache-dir', folderWith(), '--queue', address],
      cwd,
    );
    campaign.report = async () => {
      assert.equal(await campaign.exited, 0, campaign.output);
      return reportIn(out);
    };
    return campaign;
  }
  async function runLocally(args, cwd?) {
    const out = folderWith();
    const { code, stderr } = await shakedown(['mutate', ...args, '--out', out, '--no-cache'], cwd);
    assert.equal(code, 0, stderr);
    return reportIn(out);
  }
  const pastHalf = /Mutants: [5-8]\d of 108/;

  before(async () => {
    server = await startRedis({ password: PASSWORD });
    address = `redis://:${PASSWORD}@127.0.0.1:${server.port}`;
    redis = new Redis(address).on('error', () => {});
    local = await runLocally(DIAMH);
  });
  afterEach(async () => {
    const commands = started.splice(0);
    await Promise.all(commands.map((command) => command.kill()));
    await redis.flushall();
    for (const { output } of commands) assert.ok(!output.includes(PASSWORD), output);
  });
  after(() => (redis.disconnect(), server.stop()));

  it('carries tests in YAML', async () => {
    const folder = folderWith({
      'flows.json': hall(),
      'hall.test.yaml': LAMP_TEST + testWith(['never: hall/lamp']),
    });
    const args = ['flows.json', '--scenario', 'hall.test.yaml'];
    startWorker();
    assert.equal(await startCampaign(args, folder).report(), await runLocally(args, folder));
  });

  it('waits for a worker, loses nothing when one is killed midway, and reports as a local run does', async () => {
    const campaign = startCampaign(DIAMH);
    await campaign.printed(/Waiting for a worker; start one with: shakedown worker --queue redis:..127/);
    const doomed = startWorker();
    await campaign.printed(pastHalf);
    await doomed.kill();
    assert.equal(await redis.llen('shakedown:mutants:active'), 1, 'it died with a mutant in hand');
    startWorker();
    assert.equal(await campaign.report(), local);
    assert.deepEqual(await redis.keys('shakedown:campaign:*'), []);
    assert.deepEqual(await redis.keys('shakedown:results:*'), []);
  });

  it("takes neither a killed child process nor a worker's stop for a mutant's doing", async () => {
    const worker = startWorker();
    const campaign = startCampaign(DIAMH);
    await campaign.printed(/Mutants: [1-3]\d of 108/);
    for (const pid of childrenOf(worker.child.pid)) process.kill(pid, 'SIGKILL');
    await campaign.printed(/Mutants: [5-8]\d of 108/);
    assert.equal(await worker.kill('SIGTERM'), 0, worker.output);
    assert.equal(await redis.llen('shakedown:mutants:active'), 0, 'it gave its mutant back');
    startWorker();
    assert.equal(await campaign.report(), local);
  });

  it('resumes a killed campaign from the queue, on a machine that has no cache', async () => {
    const worker = startWorker();
    const first = startCampaign(DIAMH);
    await first.printed(pastHalf);
    await Promise.all([first.kill(), worker.kill('SIGTERM')]);
    const second = startCampaign(DIAMH);
    await second.printed(/Resuming: the queue has the results of [2-9]\d of/);
    await second.printed(pastHalf);
    startWorker();
    assert.equal(await second.report(), local);
  });

  it('resumes a killed local campaign from its cache', async () => {
    const [cache, out] = [folderWith(), folderWith()];
    const args = ['mutate', ...DIAMH, '--cache-dir', cache, '--out', out, '--concurrency', '1'];
    // Stopped, its worker holds the campaign where it is until results are saved.
    const first = start(args);
    await first.printed(pastHalf);
    const workers = childrenOf(first.child.pid);
    for (const pid of workers) process.kill(pid, 'SIGSTOP');
    await until(() => fs.readdirSync(cache).some((name) => name.endsWith('.results'))).finally(() => {
      first.child.kill('SIGKILL');
      for (const pid of workers) process.kill(pid, 'SIGKILL');
    });
    await first.exited;
    assert.match((await shakedown(args)).stdout, /Reused [1-9]\d* of/);
    assert.equal(reportIn(out), local);
  });

  it('outlives a restart of Redis that loses everything', async () => {
    startWorker();
    const campaign = startCampaign(DIAMH);
    await campaign.printed(pastHalf);
    await server.stop();
    await campaign.printed(/does not answer; trying again/);
    server = await startRedis({ password: PASSWORD, port: server.port });
    assert.equal(await campaign.report(), local);
  });

  it("sends the devices and the user's modules", async () => {
    const args = ['examples/Smart bin.json', '--scenario', 'examples/smart-bin/closed-loop'];
    args.push('--modules', 'examples/smart-bin/street-bin.mjs', '--budget', '15', '--strategy', 'random');
    startWorker();
    assert.equal(await startCampaign(args).report(), await runLocally(args));
  });

  it('sends all that a worker needs, and neither paths nor the secrets of settings.js', async () => {
    const folder = folderWith({
      'flow.json': flowOf(
        fn('judge', "return msg.payload > global.get('limits').high ? msg : null;", ['alarm']),
        node('alarm', 'debug'),
      ),
      'settings.js':
        "module.exports = { credentialSecret: 'hush', functionGlobalContext: require('./globals') };",
      'globals.js': "module.exports = { os: require('os'), limits: { high: 5 } };",
      'tests/high.jsonl': [{ time: 0, channel: 'judge', data: { payload: 9 } }],
      'tests/large.jsonl': [
        { time: 0, channel: 'judge', data: { payload: 5 }, comment: 'x'.repeat(300_000) },
      ],
    });
    const args = ['flow.json', '--scenario', 'tests', '--settings', 'settings.js', '--user-dir', folder];
    const expected = await runLocally(args, folder);
    assert.match(expected, /"Killed"/);
    const campaign = startCampaign(args, folder);
    await campaign.printed(/Waiting for a worker/);
    const [key] = await redis.keys('shakedown:campaign:*');
    const brief = await redis.hget(key, 'brief');
    const settings = Buffer.from(JSON.parse(brief).subject.options.settingsSnapshot, 'base64').toString();
    for (const text of [ROOT, folder, 'hush']) assert.ok(!(brief + settings).includes(text), text);
    for (const name of fs.readdirSync(folder)) fs.rmSync(path.join(folder, name), { recursive: true });
    startWorker();
    assert.equal(await campaign.report(), expected);
    assert.doesNotMatch(campaign.output, /another runtime/);
  });

  it('serves campaigns on two kinds of subject at once, one with a strategy that learns', async () => {
    const lines = [1, 5].map((a, time) => ({ time, channel: 'E', data: { a } }));
    const folder = folderWith({
      'q.epl': 'create schema E(a int); select a * 2 as b from E where a > 3;',
      's.jsonl': lines,
    });
    const query = ['q.epl', '--scenario', 's.jsonl', '--strategy', 'emt', '--budget', '80%'];
    const judged = [...DIAMH, '--spec', 'examples/diamh/diamh.rml'];
    startWorker();
    const campaigns = [startCampaign(query, folder), startCampaign(judged)];
    assert.deepEqual(await Promise.all(campaigns.map(({ report }) => report())), [
      await runLocally(query, folder),
      await runLocally(judged),
    ]);
  });

  it('runs a class model, whose scenarios are scripts', async () => {
    const model = ['examples/bin-fleet/fleet.use', '--scenario', 'examples/bin-fleet/scenarios'];
    startWorker();
    assert.equal(await startCampaign(model).report(), await runLocally(model));
  });

  it('stops, and names the worker, if the original runs differently there or it has another version', async () => {
    for (const [field, spoil, cause] of [
      [
        'brief',
        (brief) => JSON.stringify({ ...JSON.parse(brief), build: 'other' }),
        'another version of Shakedown',
      ],
      ['trace:0', () => require('node:zlib').gzipSync(''), 'the original runs differently there'],
    ]) {
      const campaign = startCampaign([DIAMH[0], '--scenario', fromRoot(DIAMH[2], '03-problematic.jsonl')]);
      await campaign.printed(/Waiting for a worker/);
      const [key] = await redis.keys('shakedown:campaign:*');
      await redis.hset(key, field, spoil(await redis.hget(key, field)));
      const worker = startWorker();
      assert.equal(await campaign.exited, 2);
      assert.match(campaign.output, new RegExp(`:${worker.child.pid} cannot run this campaign: .*${cause}`));
      await worker.kill();
      await redis.flushall();
    }
  });

  it('says why a queue cannot be used, without its password', async () => {
    for (const [queue, cause] of [
      [`redis://:${PASSWORD}@127.0.0.1:${await freePort()}`, /nothing listens there/],
      [`redis://:${PASSWORD}x@127.0.0.1:${server.port}`, /refuses the user name or the password/],
      [`redis://127.0.0.1:${server.port}`, /asks for a password/],
      [`${address}/99`, /DB index is out of range/],
      [`redis:/:${PASSWORD}@127.0.0.1`, /address is not valid/],
    ]) {
      for (const args of [['worker'], ['mutate', ...DIAMH, '--out', folderWith()]]) {
        const command = start([...args, '--verbose', '--queue', queue]);
        assert.equal(await command.exited, 2);
        assert.match(command.output, cause);
      }
    }
    const config = start(['config'], folderWith({ 'shakedown.config.yaml': `queue: ${address}` }));
    await config.printed(/"queue": "redis:..127/);
  });

  it('merges the shards of a CI matrix, and judges the score of the whole', async () => {
    const folder = folderWith();
    for (const shard of ['1/3', '2/3', '3/3']) {
      const out = path.join(folder, `artifact ${shard[0]}`);
      const args = ['--shard', shard, '--out', out, '--no-cache', '--min-score', '99'];
      const { code, stdout } = await shakedown(['mutate', ...DIAMH, ...args]);
      assert.deepEqual([code, stdout.includes(`This is shard ${shard}`)], [0, true]);
    }
    assert.equal((await shakedown(['merge', '.', '--out', 'whole'], folder)).code, 1);
    assert.equal(reportIn(path.join(folder, 'whole')), local);
    assert.equal((await shakedown(['merge', '.', '--min-score', '10'], folder)).code, 0);
    const { code, stderr } = await shakedown(['merge', 'artifact 1/mutation.json', 'artifact 3'], folder);
    assert.deepEqual([code, /^shard 2\/3 is missing/.test(stderr)], [2, true]);
  });
});
