import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { createMonitor } from '../../../lib/spec';
import { fromRoot } from '../../support/paths';
import { expressions, model, print } from './model';
import { declare, judge, letters, parse } from './support';

const ABC = declare('abc');
const WITH_VALUES = "a(v) matches {event:'a', v:v}; b(v) matches {event:'b', v:v};\n";
const a = (v) => ({ event: 'a', v });
const b = (v) => ({ event: 'b', v });

describe('a monitor', () => {
  it('agrees with the rules as defined, on random specifications and traces', () => {
    const events = fc.array(fc.record({ event: fc.constantFrom('a', 'b'), v: fc.nat(1) }), { minLength: 8 });
    let taken = 0;
    const property = fc.property(
      expressions([0, 1]),
      expressions([0, 1, 'n'], 2),
      events,
      (main, body, trace) => {
        const monitor = createMonitor(parse(`${WITH_VALUES} Main = ${print(main)}; R<n> = ${print(body)};`));
        const expected = model(main, body);
        for (const event of trace) {
          assert.equal(monitor.verdict(), expected.verdict());
          const takes = expected.takes(event);
          assert.equal(monitor.check(event) === undefined, takes);
          taken += Number(takes);
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 1500 });
    assert.ok(taken > 3000, 'too few events were legal for the test to mean much');
  });

  it('goes on after a refused event as though it had not come, and counts it', () => {
    const monitor = createMonitor(parse(`${WITH_VALUES} Main = {let x; a(x) b(x)};`));
    monitor.check(a(1));
    const reason = 'expected b(1), but got {"event":"b","v":2}';
    const { index, event, ...violation } = monitor.check(b(2));
    assert.deepEqual([index, event, violation.reason], [1, b(2), reason]);
    assert.equal(monitor.verdict(), 'pending');
    assert.equal(monitor.check(b(1)), undefined);
    assert.equal(monitor.verdict(), 'accepted');
    assert.equal(monitor.check(b(1)).index, 3);
    monitor.reset();
    assert.deepEqual([monitor.verdict(), monitor.check(b(1)).index], ['pending', 0]);
  });

  it('names a few of the expected events, in one short line', () => {
    const monitor = createMonitor(parse(`${declare('abcdefg')} Main = a | b | c | d | e | f | g;`));
    const { reason } = monitor.check({ text: 'line\n'.repeat(1000) });
    assert.match(reason, /^expected a, b, c, d, e or others, but got .{120}$/);
  });

  it('keeps a bound object when the caller changes it', () => {
    const monitor = createMonitor(parse(`${WITH_VALUES} Main = {let x; a(x) b(x)};`));
    const event = a({ id: 1 });
    monitor.check(event);
    event.v.id = 2;
    assert.equal(monitor.check(b({ id: 1, extra: true })), undefined);
  });

  it('sees no inherited property, and lets a variable have such a name', () => {
    assert.equal(judge('t matches {constructor:_}; Main = t;', [{}]), 0);
    const text = `${WITH_VALUES} Main = {let toString; a(toString) b(toString)};`;
    assert.equal(judge(text, [a(1), b(1)]), 'accepted');
  });

  it('binds the selector of a filter that has nothing to check', () => {
    const text = `${WITH_VALUES} Main = {let x; (a(x) >> all) /\\ any b(x)};`;
    assert.deepEqual([judge(text, [a(1), b(1)]), judge(text, [a(1), b(2)])], ['accepted', 1]);
  });

  it('refuses an event on which a recursion or a match would not end', () => {
    const spinning = createMonitor(
      parse(`${ABC} Main = Loop<1>; Loop<n> = (if (n > 0) empty else a) Loop<n>;`),
    );
    assert.match(spinning.check({}).reason, /unfold more than 1000000 times/);
    const doubling = Array.from({ length: 60 }, (_, i) => `t${i + 1} matches t${i} | t${i};`).join('');
    const branching = createMonitor(parse(`t0 matches {v:1}; ${doubling} Main = t60;`));
    assert.match(branching.check({}).reason, /more than 100000 alternatives/);
  });
});

describe('long traces', () => {
  it('take 10,000 live instances', () => {
    const ids = Array.from({ length: 10_000 }, (_, id) => id);
    const overlapping = `${WITH_VALUES} Main = {let x; a(x) (Main | b(x))}?;`;
    assert.equal(judge(overlapping, [...ids.map(a), b(0), b(0)]), 10_001);
    const stacked = `${WITH_VALUES} Main = {let x; a(x) Main b(x)}*;`;
    assert.equal(judge(stacked, [...ids.map(a), ...ids.toReversed().map(b)]), 'accepted');
  });

  it('need no stack for instances that nest, nor to bind a variable in all of them', () => {
    const text = `${WITH_VALUES} c(k) matches {k:k}; anyB matches b(_) | c(_);
      Main = {let k; Queue};
      Queue = {let x; a(x) ((anyB | Queue) /\\ (anyB >> (b(x) \\/ c(k)) all))}?;`;
    const script = `const { judge } = require(${JSON.stringify(fromRoot('dist/test/lib/spec/support'))});
      const puts = Array.from({ length: 1000 }, (_, v) => ({ event: 'a', v }));
      console.log(judge(${JSON.stringify(text)}, [...puts, { k: 1 }, { k: 1 }, { k: 2 }]));`;
    assert.equal(
      parseInt(execFileSync(process.execPath, ['--stack-size=120', '-e', script]).toString()),
      1002,
    );
  });

  for (const loop of [
    '(a(_) b(_))*',
    'a(_) b(_) Main',
    '(a(_) b(_) Main)!',
    '(a(_) b(_) Main)*',
    'any >> a(_) b(_) Main',
    'any* /\\ a(_) b(_) Main',
    '{let x, unused; a(x) b(x) Main}',
    '{let x; a(x) (b(x) | Main)}?',
    '{let x; a(x) ((Main | b(x)) /\\ (b(x) >> b(x) all))}?',
    'Count<0>; Count<n> = any Count<(n + 1) % 2>',
  ]) {
    it(`leave the state of ${loop} the same size`, () => {
      const monitor = createMonitor(parse(`${WITH_VALUES} Main = ${loop};`));
      const sizeAfter = (rounds) => {
        for (let i = 0; i < rounds; i++) assert.equal(monitor.check(a(1)) ?? monitor.check(b(1)), undefined);
        return JSON.stringify(monitor.snapshot().parts).length;
      };
      assert.equal(sizeAfter(5), sizeAfter(200));
    });
  }
});

describe('defects of the RML reference', () => {
  const outcome = (text, events) => {
    const warnings = parse(text).warnings.filter((warning) => !warning.includes('never leads to it'));
    return [judge(text, events, { onWarning: (warning) => warnings.push(warning) }), warnings.join('\n')];
  };
  const ID = 'id(x) matches {a:x} | {b:x}; onB(x) matches {b:x};\n';
  for (const [text, events, verdict, warning] of [
    [`${WITH_VALUES}Main = R<10 - 2 + 3>; R<n> = a(n);`, [a(11)], 'accepted', /:2:17: .*a - \(b \+ c\)/],
    [`${WITH_VALUES}Main = R<24 / 2 * 3>; R<n> = a(n);`, [a(36)], 'accepted', /a \/ \(b \* c\)/],
    [`${WITH_VALUES}Main = R<(10 - 2) + 3 * 4 / 2>; R<n> = a(n);`, [a(14)], 'accepted', /^$/],
    [`${ABC}Main = (a all) | b;`, letters('ac'), 'pending', /:2:9: .*drops it/],
    [`${ABC}Main = (a all) b;`, letters('ab'), 'pending', /stays pending/],
    [`${ABC}Main = (a all) b?;`, letters('ac'), 'accepted', /^$/],
    ['hot matches {v:x} with x > 1; Main = hot;', [{ v: 'n/a' }], 0, /:1:26: .*"n\/a" is not a number/],
    ['hot matches {v:x} with x > 1; Main = hot \\/ any;', [{ v: null }], 'accepted', /null is not a number/],
    [
      'same matches {a:x, b:y} with x == y; Main = same*;',
      [
        { a: 'on', b: 'on' },
        { a: 1, b: 'one' },
      ],
      1,
      /^$/,
    ],
    [`${WITH_VALUES}Main = {let x; a(x) if (x > 1) empty else empty};`, [a('hi')], 0, /"hi" is not a number/],
    [`${WITH_VALUES}Main = R<min(2^3, 9)>; R<n> = a(n);`, [a(8)], 'accepted', /^$/],
    [
      `${WITH_VALUES}Main = {let x; a(x) R<x>}; R<n> = b(n);`,
      [a({ k: [1] }), b({ k: [1] })],
      'accepted',
      /^$/,
    ],
    [`${WITH_VALUES}Main = {let n; a(n) a(n+1)};`, [a(1), a(2)], 'accepted', /argument is computed/],
    [`${WITH_VALUES}Main = {let a, b; a(a) b(b) a(a*b)};`, [a(2), b(3), a(6)], 'accepted', /computed/],
    [`${ABC}Main = a (b | c);`, letters('acb'), 'accepted', /^$/],
    [`${ABC}Main = a (b* c);`, letters('abbc'), 'accepted', /read as a group/],
    [`${ABC}Main = a (b+ c);`, letters('ac'), 1, /read as a group/],
    [`${ID}Main = {let x; id(x) /\\ onB(x)};`, [{ a: 1, b: 2 }], 0, /:2:16: .*first alternative of id/],
    ['t matches {v:[...]}; Main = t;', [{ v: [] }], 'accepted', /empty list/],
    ['t matches {v:-1}; Main = t*;', [{ v: -1 }, { v: 1 }], 1, /minus sign/],
  ]) {
    it(text.split('\n').at(-1), () => {
      const [actual, warnings] = outcome(text, events);
      assert.equal(actual, verdict);
      assert.match(warnings, warning);
    });
  }

  it('blames the event that brings a value which cannot be judged, and goes on', () => {
    const text = `${WITH_VALUES}Main = any >> Watch!; Watch = {let x; a(x) Judge<x>}; Judge<x> = if (x > 1) b(_) else Watch;`;
    const monitor = createMonitor(parse(text));
    assert.match(monitor.check(a('n/a')).reason, /"n\/a" is not a number \(line 2 /);
    assert.equal(monitor.check(a(2)) ?? monitor.check(b(0)), undefined);
  });
});
