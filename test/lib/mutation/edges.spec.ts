// Cases that mutation testing of lib/mutation showed no other test to have.
import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import fs from 'node:fs';
import { describeSubject, openPool, withPool } from '../../../app/subjects';
import { DEFAULT_SETTINGS } from '../../../lib/base/events/event';
import { seededRandom } from '../../../lib/base/random/seeded';
import { conductCampaign } from '../../../lib/mutation/campaign';
import { FieldRules } from '../../../lib/kernel/comparison/field-rules';
import { conductImprovement } from '../../../lib/search/improve';
import { numberIn } from '../../../lib/search/inputs/fields';
import { Catalogue } from '../../../lib/search/inputs/catalogue';
import { scriptOf } from '../../../lib/search/inputs/script';
import { eventFor, stride, valueFor } from '../../../lib/search/inputs/values';
import { Vocabulary } from '../../../lib/search/inputs/vocabulary';
import { analyseMatrix } from '../../../lib/mutation/results/matrix';
import { MomentHashes } from '../../../lib/kernel/replay/moment-hashes';
import { Store } from '../../../lib/mutation/reuse/store';
import { sideBySide } from '../../../lib/kernel/comparison/side-by-side';
import { runSuite, UNJUDGED } from '../../../lib/kernel/suite';
import { WorkerPool } from '../../../lib/kernel/workers/pool';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../../support/flows';
import { folderWith } from '../../support/paths';

const subject = describeSubject({
  name: 'q.epl',
  text: 'create schema E(a int); @name("q") select a from E where a > 5;',
});
const events = (name, ...values) =>
  scenarioOf(
    values.map((a, time) => ({ time, channel: 'E', data: { a } })),
    name,
  );
const settings = DEFAULT_SETTINGS;

describe('the values of a search', () => {
  const NO_HINTS = { inputs: [], conditions: [], constants: [], durations: [], counts: [] };
  const input = { channel: 'in', data: { level: 1000, mode: 'eco' } };
  function chooserFor(hints, more = {}) {
    const random = seededRandom(1, 'values');
    const scripts = [{ steps: [{ gap: 0, ...input }], tail: 0 }];
    const catalogue = new Catalogue({ ...NO_HINTS, ...hints }, scripts, [], random);
    return { random, vocabulary: new Vocabulary(catalogue), step: catalogue.seeds[0].steps[0], ...more };
  }
  const draws = (draw) => Array.from({ length: 1000 }, draw);

  it('count a text as a number only if all of it is one, and exact', () => {
    assert.deepEqual(['7', '215', '-3', '21.25'].map(numberIn), [7, 215, -3, 21.25]);
    for (const value of ['v2', '2 m', '', '1.', '1234567890123456', [5], true, null])
      assert.equal(numberIn(value), undefined);
  });

  it('include the constants of the subject, and steps of their size', () => {
    const chooser = chooserFor({ constants: [333, 'boost'] });
    const valuesOf = (name) =>
      draws(() => valueFor(chooser, chooser.step, { path: [name], value: input.data[name] }));
    assert.ok(valuesOf('level').includes(1333));
    assert.ok(valuesOf('mode').includes('boost'));
  });

  it('close a distance, now and then by as much as a mean of several needs', () => {
    const strides = (counts) => {
      const chooser = chooserFor({ counts }, { distance: 12 });
      return draws(() => Math.abs(stride(chooser)));
    };
    const scaled = strides([7]).filter((length) => length === 7 * 12 || length === 7 * 11).length;
    assert.ok(scaled > 100 && scaled < 300, `${scaled} of 1000, where a fifth is meant`);
    assert.ok(strides([]).every(Number.isFinite));
  });

  it('meet a condition in the field that it names, and in no other', () => {
    const condition = { terms: [{ path: ['high'], operator: '=', value: 'on' }] };
    const example = { low: 'off', high: 'off' };
    const random = seededRandom(1, 'values');
    const hints = { ...NO_HINTS, inputs: [{ channel: 'in', example }], conditions: [condition] };
    const chooser = { random, vocabulary: new Vocabulary(new Catalogue(hints, [], [], random)) };
    for (const event of draws(() => eventFor(chooser, condition)))
      assert.deepEqual([event.channel, event.data], ['in', { low: 'off', high: 'on' }]);
  });

  it('come from a scenario up to its end, and no further', () => {
    const gapsWith = (until) =>
      scriptOf(events('three', 1, 2, 3), { ...settings, until }).steps.map(({ gap }) => gap);
    assert.deepEqual(
      [gapsWith(1), gapsWith(undefined)],
      [
        [0, 1],
        [0, 1, 1],
      ],
    );
  });
});

describe('on one pool', () => {
  let pool;
  before(() => (pool = openPool({ subject, concurrency: 1 })));
  after(() => pool.close());

  it('a campaign tries the cheaper of two scenarios that reach as much', async () => {
    const [short, long] = [events('short', 9), events('long', ...Array(1000).fill(9))];
    for (const scenarios of [
      [short, long],
      [long, short],
    ]) {
      const { results } = await conductCampaign(pool, { subject, scenarios });
      const { detections } = results.find(({ mutant }) => mutant.replacement.trim() === '<');
      assert.equal(detections[0].scenario, 'short');
    }
  });

  it('a campaign reuses nothing from another build, or from other limits', async () => {
    const folder = folderWith();
    const reused = async (build, limits = {}) =>
      (
        await conductCampaign(pool, {
          subject,
          scenarios: [events('one', 9)],
          cache: { folder, build },
          ...limits,
        })
      ).reuse.reused;
    assert.deepEqual([await reused('a'), (await reused('a')) > 0], [0, true]);
    assert.deepEqual([await reused('b'), await reused('a', { stallLimit: 9000 })], [0, 0]);
  });

  it('a campaign on no budget at all has no histogram of fitness', async () => {
    const result = await conductCampaign(pool, { subject, scenarios: [events('one', 9)], budget: 0 });
    assert.equal(analyseMatrix(result).fitness, undefined);
  });

  it('a search reports its campaign as a phase', async () => {
    const seen = [];
    const { before } = await conductImprovement(pool, {
      subject,
      scenarios: [events('one', 9)],
      tries: 0,
      onProgress: (now) => seen.push(now),
    });
    const total = before.results.length;
    assert.deepEqual(
      seen.findLast(({ phase }) => phase === 'campaign'),
      { phase: 'campaign', done: total, total },
    );
  });

  it('a scenario passes only if something judges it', async () => {
    const failuresOf = async (hasSpecification, constraints) => {
      const constrained = Object.assign(Object.create(pool), {
        run: async (request) => ({ ...(await pool.run(request)), constraints }),
      });
      return (await runSuite(constrained, { scenarios: [events('one', 9)], settings, hasSpecification }))
        .scenarios[0].failures;
    };
    assert.deepEqual(await failuresOf(false, []), [UNJUDGED]);
    assert.deepEqual([await failuresOf(true, []), await failuresOf(false, [null])], [[], []]);
  });

  it('bad input is an error, and not a run that ran away', async () => {
    await assert.rejects(pool.run({ scenario: { name: 'bad', text: '{' }, settings }), {
      name: 'InputError',
    });
  });
});

describe('a replay of a flow', () => {
  it('shows a part of the original alone, and names the place of a difference', () => {
    const flow = subjectOf(flowOf(fn('pass', 'return msg;', ['lamp']), node('lamp', 'debug')));
    return withPool({ subject: flow, concurrency: 1 }, async (pool) => {
      const scenario = scenarioOf([{ time: 0, channel: 'pass', data: { payload: 1 } }]);
      const request = { scenario, settings, scratchFile: `${folderWith()}/trace` };
      const { rows } = await pool.replay({ ...request, around: [0, 0] });
      assert.deepEqual([rows.at(-1).original.kind, rows.at(-1).mutant], ['output', undefined]);
      const { id } = (await pool.mutants()).mutants.find(({ operator }) => operator === 'DropWire');
      const { marks } = await pool.replay({ ...request, mutant: id });
      assert.match(marks.find(({ kind }) => kind === 'output').reason, /^Tab › lamp: `1` was due at 0/);
    });
  });
});

describe('a pool', () => {
  it('takes a run that ends its worker each time for a runaway', async () => {
    const folder = folderWith({
      'dies.js':
        "process.on('message', ({ type }) => (type === 'open' ? process.send({}) : process.exit(3)));",
    });
    const pool = new WorkerPool(`${folder}/dies.js`, { subject, concurrency: 1 });
    const { failures } = await pool.run({ settings }).finally(() => pool.close());
    assert.deepEqual(failures, [
      { by: 'runaway', reason: 'the run was stopped: its worker ended with exit code 3' },
    ]);
  });

  /** Its worker takes the next of these fates for each job, over all its lives, and after them answers. */
  function poolWithFates(...fates) {
    const folder = folderWith({
      'fates.json': JSON.stringify(fates),
      'worker.js': `const fs = require('fs'), file = __dirname + '/fates.json';
        process.on('message', () => {
          const [fate, ...rest] = JSON.parse(fs.readFileSync(file));
          fs.writeFileSync(file, JSON.stringify(rest));
          if (fate === 'killed') process.kill(process.pid, 'SIGKILL');
          else process.send({ result: { failures: [] } });
        });`,
    });
    return new WorkerPool(`${folder}/worker.js`, { subject, concurrency: 1 });
  }

  it('replaces a worker that is killed as it starts, or over a question', async () => {
    for (const fates of [['killed'], ['answers', 'killed']]) {
      for (const job of [(pool) => pool.run({ settings }), (pool) => pool.ask('dependencies')]) {
        const pool = poolWithFates(...fates);
        assert.deepEqual(await job(pool).finally(() => pool.close()), { failures: [] });
      }
    }
  });

  it('gives up on a worker that dies each time it starts', async () => {
    const pool = poolWithFates('killed', 'killed');
    await assert.rejects(
      pool.run({ settings }).finally(() => pool.close()),
      /its worker ended with SIGKILL/,
    );
  });

  it('leaves no listener on a signal that outlives it', async () => {
    const { signal } = new AbortController();
    await withPool({ subject, signal }, async () =>
      assert.equal(getEventListeners(signal, 'abort').length, 1),
    );
    assert.equal(getEventListeners(signal, 'abort').length, 0);
  });
});

describe('comparing traces', () => {
  it('allows a tolerance on dates, in milliseconds', () => {
    const rules = new FieldRules({ tolerance: { at: 1000 } });
    const differs = (at) =>
      rules.firstDifference('out', { at: '2024-01-01T00:00:00Z' }, { at }) !== undefined;
    assert.deepEqual(['2024-01-01T00:00:01Z', '2024-01-01T00:00:02Z'].map(differs), [false, true]);
  });

  it('shows the end of both, with no row marked, when they do not differ', () => {
    const trace = Array.from({ length: 20 }, (_, time) => ({ time, channel: 'out', data: time }));
    const { first, earlier, later } = sideBySide(trace, trace, undefined);
    assert.deepEqual([first, earlier, later], [undefined, 8, 0]);
  });

  it('finds where a mutant goes on after the original has ended', () => {
    const hashes = new MomentHashes();
    hashes.add([0, 0], 7);
    hashes.check([0, 0], 7);
    hashes.check([5, 0], 8);
    assert.deepEqual([hashes.finish(), hashes.departure], [false, [5, 0]]);
  });
});

describe('the cache', () => {
  it('keeps 2,000 files unless it is told otherwise', () => {
    const names = Array.from({ length: 2000 }, (_, at) => [`${String(at).padStart(64, '0')}.results`, '']);
    const folder = folderWith(Object.fromEntries(names));
    new Store(folder).write([['f'.repeat(64), 'one more']]);
    assert.equal(fs.readdirSync(folder).length, 2000);
  });
});
