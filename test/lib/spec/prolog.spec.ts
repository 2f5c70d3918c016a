import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createMonitor } from '../../../lib/spec';
import { loadEngine } from '../../../lib/spec/engines';
import { cases, DECLARATIONS, outcomes } from './prolog-cases';
import { REFERENCE_CASES, verdictOf } from './prolog-support';
import { declare, judge, letters, parse } from './support';

const WITH_VALUES = "a(v) matches {event:'a', v:v}; b(v) matches {event:'b', v:v};\n";
const a = (v) => ({ event: 'a', v });
const b = (v) => ({ event: 'b', v });

describe('the Prolog engine', () => {
  let create;
  before(async () => (create = await loadEngine('prolog')));
  const start = (text, options = {}) => create(parse(text), options);

  /** Both engines must give the outcome. */
  function assertOutcome(text, events, expected) {
    assert.deepEqual([verdictOf(start(text), events), judge(text, events)], [expected, expected], text);
  }

  // The system tests run all the cases, and thousands of random ones.
  it("gives the RML reference's verdicts on a sample of its cases", () => {
    const sample = REFERENCE_CASES.filter(({ events }, index) => index % 7 === 0 && events.length < 20);
    assert.ok(sample.length > 60);
    for (const { name, spec, events, expected } of sample) {
      assert.equal(verdictOf(start(spec), events), expected.index ?? expected.verdict, name);
    }
  });

  it('agrees with the fast engine on random specifications and traces', () => {
    const property = fc.property(cases(8), ({ equations, events }) => {
      const specification = parse(DECLARATIONS + equations);
      assert.deepEqual(
        outcomes(createMonitor(specification), events),
        outcomes(create(specification), events),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it('computes data', () => {
    for (const [data, value] of [
      ['10 - 2 + 3', 11],
      ['-2^2 + 2^-1', -3.5],
      ['[-7 % 4, 7 % -4, 1 % 10000000]', [-3, 3, 1]],
      [
        "[!(1 > 2), 'a' != 'b', 1 == 'one', [1] == [1], 'B' < 'a', 'b' <= 'a']",
        [true, true, false, true, true, false],
      ],
      ['[floor(-1.5), ceil(1.5), round(-1.5), sqrt(9), min(1, 2), floor(10^20)]', [-2, 2, -1, 3, 1, 1e20]],
      ['[push([1, 2], 3), push([1, 2, 3], 4, 2), push([1], 2, 1)]', [[1, 2, 3], [3, 4], [2]]],
      ["[length([]), countAbove([1, 3, null, '9'], 2), countBelow([1, 2], 2)]", [0, 2, 1]],
    ]) {
      assertOutcome(`${WITH_VALUES} Main = R<(${data})>; R<n> = a(n);`, [a(value)], 'accepted');
    }
  });

  it('refuses the event that brings data with no value', () => {
    for (const data of [
      '1 / (x - 1)',
      '1 % (x - 1)',
      'sqrt(-x)',
      '(-x)^0.5',
      '(10 * x)^400',
      'length(x)',
      '!x',
    ]) {
      assertOutcome(`${WITH_VALUES} Main = {let x; a(x) R<${data}>}; R<n> = all;`, [a(1)], 0);
    }
  });

  it('refuses it also when a closure or a filter stands before that data', () => {
    for (const rest of ['Judge<x>!', '(b(_) >> Judge<x>)']) {
      const text = `${WITH_VALUES} Main = {let x; a(x) ${rest}}; Judge<x> = if (x > 1) b(_) else a(_);`;
      assertOutcome(text, [a('n/a')], 0);
    }
  });

  it('solves guards and passes patterns to parents', () => {
    for (const [declarations, matching, other] of [
      ['t matches {f:f} with c > 30 && f == c * 9 / 5 + 32;', { f: 87 }, { f: 86 }],
      ['t matches {a:a, b:b} with a + b == 0.3;', { a: 0.1, b: 0.2 }, { a: 0.1, b: 0.2001 }],
      ['t matches {a:a} with 1 / a > 0 || a < -1;', { a: -2 }, { a: 0 }],
      ['t matches {a:a} with a == u * u && a == 0 * u + 1;', { a: 1 }, { a: 2 }],
      ['t matches {on:x} with x;', { on: true }, { on: 'true' }],
      ['p(x) matches {a:x} | {b:x}; t matches p(x) with x > 5;', { a: 1, b: 6 }, { a: 1, b: 2 }],
      ['p(x) matches {v:x}; t matches p({c:c}) with c > 1;', { v: { c: 2, d: 0 } }, { v: { c: 1 } }],
      [
        'p(x, y, z) matches {a:x, b:y, c:z}; t matches p(v, v, v);',
        { a: 1, b: 1, c: 1 },
        { a: 1, b: 2, c: 1 },
      ],
    ]) {
      assertOutcome(`${declarations} Main = t*;`, [matching, other], 1);
    }
  });

  it('takes text that looks like Prolog as text', () => {
    const text = "halt(x) matches {'[]':x, ':-':'\\'), halt. %'}; Main = {let is; halt(is) halt(is)};";
    const event = (value) => ({ '[]': value, ':-': "'), halt. %" });
    for (const [value, other] of [
      ['X', 'Y'],
      ['_', 'a'],
      ['[]', []],
      ['true', true],
      ['!', 'constructor'],
    ]) {
      assertOutcome(text, [event(value), event(value)], 'accepted');
      assertOutcome(text, [event(value), event(other)], 1);
    }
  });

  it('explains a refusal, goes on after it, and starts again on a reset', () => {
    const monitor = start(`${WITH_VALUES} Main = {let x; a(x) (b(x) | Main)}?;`, { start: 5 });
    monitor.check(a({ k: '[]' }));
    monitor.advance(9);
    assert.deepEqual(monitor.check(b(2)), {
      kind: 'event',
      index: 1,
      time: 9,
      event: b(2),
      reason: 'expected b({"k":"[]"}) or a(_), but got {"event":"b","v":2}',
      expected: ['b({"k":"[]"})', 'a(_)'],
      variables: {},
      history: [{ index: 0, time: 5, event: a({ k: '[]' }) }],
    });
    assert.deepEqual(monitor.awaited(), ['b({"k":"[]"})']);
    assert.deepEqual([monitor.check(b({ k: '[]' })), monitor.verdict()], [undefined, 'accepted']);
    monitor.check(a(1));
    monitor.reset();
    assert.deepEqual([monitor.events, monitor.verdict()], [0, 'accepted']);
  });

  it('names each extension that it does not cover, and its place', () => {
    for (const [text, message] of [
      ['Main = any\n  (any within 5s);', /^spec.rml:2:\d+: .*does not cover the deadline "within"/],
      ['Main = any quiet 5s;', /^spec.rml:1:12: .*quiet period/],
      ["t matches {topic:topic('a/#')}; Main = t;", /^spec.rml:1:18: .*pattern topic/],
      ['t(x) matches {} with x == now(); Main = t(_);', /^spec.rml:1:27: .*function now/],
      ['Main = R<mean([1])>; R<n> = any;', /^spec.rml:1:10: .*function mean/],
      ['Main = R<min([1])>; R<n> = any;', /function min of a list/],
    ]) {
      assert.throws(() => start(text), { name: 'InputError', message });
    }
    const snapshots = { name: 'InputError', message: /does not cover snapshots/ };
    assert.throws(() => start('Main = all;').snapshot(), snapshots);
    assert.throws(() => start('Main = all;', { snapshot: {} }), snapshots);
  });

  it('refuses an event that takes too much work, and goes on', () => {
    const doubling = Array.from({ length: 60 }, (_, i) => `t${i + 1} matches t${i} | t${i};`).join('');
    const monitor = start(`t0 matches {v:1}; ${doubling} Main = t0 \\/ t60;`);
    assert.match(monitor.check({}).reason, /has reached its limit of work/);
    assert.deepEqual([monitor.check({ v: 1 }), monitor.verdict()], [undefined, 'accepted']);
  });

  it('refuses an event that would make the state too large', () => {
    const monitor = start(`${declare('ab')} Main = (a (b | Main))?;`, { maxSize: 3 });
    assert.equal(verdictOf(monitor, letters('aababa')), 'pending');
    assert.match(monitor.check({ event: 'a' }).reason, /limit of 3 parts/);
  });
});
