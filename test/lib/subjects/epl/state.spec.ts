import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { generate } from '../../../../bench/epl/generator';
import { render } from '../../../../bench/epl/generator/draft';
import { fromTagged } from '../../../../lib/base/events/tagged';
import { InputError } from '../../../../lib/base/input/input-error';
import { seededRandom } from '../../../../lib/base/random/seeded';
import { createEngine, createEngineInSteps } from '../../../../lib/subjects/epl';
import { rowToJson } from '../../../../lib/subjects/epl/json';
import { fromRoot, parseLines } from '../../../support/paths';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 300);

/** An engine that can be replaced by one that is made from its saved state. */
function start(text, options = {}) {
  const log = [];
  const run = {
    log,
    engine: undefined,
    rows: () => log.filter(([, , way]) => way === '+').map(([, , , row]) => row),
    restart(edited = text, state = JSON.parse(JSON.stringify(run.engine.save()))) {
      const note = (...entry) => log.push([run.engine?.time, ...entry]);
      run.engine = createEngine(
        { name: 'module.epl', text: edited },
        {
          ...options,
          state: state ?? undefined,
          onRows({ name }, inserted, removed) {
            for (const row of inserted) note(name, '+', rowToJson(row));
            for (const row of removed) note(name, '-', rowToJson(row));
          },
          onError: (message, _place, { name }) => note(name, 'error', message),
        },
      );
    },
  };
  run.restart(text, null);
  return run;
}

function play(text, scenario, restarts) {
  const run = start(text);
  for (const { time, channel, data = {} } of scenario) {
    if (restarts()) run.restart();
    run.engine.advance(time);
    if (restarts()) run.restart();
    if (channel) run.engine.send(channel, fromTagged(data));
    run.log.push([run.engine.retained, run.engine.nextTimer()]);
  }
  return run.log;
}

/** False if the module is refused. */
function checkRestarts(name, text, scenario) {
  let unbroken;
  try {
    unbroken = play(text, scenario, () => false);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  const random = seededRandom(1, name);
  const share = 2 / Math.max(scenario.length, 2);
  try {
    assert.deepEqual(
      play(text, scenario, () => random() < share),
      unbroken,
    );
  } catch (error) {
    error.message = `${name}: ${text}\n${error.message}`;
    throw error;
  }
  return true;
}

describe('the saved state of an EPL engine', () => {
  it('gives the rows of an unbroken run, for random queries that are restored at random points', () => {
    const trials = Array.from({ length: RUNS }, (_, index) => generate(23, index));
    const ran = trials.filter(({ name, draft, scenario }) => checkRestarts(name, render(draft), scenario));
    assert.ok(ran.length > RUNS * 0.7);
  });

  it('does so for the cases that Esper answered', () => {
    const folder = fromRoot('test/cases/epl');
    const cases = fs
      .readdirSync(folder)
      .flatMap((file) => parseLines(fs.readFileSync(path.join(folder, file), 'utf8')));
    for (const { name, epl, scenario, error } of cases)
      if (!error) assert.ok(checkRestarts(name, epl, scenario ?? []));
  });

  it('gives the right sums among thousands of groups, before and after a restart', () => {
    const run = start('select id, sum(v) as total from A#length(6000) group by id');
    const random = seededRandom(2, 'groups');
    const events = Array.from({ length: 24_000 }, (_, v) => ({ id: Math.floor(random() * 9000), v }));
    const sums = new Map();
    for (const [index, { id, v }] of events.entries()) {
      if (index === 12_000) run.restart();
      const left = events[index - 6000];
      sums.set(id, (sums.get(id) ?? 0) + v);
      if (left) sums.set(left.id, sums.get(left.id) - left.v);
      run.log.length = 0;
      run.engine.send('A', { id, v });
      for (const row of run.rows()) assert.equal(row.total ?? 0, sums.get(row.id));
      assert.equal(run.log.length, left && left.id !== id ? 2 : 1);
    }
  });

  const total = `@name('total') select sum(v) as total from A#time(1 hour)`;

  it('lets events leave a window that were in it before the restart', () => {
    const run = start(total);
    run.engine.send('A', { v: 1 });
    run.engine.advance(1000);
    run.engine.send('A', { v: 10n ** 18n });
    run.restart();
    assert.equal(run.engine.time, 1000);
    run.engine.advance(3_600_000);
    assert.deepEqual(run.rows().at(-1), { total: { $bigint: '1000000000000000000' } });
  });

  it('stays with a statement when another is edited, or only its layout is', () => {
    const run = start(`@name('most') select max(v) as most from A#length(5); ${total}`);
    run.engine.send('A', { v: 7 });
    run.restart(
      `/* Energy */ ${total.replace(' from', '\n  from')}; @name('most') select max(v) as most from A#length(6)`,
    );
    run.engine.send('A', { v: 2 });
    assert.deepEqual(run.engine.startedAfresh, ['most']);
    assert.deepEqual(run.rows().slice(2), [{ total: 9 }, { most: 2 }]);
  });

  it('goes when a schema that the statement reads is edited', () => {
    const run = start(`create schema A(v int); ${total}`);
    run.engine.send('A', { v: 7 });
    run.restart(`create schema A(v double); ${total}`);
    assert.deepEqual([run.engine.startedAfresh, run.engine.retained], [['total'], 0]);
  });

  it('shows a new statement what a named window holds, and gives no rows for that', () => {
    const window = 'create window W#length(2) (v int); insert into W select v from A';
    const run = start(window);
    for (const v of [1, 2]) run.engine.send('A', { v });
    run.log.length = 0;
    run.restart(`${window}; @name('q') select sum(v) as total from W`);
    assert.deepEqual(run.log, []);
    run.engine.send('A', { v: 4 });
    assert.deepEqual(run.rows().at(-1), { total: 6 });
  });

  it("stays with a context's partitions when one of its statements is edited", () => {
    const module = (edited) => `create context C partition by id from A;
      context C select count(*) as n from A; context C select ${edited} as edited from A`;
    const run = start(module('sum(v)'));
    run.engine.send('A', { id: 'a', v: 5 });
    run.restart(module('max(v)'));
    run.engine.send('A', { id: 'a', v: 1 });
    assert.deepEqual(run.rows().slice(2), [{ n: 2 }, { edited: 1 }]);
  });

  it('is refused if it is damaged, or from a later version', () => {
    const run = start(total);
    run.engine.send('A', { v: 1 });
    const state = run.engine.save();
    const refused = (given, reason) =>
      assert.throws(
        () => run.restart(total, given),
        (error) => error instanceof InputError && reason.test(error.message),
      );
    refused({ ...state, version: 99 }, /version 99, which needs a later Shakedown/);
    refused({}, /damaged/);
    refused({ ...state, objects: [] }, /damaged: an object is missing/);
    refused({ ...state, statements: [{ ...state.statements[0], partitions: [[-1, [true]]] }] }, /damaged/);
  });
});

describe('a large state', () => {
  it('is restored in many steps, with its indexes', () => {
    const text = 'select a.id as id from A#keepall a, B#lastevent b where a.id = b.id';
    const run = start(text);
    for (let id = 0; id < 5000; id++) run.engine.send('A', { id });
    const rows = [];
    const steps = createEngineInSteps(
      { name: 'module.epl', text },
      { state: run.engine.save(), onRows: (_, inserted) => rows.push(...inserted.map(rowToJson)) },
    );
    let [step, count] = [steps.next(), 0];
    for (; !step.done; count++) step = steps.next();
    for (const id of [0, 4999, 5000]) step.value.send('B', { id });
    assert.deepEqual(rows, [{ id: 0 }, { id: 4999 }]);
    // A thousand at a time, the events are made, filled and indexed.
    assert.ok(count >= 15, `${count} steps`);
  });
});
