import assert from 'node:assert/strict';
import fs from 'node:fs';
import { diamh } from '../../../../bench/support/diamh';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../../../support/flows';
import { greenhouse } from '../../../support/greenhouse';
import { fromRoot, parseLines } from '../../../support/paths';
import { checkWatchResults } from '../../../support/watching';

/** Checks a subject once for a whole `describe`, and gives a way to look up a mutant by part of its label. */
function watchResultsOf(subject, scenario, options = {}) {
  let found;
  before(async () => {
    found = await checkWatchResults(subject, [scenario], options);
  });
  it('gives the trace of the original, and no mutant that it calls unchanged is killed', () => {
    assert.deepEqual(found.wrong, []);
    assert.ok(found.rows.some(({ reached, changed }) => reached > 0 && changed === 0));
  });
  const of = (part) => {
    const rows = found.rows.filter(({ label }) => label.includes(part));
    assert.equal(rows.length, 1, `${part}: ${rows.map(({ label }) => label).join('; ')}`);
    return rows[0];
  };
  return { of, compared: () => found.compared };
}

describe('watching DiaMH', () => {
  const { of } = watchResultsOf(diamh.subject, diamh.scenarios[0]);

  it('sees that storing what is stored already changes nothing', () => {
    const { reached, changed } = of("`flow.set('readings', readings);` was removed");
    assert.deepEqual([reached, changed], [10, 0]);
  });
});

describe('watching the conformance flows', () => {
  const cases = parseLines(fs.readFileSync(fromRoot('test/cases/flows.jsonl'), 'utf8')).slice(0, 3);
  const nodes = new Map(cases.flatMap(({ flow }) => flow).map((each) => [each.id, each]));
  const lines = cases.flatMap(({ scenario }) => scenario).sort((a, b) => a.time - b.time);
  watchResultsOf(subjectOf([...nodes.values()]), scenarioOf(lines), { settings: { until: 20_000 } });
});

describe('watching switch rules, JSONata and timers', () => {
  const climate = (time, celsius) => ({
    time,
    data: { topic: 'house/climate/state', payload: { air: { celsius }, soil: [40, 46] } },
  });
  const { of, compared } = watchResultsOf(
    subjectOf(greenhouse),
    scenarioOf([
      climate(0, 27.5),
      { time: 1000, data: { topic: 'house/mode', payload: 'summer' } },
      climate(2000, 31.5),
      climate(100_000, 40),
      { time: 200_000, data: { topic: 'house/door/state', payload: { open: true, battery: 3 } } },
    ]),
  );

  it('counts no change where the rest of the condition hides it, and says how near it came', () => {
    // At 27.5 the mode is missing; at 31.5 the gap is 4, and one more is added to every gap.
    const { reached, changed, distance } = of('celsius >= 27.5');
    assert.deepEqual([reached, changed, distance], [3, 0, 5]);
    assert.equal(of('celsius <= 27.5').changed, 2);
  });

  it('judges a threshold on a value that only JSONata can work out', () => {
    const { changed, distance } = of('<= 30');
    assert.deepEqual([changed, distance], [0, 14]);
  });

  it('sees that extending a wait matters only to a message that comes during it', () => {
    const { changed, distance } = of('do not extend');
    assert.deepEqual([changed, distance], [0, 8001]);
  });

  it('reports the values that were compared', () => {
    for (const value of ['summer', 31.5, 3000]) assert.ok(compared().includes(value), String(value));
  });
});

describe('watching code with side effects', () => {
  const CODE = {
    getter:
      'let n = 0; const o = { get x() { return ++n; } }; const big = o.x > 5; return { payload: [n, big] };',
    converted:
      'let n = 0; const o = { valueOf: () => ++n }; const big = o > 5; return { payload: [n, big] };',
    proxy:
      'let n = 0; const o = new Proxy({}, { get: () => ++n }); const big = o.x > 5; return { payload: [n, big] };',
    random: 'return { payload: [Math.random() > 5, Math.random()] };',
    shadowed:
      'let n = 0; const Math = { abs: () => ++n }; const big = Math.abs(1) > 5; return { payload: [n, big] };',
    guarded: 'return { payload: Boolean(msg.missing && msg.missing.x > 1) || msg.missing?.x.y };',
    regrouped:
      'let n = 0; const f = () => ++n; if (msg.payload > 1 && msg.payload > 2 && f()) n += 9; return { payload: n };',
    sticky:
      'const re = /a/g; const first = re.test("a") === true; return { payload: [first, re.lastIndex] };',
    bare: 'let a = msg.payload\nmsg.payload > 1 && (a = 0)\nmsg.topic = msg.topic\nif (a) msg.payload = a\nreturn msg',
    stored: 'if ((msg.payload += 1)) return msg;',
    value: 'return { payload: msg.payload || 7, zero: msg.payload * 0 };',
    passed: 'const sent = []; msg.missing && sent.push(1); return { payload: sent };',
    taken: 'const sent = []; msg.payload && sent.push(2); return { payload: sent };',
    clock: 'const now = new Date(); return { payload: now.getHours() < 7 && new Date(0).getDay() > 1 };',
    known: 'const seen = new Set([3]); return { payload: seen.has(msg.payload) ? `${msg.payload % 2}` : 0 };',
    quoted: 'try { (msg.payload || 1).split(); } catch ({ message }) { return { payload: message }; }',
    same: 'if (msg.payload > 0) { msg.payload = 3; } return msg;',
  };
  const flow = flowOf(
    node('in', 'some device', {}, [...Object.keys(CODE), 'limit']),
    {
      id: 'limits',
      type: 'group',
      z: 'tab',
      nodes: ['limit'],
      env: [{ name: 'LIMIT', type: 'num', value: '3' }],
    },
    node(
      'limit',
      'switch',
      { g: 'limits', property: 'payload', rules: [{ t: 'gt', v: '${LIMIT}', vt: 'num' }] },
      ['out'],
    ),
    Object.entries(CODE).map(([id, code]) => fn(id, code, ['out'])),
    node('out', 'debug', { complete: 'true' }),
  );
  const { of } = watchResultsOf(
    subjectOf(flow),
    scenarioOf([{ time: 0, channel: 'in', data: { payload: 3 } }]),
  );

  it('counts a change wherever it would have to run code to know', () => {
    for (const id of ['getter', 'converted', 'proxy', 'random', 'shadowed'])
      assert.equal(of(`${id}: \`> 5\` became \`>= 5\``).changed, 1, id);
  });

  it('counts none behind a short circuit, or for a block that stores the same', () => {
    assert.equal(of('guarded: `> 1` became `>= 1`').changed, 0);
    assert.equal(of('`msg.payload || 7` became `msg.payload || 8`').changed, 0);
    assert.equal(of('`{ msg.payload = 3; }` became `{}`').changed, 0);
  });

  it('judges a call that a short circuit passes by, and reads dates and sets', () => {
    assert.equal(of('`msg.missing && sent.push(1)` became `false`').changed, 0);
    assert.equal(of('`msg.payload && sent.push(2)` became `false`').changed, 1);
    assert.equal(of('clock: `< 7` became `<= 7`').changed, 0);
    assert.equal(of('`seen.has(msg.payload)` became `true`').changed, 0);
  });
});

describe('watching a change node whose rule stores what is there', () => {
  const rules = [{ t: 'set', p: 'payload', pt: 'msg', to: 'on', tot: 'str' }];
  const flow = flowOf(
    node('in', 'some device', {}, ['set']),
    node('set', 'change', { rules }, ['out']),
    node('out', 'debug', { complete: 'true' }),
  );
  const { of } = watchResultsOf(
    subjectOf(flow),
    scenarioOf([{ time: 0, channel: 'in', data: { payload: 'on' } }]),
  );

  it('counts the loss of its wire as a change, and not the loss of the rule', () => {
    assert.equal(of('the wire to `out` was dropped').changed, 1);
    assert.equal(of('was removed').changed, 0);
  });
});

describe('watching nodes that let a message through as it is', () => {
  const translate = (from, fromt, to, tot) => ({
    t: 'change',
    p: 'payload',
    pt: 'msg',
    from,
    fromt,
    to,
    tot,
  });
  const rules = [translate('true', 'bool', 'ON', 'str'), translate('0', 'num', 'false', 'bool')];
  const flow = flowOf(
    node('in', 'some device', {}, ['words', 'gate']),
    node('words', 'change', { rules }, ['out']),
    node('gate', 'switch', { property: 'payload', rules: [{ t: 'nnull' }] }, ['out']),
    node('out', 'debug', { complete: 'true' }),
  );
  const lines = [true, 7, 'true story'].map((payload, time) => ({ time, channel: 'in', data: { payload } }));
  const { of } = watchResultsOf(subjectOf(flow), scenarioOf(lines));

  it('counts only the messages that a rule or the node makes a difference to', () => {
    assert.equal(of('words: messages passed straight').changed, 2);
    assert.equal(of('replace 0 with false` was removed').changed, 0);
    assert.equal(of('gate: messages passed straight').changed, 0);
  });
});
