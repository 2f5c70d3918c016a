import assert from 'node:assert/strict';
import { runCampaign, withPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { runSuite } from '../../lib/kernel/suite';
import { tally } from '../../lib/mutation/results';
import { estimateOf } from '../../lib/mutation/results/estimate';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../support/flows';
import { folderWith } from '../support/paths';

const subject = subjectOf(
  flowOf(
    fn(
      'judge',
      'if (msg.payload === -7) { msg.rare = 3 * 5; }\nfor (let i = 0; i < 2; i++) {}\nreturn msg.payload > 160 ? { payload: true } : null;',
      ['alarm'],
    ),
    node('alarm', 'debug'),
  ),
);
const reading = (payload) =>
  scenarioOf([{ time: 0, channel: 'judge', data: { payload } }], `reading ${payload}`);
const find = ({ results }, text) => results.find(({ mutant }) => mutant.description.includes(text));

describe('a campaign', () => {
  const scenarios = [reading(100), reading(200)];
  let result;
  before(async () => {
    result = await runCampaign({ subject, scenarios });
  });

  it('tells killed, surviving, unreached and runaway mutants apart', () => {
    assert.equal(find(result, '<= 160').status, 'Killed');
    assert.equal(find(result, '>= 160').status, 'Survived');
    assert.equal(find(result, '/ 5').status, 'NoCoverage');
    assert.equal(find(result, 'i--').status, 'Timeout');
  });

  it('stops at the first kill, and skips scenarios that cannot reach the mutant', () => {
    assert.equal(find(result, '<= 160').testsCompleted, 1);
    assert.deepEqual(find(result, 'payload: false').coveredBy, ['reading 200']);
  });

  it('does not run a mutant that never differs, and gives the statuses that running it does', async () => {
    const unwatched = await runCampaign({ subject, scenarios, strategy: 'random' });
    assert.deepEqual(
      [result, unwatched].map((each) => find(each, '>= 160').testsCompleted),
      [0, 2],
    );
    assert.deepEqual(...[result, unwatched].map(({ results }) => results.map(({ status }) => status)));
  });

  it('gives the same result on one worker', async () => {
    assert.deepEqual(await runCampaign({ subject, scenarios, concurrency: 1 }), result);
  });

  it('judges by the specification alone when given one, and can fill the whole matrix', async () => {
    const text = `
      high matches {channel: 'judge', data: {payload: v}} with v > 160;
      low matches {channel: 'judge', data: {payload: v}} with v <= 160;
      alarm matches {channel: 'alarm'};
      Main = (low \\/ high alarm)*;`;
    const judged = await runCampaign({
      subject,
      scenarios,
      specification: { name: 'spec', text },
      fullMatrix: true,
    });
    assert.equal(find(judged, 'payload: false').status, 'Survived');
    const reasons = Object.fromEntries(
      find(judged, '<= 160').detections.map(({ scenario, reason }) => [scenario, reason]),
    );
    assert.match(reasons['reading 100'], /violated/);
    assert.match(reasons['reading 200'], /still waits/);
  });

  it('lets a changed trace kill beside a specification, if asked, and says when an approved one might', async () => {
    const folder = folderWith({ 'high.jsonl': scenarios.at(-1).text });
    const onDisk = {
      subject,
      scenarios: findScenarios([folder]),
      specification: { name: 'spec', text: 'Main = all;' },
    };
    await withPool(onDisk, (pool) => runSuite(pool, { ...onDisk, settings: DEFAULT_SETTINGS, update: true }));
    const [alone, both] = await Promise.all([
      runCampaign(onDisk),
      runCampaign({ ...onDisk, oracle: 'both' }),
    ]);
    assert.deepEqual(
      [alone, both].map((each) => find(each, 'payload: false').status),
      ['Survived', 'Killed'],
    );
    assert.deepEqual(
      [alone, both].map(({ warnings }) => /--oracle both/.test(warnings.join())),
      [true, false],
    );
  });

  it('refuses to score an original that fails', async () => {
    const specification = { name: 'spec', text: 'Main = empty;' };
    await assert.rejects(
      runCampaign({ subject, scenarios, specification, concurrency: 1 }),
      /original fails the scenario "reading 100"/,
    );
  });

  it('refuses to score an original that does not repeat', async () => {
    const leaky = flowOf(
      fn('judge', 'util.runs = (util.runs ?? 0) + 1; return { payload: util.runs };', ['out']),
      node('out', 'debug'),
    );
    await assert.rejects(
      runCampaign({ subject: subjectOf(leaky), scenarios, concurrency: 1 }),
      /does not repeat/,
    );
  });

  it('runs a seeded sample while there is time, and knows the mutants that need no run', async () => {
    const cache = { folder: folderWith(), build: '' };
    const sampleOf = (size, started = 0) =>
      runCampaign({ subject, scenarios, cache, concurrency: 1, isTimeUp: () => ++started > size });
    const first = await sampleOf(4);
    const cut = await sampleOf(6);
    assert.equal(cut.reuse.reused, first.reuse.total);
    const ran = cut.results.filter(({ testsCompleted }) => testsCompleted > 0);
    const needRun = result.results.filter(({ testsCompleted }) => testsCompleted > 0);
    assert.equal(ran.length, 6);
    assert.notDeepEqual(ran, needRun.slice(0, 6));
    for (const [at, each] of cut.results.entries()) {
      if (each.status === 'Pending') assert.ok(needRun.includes(result.results[at]));
      else assert.deepEqual(each, result.results[at]);
    }
    const { sampled, population } = estimateOf(cut);
    // Six are too few for a sample.
    assert.deepEqual([sampled, population, estimateOf(result)], [0, needRun.length, undefined]);
  });

  it('keeps what it has when it is interrupted, and estimates nothing from the listed order', async () => {
    const controller = new AbortController();
    const cut = await runCampaign({
      subject,
      scenarios,
      concurrency: 1,
      interrupt: controller.signal,
      onProgress: ({ done, total }) => done === total - 3 && controller.abort(),
    });
    assert.equal(tally(cut.results).counts.Pending, 3);
    assert.equal(estimateOf(cut), undefined);
  });

  it('can be cancelled', async () => {
    const controller = new AbortController();
    const campaign = runCampaign({
      subject,
      scenarios,
      concurrency: 1,
      signal: controller.signal,
      onProgress: ({ done }) => done === 2 && controller.abort(),
    });
    await assert.rejects(campaign, { name: 'AbortError' });
  });
});
