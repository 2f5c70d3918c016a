import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { runCampaign, withPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { runSuite } from '../../lib/kernel/suite';
import { applyMutant } from '../../lib/subjects/flow/mutants';
import { shakedown } from '../support/cli';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../support/flows';
import { folderWith } from '../support/paths';
import { incrementally, runsOn } from '../support/reuse';

const settings = (own) => ({ time: 0, control: { settings: own } });
const press = (channel) => ({ time: 1000, channel });
const inject = (id, more, ...wires) =>
  node(id, 'inject', { payload: '5', payloadType: 'num', ...more }, wires);
const set = (p, pt, to, tot) => ({ rules: [{ t: 'set', p, pt, to, tot }] });
const inShed = (one) => ({ ...one, z: 'shed' });

const HOME = flowOf(
  { id: 'shed', type: 'tab', label: 'Shed' },
  inject('bell', { name: 'door bell' }, 'add'),
  fn('add', 'msg.payload += global.get("extra") || 0; return msg;', ['chime', 'shown']),
  node('chime', 'mqtt out', { topic: 'chime' }),
  node('shown', 'debug', { name: 'sum' }),
  inject('lamp', {}, 'lit'),
  node('lit', 'debug'),
  inShed(inject('boot', { once: true }, 'keep')),
  inShed(node('keep', 'change', set('extra', 'global', 'payload', 'msg'), ['idle'])),
  inShed(fn('idle', 'return msg;', [])),
  inShed(inject('pump', {}, 'pumped')),
  inShed(node('pumped', 'debug')),
);
const BELL = [settings({ focus: ['door bell'], debug: ['sum'] }), press('door bell')];
const edit = (flow, id, changes) => flow.map((one) => (one.id === id ? { ...one, ...changes } : one));

describe('a suite with focused scenarios', () => {
  let folder;
  const test = async (flow, ...more) => {
    fs.writeFileSync(path.join(folder, 'flows.json'), JSON.stringify(flow));
    const { code, stdout, stderr } = await shakedown(
      ['test', 'flows.json', '--scenario', 'tests', '--concurrency', '1', ...more],
      folder,
    );
    return { code, text: stdout + stderr };
  };
  before(async () => {
    folder = folderWith({
      'tests/bell.jsonl': BELL,
      'tests/lamp.jsonl': [settings({ focus: ['lamp'] }), press('lamp')],
      'tests/pump.jsonl': [press('pump')],
    });
    assert.equal((await test(HOME, '--update')).code, 0);
  });

  it('follows a renamed entry and a renamed debug node', async () => {
    const { code, text } = await test(edit(edit(HOME, 'bell', { name: 'gate' }), 'shown', { name: 'total' }));
    assert.equal(code, 0, text);
  });

  it('fails when a node that was outside the part starts to set what it reads', async () => {
    const { code, text } = await test(edit(HOME, 'idle', { func: 'global.set("extra", 1);' }));
    assert.equal(code, 1);
    assert.match(text, /bell[^]*\b10\b[^]*\b6\b/);
  });

  it('skips the scenarios that need another tab, and says so', async () => {
    const { code, text } = await test(HOME, '--tab', 'Tab');
    assert.equal(code, 0, text);
    assert.match(text, /skipped, as they need another tab: "bell", "pump"/);
    assert.match(text, /1 passed/);
  });
});

describe('a specification beside focused scenarios', () => {
  const specification = { name: 'never.rml', text: "lamp matches {channel: 'no such'};\nMain = lamp*;" };
  const suiteOf = (...scripts) =>
    withPool({ subject: subjectOf(HOME), specification, concurrency: 1 }, (pool) =>
      runSuite(pool, {
        scenarios: scripts.map((lines) => scenarioOf(lines)),
        settings: DEFAULT_SETTINGS,
        hasSpecification: true,
      }),
    );

  it('judges none of them, and does not let the suite pass', async () => {
    const { passed, scenarios, notes, untriggered } = await suiteOf(BELL);
    assert.equal(passed, false);
    assert.match(String(scenarios[0]?.failures), /^nothing judges it/);
    assert.match(String(untriggered), /checked nothing/);
    assert.match(notes.join(), /not applied to a scenario that has a focus/);
  });
});

describe('a campaign on a focused scenario', () => {
  const scenarios = [scenarioOf(BELL)];

  it('kills only the faults that change its trace when they are written into the flow', async () => {
    const { results } = await runCampaign({ subject: subjectOf(HOME), scenarios, concurrency: 1 });
    const killed = results.filter(({ status }) => status === 'Killed').map(({ mutant }) => mutant);
    assert.deepEqual(
      new Set(killed.map(({ element }) => element)),
      new Set(['bell', 'add', 'chime', 'boot', 'keep']),
    );
    const request = { scenario: scenarios[0], settings: DEFAULT_SETTINGS };
    const trace = path.join(folderWith(), 'trace');
    await withPool({ subject: subjectOf(HOME) }, (pool) => pool.run({ ...request, saveTrace: trace }));
    for (const mutant of killed.filter((_, index) => index % 3 === 0)) {
      const { differingChannel } = await withPool({ subject: subjectOf(applyMutant(HOME, mutant)) }, (pool) =>
        pool.run({ ...request, expectedTrace: trace, stopAtFailure: true }),
      );
      assert.match(String(differingChannel), /^(chime|sum)$/, mutant.description);
    }
  });

  it('reuses its results until the part changes', async () => {
    const campaign = incrementally();
    const on = (flow) => campaign({ subject: subjectOf(flow), scenarios });
    await on(HOME);
    const elsewhere = await on(edit(HOME, 'pump', { payload: '6' }));
    assert.ok(elsewhere.reuse.reused >= runsOn(elsewhere, 'add') && runsOn(elsewhere, 'add') > 0);
    const joined = await on(edit(HOME, 'idle', { func: 'global.set("extra", 0);' }));
    assert.equal(joined.reuse.reused, 0);
  });
});
