import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describeSubject, openPool, withPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { runSuite } from '../../lib/kernel/suite';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../support/flows';
import { folderWith } from '../support/paths';

const LEAK = /LEAK|77010\d/;
const env = [
  { name: 'API_TOKEN', value: 'LEAK01tab', type: 'str' },
  { name: 'LIMIT', value: '30', type: 'num' },
  { name: 'DOOR_PASSWORD', value: '770102', type: 'num' },
];
const CODE = `if (msg.payload === 'fail') throw new Error('refused: ' + env.get('SMTP_PASSWORD'));
if (msg.payload < env.get('LIMIT')) return null;
const spare = { password: 'LEAK02code' };
msg.payload = { door: env.get('DOOR_PASSWORD'), password: msg.payload > 0 ? env.get('SMTP_PASSWORD') : spare.password };
return msg;`;
const FLOW = flowOf(
  node('in', 'inject', {}, ['alert']),
  fn('alert', CODE, ['auth']),
  node(
    'auth',
    'change',
    { rules: [{ t: 'set', p: 'headers.Authorization', pt: 'msg', to: 'Bearer LEAK03change', tot: 'str' }] },
    ['api'],
  ),
  node(
    'api',
    'http request',
    { method: 'POST', url: 'https://user:LEAK04url@api.example/bot123:LEAK05path/send?apikey=LEAK06query' },
    [],
  ),
).with(0, { id: 'tab', type: 'tab', label: 'Tab', env });
const LINES = [{ time: 0, channel: 'in', data: { payload: 35 } }];
/** As 5f5c2b4 approved it. */
const VERSION_1 = {
  time: 0,
  channel: 'api',
  data: {
    method: 'POST',
    url: 'https://api.example/bot123:LEAK05path/send?apikey=REDACTED',
    payload: { door: 770102, password: 'LEAK07option' },
  },
};

describe('a flow with secrets', () => {
  let pool;
  before(() => (pool = openPool({ subject: subjectOf(FLOW), concurrency: 1 })));
  after(() => pool.close());

  const settingsWith = (SMTP_PASSWORD, more = {}) => ({
    ...DEFAULT_SETTINGS,
    env: { SMTP_PASSWORD },
    ...more,
  });
  function suiteOf(files) {
    const folder = folderWith(files);
    const scenario = { name: 's', file: path.join(folder, 's.jsonl') };
    const traceFile = path.join(folder, 's.expected.jsonl');
    const test = (settings, update = false) =>
      runSuite(pool, { scenarios: [scenario], settings, update, hasSpecification: false });
    return { scenario, traceFile, test, trace: () => fs.readFileSync(traceFile, 'utf8') };
  }

  it('passes on a trace of version 1, which an update cleans', async () => {
    const { test, trace } = suiteOf({ 's.jsonl': LINES, 's.expected.jsonl': [VERSION_1] });
    assert.equal((await test(settingsWith('LEAK07option'))).passed, true);
    const { notes } = await test(settingsWith('LEAK07option'), true);
    assert.doesNotMatch(trace(), LEAK);
    assert.match(trace(), /"door":"__SECRET_NUMBER_DOOR_PASSWORD__","password":"__SECRET_SMTP_PASSWORD__"/);
    assert.match(notes.join('\n'), /secrets left out: .*DOOR_PASSWORD, SMTP_PASSWORD/);
    assert.equal((await test(settingsWith('another one'))).passed, true);
    assert.equal((await test(settingsWith('LEAK01tab'))).passed, true);
  });

  it('explains a difference from such a trace without its secrets', async () => {
    const { test } = suiteOf({
      's.jsonl': LINES,
      's.expected.jsonl': [VERSION_1, { ...VERSION_1, time: 5 }],
    });
    const result = await test(settingsWith('LEAK07option'));
    assert.match(result.scenarios[0].failures[0], /^[^\n]*was due at 5 ms[^\n]*$/);
    assert.doesNotMatch(JSON.stringify(result), LEAK);
  });

  it('has none in its mutants, and kills those that send a wrong one or none', async () => {
    const { scenario, traceFile, test } = suiteOf({ 's.jsonl': LINES });
    const settings = settingsWith('LEAK07option');
    await test(settings, true);
    const list = await pool.mutants();
    assert.doesNotMatch(
      JSON.stringify([list, await pool.ask('hints'), await pool.ask('drawing'), await pool.ask('starter')]),
      LEAK,
    );
    const failuresOf = async (mutants) => {
      assert.ok(mutants.length > 0);
      const runs = await pool.map(mutants, (variant) =>
        pool.run({ scenario, settings, variant, expectedTrace: traceFile }),
      );
      assert.doesNotMatch(JSON.stringify(runs.map(({ failures }) => failures)), LEAK);
      return runs.map(({ failures }) => failures[0]?.reason ?? 'survived');
    };
    const swapped = await failuresOf(
      list.mutants.filter(({ replacement }) => /<= 0$|^<=$/.test(replacement)),
    );
    assert.match(
      swapped.join('\n'),
      /expected "__SECRET_SMTP_PASSWORD__".*got "__SECRET_password_in_alert__"/,
    );
    assert.match(
      (await failuresOf(list.mutants.filter(({ element }) => element === 'auth'))).join('\n'),
      /headers: expected .*Bearer __SECRET/,
    );
  });

  it('has none in an error or a replay', async () => {
    const scenario = scenarioOf([...LINES, { time: 1, channel: 'in', data: { payload: 'fail' } }]);
    const replay = JSON.stringify(await pool.replay({ scenario, settings: settingsWith('LEAK07option') }));
    assert.match(replay, /refused: __SECRET_SMTP_PASSWORD__/);
    assert.doesNotMatch(replay, LEAK);
  });

  it('shows the value of a name that the user lists', async () => {
    const { test, trace } = suiteOf({ 's.jsonl': LINES });
    await test(settingsWith('demo-only', { notSecret: ['SMTP_PASSWORD'] }), true);
    assert.match(trace(), /"password":"demo-only"/);
  });
});

describe('a flow that asks for a PIN', () => {
  it('hints at it by a placeholder, which opens the lock', async () => {
    const rules = [{ t: 'eq', v: '4711', vt: 'num' }];
    const flow = flowOf(
      node('in', 'mqtt in', { topic: 'keypad', broker: 'b' }, ['lock']),
      node('lock', 'switch', { property: 'payload.pin', rules }, ['open']),
      node('open', 'debug'),
      { id: 'b', type: 'mqtt-broker', broker: 'broker.test' },
    );
    await withPool({ subject: subjectOf(flow), concurrency: 1 }, async (pool) => {
      const hints = await pool.ask('hints');
      assert.doesNotMatch(JSON.stringify(hints), /471\d/);
      const scenario = scenarioOf(
        [1234, hints.conditions.at(-1).terms[0].value].map((pin) => ({
          time: 0,
          channel: 'in',
          data: { payload: { pin } },
        })),
      );
      assert.equal((await pool.run({ scenario, settings: DEFAULT_SETTINGS })).outputs, 1);
    });
  });
});

describe('a query with secrets in its events', () => {
  it('has none in its trace, and tells them apart', async () => {
    const subject = describeSubject({ name: 'q.epl', text: 'select password as sent from Login' });
    const scenario = scenarioOf(
      ['LEAK01', 'LEAK02'].map((password) => ({ time: 0, channel: 'Login', data: { password } })),
    );
    const saveTrace = path.join(folderWith(), 'trace');
    await withPool({ subject, concurrency: 1 }, (pool) =>
      pool.run({ scenario, settings: DEFAULT_SETTINGS, saveTrace }),
    );
    assert.deepEqual(fs.readFileSync(saveTrace, 'utf8').match(/"sent":"\w+"/g), [
      '"sent":"__SECRET_password__"',
      '"sent":"__SECRET_password_2__"',
    ]);
  });
});
