import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { faultRates, improve, mutate, run, test } from '../../app';
import { isHigherOrder } from '../../lib/subjects/classes/mutants/catalogue';
import { formatRates } from '../../lib/subjects/classes/rates';
import { spliced } from '../../lib/base/text/splice';
import { launchBrowser } from '../support/browser';
import { FLEET, play } from '../support/classes';
import { shakedown } from '../support/cli';
import { readExample } from '../support/node-pack';
import { folderWith, fromRoot, parseLines } from '../support/paths';

const MODEL = fromRoot('examples/bin-fleet/fleet.use');
const ROUND = fromRoot('examples/bin-fleet/scenarios');
const statuses = ({ results }) => results.map(({ mutant, status }) => `${mutant.id} ${status}`);

describe('the bin fleet, from requirements to report', () => {
  it('derives cases that pass, and that kill and name nearly every first-order mutant', async () => {
    const out = folderWith();
    const derived = await shakedown([
      'derive',
      fromRoot('examples/bin-fleet/requirements.yaml'),
      '--out',
      out,
    ]);
    assert.match(derived.stdout, /^5 events in 1 scenario:/);
    const { passed, coverage } = await test(MODEL, out);
    assert.deepEqual([passed, coverage.flatMap(({ missed }) => missed)], [true, []]);
    const campaign = await mutate(MODEL, out, { strategy: 'informed' });
    const { firstOrder, byOperator } = await faultRates(campaign, out);
    assert.ok(firstOrder.score >= 0.95 && firstOrder.faultDetectionRate >= 0.95, JSON.stringify(firstOrder));
    assert.equal(byOperator.WAS3.score, 1);
    const scripts = fs.readdirSync(out).map((name) => fs.readFileSync(path.join(out, name), 'utf8'));
    const equivalent = campaign.results.filter(({ status }) => status === 'Ignored');
    assert.equal(equivalent.length, 1);
    for (const script of scripts)
      assert.deepEqual(play(spliced(FLEET, equivalent[0].mutant), script).trace, play(FLEET, script).trace);
    assert.deepEqual(
      campaign.results.filter(
        ({ mutant, status }) => isHigherOrder(mutant.operator) && status === 'CompileError',
      ),
      [],
    );
  });

  it('gives the same statuses when it skips the runs that cannot differ', async () => {
    const [all, informed] = [
      await mutate(MODEL, ROUND, { strategy: 'random' }),
      await mutate(MODEL, ROUND, { strategy: 'informed' }),
    ];
    assert.deepEqual(statuses(informed), statuses(all));
    assert.ok(
      informed.results.some(({ status, testsCompleted }) => status === 'Survived' && testsCompleted === 0),
    );
  });

  it('counts a kill by the trace alone in the score, and not as a detected fault', async () => {
    const folder = folderWith({
      'm.use': 'model M class A attributes n : Integer derive = 2 + 3 end',
      's.soil': '!new A',
    });
    const scenario = path.join(folder, 's.soil');
    const rates = await faultRates(await mutate(path.join(folder, 'm.use'), scenario), scenario);
    const { byOperator } = rates;
    assert.match(formatRates(rates), /^WCO4 +2 +2 +1\.00 +0\.00 +0\.00$/m);
    assert.deepEqual(
      [byOperator.WCO4.score, byOperator.WCO4.faultDetectionRate, byOperator.MCL.faultDetectionRate],
      [1, 0, 1],
    );
  });

  it('prints the rates of the whole campaign from its shards', async () => {
    const out = folderWith();
    const ratesOf = async (...words) => JSON.parse((await shakedown([...words, '--json'])).stdout).rates;
    const campaign = ['mutate', MODEL, '--scenario', ROUND, '--no-cache'];
    for (const index of [1, 2])
      assert.equal(
        await ratesOf(...campaign, '--shard', `${index}/2`, '--out', path.join(out, `${index}`)),
        undefined,
      );
    const whole = await ratesOf(...campaign, '--out', folderWith());
    assert.ok(whole.firstOrder.faultDetectionRate > 0);
    assert.deepEqual(await ratesOf('merge', out, '--out', folderWith()), whole);
  });

  it('improves a script with events that kill its survivors', async () => {
    const out = folderWith();
    const { before, scenarios } = await improve(MODEL, ROUND, { tries: 300, out });
    assert.ok(scenarios.length > 0);
    assert.equal((await test(MODEL, out)).passed, true);
    const killed = ({ results }) => results.filter(({ status }) => status === 'Killed').length;
    assert.ok(killed(await mutate(MODEL, [ROUND, out])) >= killed(before) + 8);
  });

  it('keeps the events that it writes to a JSON Schema', async () => {
    const schema = {
      title: 'Bin.report',
      type: 'object',
      required: ['self', 'percent'],
      properties: { self: { enum: ['market'] }, percent: { type: 'integer', minimum: 0, maximum: 100 } },
    };
    const definitions = [path.join(folderWith({ 'report.json': JSON.stringify(schema) }), 'report.json')];
    const { scenarios } = await improve(MODEL, ROUND, { tries: 100, definitions });
    const reports = scenarios
      .flatMap(({ text }) => parseLines(text))
      .filter(({ channel }) => channel === 'Bin.report');
    assert.ok(reports.length > 0);
    for (const { data } of reports) {
      assert.deepEqual(Object.keys(data), ['self', 'percent']);
      assert.ok(data.self === 'market' && data.percent >= 0 && data.percent <= 100, JSON.stringify(data));
    }
  });

  it('draws the class diagram in the report', async () => {
    const out = folderWith();
    await mutate(MODEL, ROUND, { out });
    const browser = await launchBrowser();
    try {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(path.join(out, 'index.html')).href);
      const text = await page.textContent('#drawing');
      for (const part of ['Zone', '/isFull : Boolean', 'empty(bin)', 'Holds', '0..2', '«enumeration»'])
        assert.ok(text.includes(part), part);
      assert.ok((await page.locator('.sheet a.badge.Survived').count()) >= 3);
      if (process.env.SCREENSHOTS)
        await page
          .locator('#drawing')
          .screenshot({ path: path.join(process.env.SCREENSHOTS, 'class diagram.png') });
    } finally {
      await browser.close();
    }
  });

  it('has the same model in the example flow, which runs headless', async () => {
    const flow = readExample('Guard a bin fleet');
    assert.equal(
      flow.find(({ type }) => type === 'shakedown-class-model').model,
      fs.readFileSync(MODEL, 'utf8'),
    );
    const lines = [85, 130].map((percent, time) => ({
      time,
      channel: 'bin fleet',
      data: { topic: 'Bin.report', payload: { self: 'market', percent } },
    }));
    const { trace } = await run(flow, lines);
    assert.deepEqual(trace.map(({ channel }) => channel).sort(), ['accepted', 'rejected', 'route planner']);
  });
});
