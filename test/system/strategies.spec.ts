import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describeSubject, openPool, runCampaign } from '../../app/subjects';
import { conductCampaign, withCampaign } from '../../lib/mutation/campaign';
import { replay, STRATEGIES } from '../../lib/mutation/strategies';
import { parseBudget, runsWithin } from '../../lib/mutation/strategies/options';
import { shakedown } from '../support/cli';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../support/flows';
import { folderWith } from '../support/paths';

const EPL = `create schema Reading(payload int);
  select payload * 2 as twice from Reading where payload > 160 and payload < 900;
  select sum(payload) as total from Reading#length(2) where payload >= 100 having sum(payload) > 350;`;
const SUBJECTS = {
  'a flow': subjectOf(
    flowOf(
      fn(
        'Reading',
        `if (msg.payload === -7) msg.rare = 3 * 5;
        const seen = (context.get('seen') ?? 0) + 1;
        context.set('seen', seen);
        return msg.payload > 160 && seen < 9 ? msg : null;`,
        ['band'],
      ),
      node('band', 'switch', { property: 'payload', rules: [{ t: 'lt', v: '900', vt: 'num' }] }, ['alarm']),
      node('alarm', 'debug'),
    ),
  ),
  EPL: describeSubject({ name: 'query.epl', text: EPL }),
};
const readings = (...values) =>
  scenarioOf(
    values.map((payload, time) => ({ time, channel: 'Reading', data: { payload } })),
    values.join('-'),
  );
const scenarios = [readings(100), readings(200, 160, 200), readings(950)];

const statuses = ({ results }) => results.map(({ status }) => status);
const ran = ({ results }) => results.filter(({ testsCompleted }) => testsCompleted > 0);
const killers = ({ grades }) => grades.flatMap((grade, at) => (grade === 'killed' ? [at] : []));

for (const [name, subject] of Object.entries(SUBJECTS)) {
  describe(`searching the mutants of ${name}`, () => {
    let pool, all;
    const conduct = (options, on = pool) => conductCampaign(on, { subject, scenarios, ...options });
    before(async () => {
      pool = openPool({ subject, concurrency: 2 });
      all = await conduct({ fullMatrix: true });
    });
    after(() => pool.close());

    it('informed finds the kills that running everything does, with fewer runs', async () => {
      const informed = await conduct({ strategy: 'informed', fullMatrix: true });
      assert.deepEqual(statuses(informed), statuses(all));
      assert.deepEqual(informed.results.map(killers), all.results.map(killers));
      const free = informed.results.filter(
        ({ status, testsCompleted }) => status === 'Survived' && !testsCompleted,
      );
      assert.ok(free.length > 0);
      const grades = new Set(informed.results.flatMap((result) => result.grades));
      assert.ok(grades.has('reached') && grades.has('killed'));
    });

    it('believes no watch result from a run that watching altered', async () => {
      const altering = Object.create(pool, {
        run: {
          async value(request, stallLimit) {
            if (!request.watch) return pool.run(request, stallLimit);
            const watchResults = Object.fromEntries(
              request.watch.map((id) => [id, { reached: 1, changed: 0 }]),
            );
            return { ...(await pool.run({ ...request, scenario: readings(300, 300) })), watchResults };
          },
        },
      });
      const result = await conduct({ strategy: 'informed', budget: 10, scenarios: [scenarios[1]] }, altering);
      assert.ok(
        result.results.every(({ status, testsCompleted }) => status !== 'Survived' || testsCompleted > 0),
      );
      assert.match(result.notes.join(), /watching values altered the scenario "200-160-200"/);
    });

    for (const strategy of ['random', 'emt', 'guided', 'informed']) {
      it(`${strategy} spends its budget in the order that a replay of the matrix gives`, async () => {
        const options = { subject, scenarios, strategy, budget: '20%', settings: { seed: 3 } };
        const result = await conduct(options);
        const limit = Math.floor(all.results.length / 5);
        assert.equal(ran(result).length, limit);
        statuses(result).forEach((status, at) =>
          assert.ok(['Pending', all.results[at].status].includes(status)),
        );
        const space = await withCampaign(pool, options, async (campaign) => campaign.space);
        const trials = replay(STRATEGIES[strategy], space, all.results.map(killers), { seed: 3, limit });
        assert.deepEqual(
          result.search.order,
          trials.map(({ mutant }) => all.results[mutant].mutant.id),
        );
      });
    }
  });
}

describe('a budget', () => {
  it('is a share of all mutants, rounded down to no less than one', () => {
    assert.deepEqual([30, '30%', ' 2,5 % ', '0'].map(parseBudget), [30, 30, 2.5, 0]);
    for (const wrong of ['', '101', '-1', 'half', NaN])
      assert.throws(() => parseBudget(wrong), /from 0% to 100%/);
    assert.deepEqual(
      [runsWithin(30, 109), runsWithin(4.6, 1500), runsWithin(1, 5), runsWithin(0, 5)],
      [32, 69, 1, 0],
    );
  });

  it('comes from the config file with the strategy, and gives the same on any number of workers', async () => {
    const cwd = folderWith({
      'query.epl': EPL,
      'one.jsonl': scenarios[1].text,
      'shakedown.config.yaml':
        'subject: query.epl\nscenario: one.jsonl\nmutate:\n  strategy: informed\n  budget: 25%\n',
    });
    const [{ stdout }, wrong, expected] = await Promise.all([
      shakedown(['mutate', '--concurrency', '1'], cwd),
      shakedown(['mutate', '--strategy', 'best'], cwd),
      runCampaign({
        subject: SUBJECTS.EPL,
        scenarios: [scenarios[1]],
        strategy: 'informed',
        budget: 25,
        concurrency: 3,
      }),
    ]);
    assert.match(stdout, /the score is of a sample/);
    const { analysis } = JSON.parse(fs.readFileSync(`${cwd}/shakedown-report/mutation.json`, 'utf8'));
    assert.deepEqual(analysis.search, expected.search);
    assert.equal(wrong.code, 2);
    assert.match(wrong.stderr, /"best" is not a strategy; choose from all, random/);
  });
});
