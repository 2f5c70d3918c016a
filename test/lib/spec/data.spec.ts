import assert from 'node:assert/strict';
import fs from 'node:fs';
import { seededRandom } from '../../../lib/base/random/seeded';
import { createMonitor } from '../../../lib/spec';
import { fromRoot, parseLines } from '../../support/paths';
import { judge, parse } from './support';

const expecting = (data) => `is(v) matches {v:v}; Main = R<(${data})>; R<n> = is(n);`;

describe('data expressions', () => {
  for (const [data, value] of [
    ['2^3^2', 64],
    ['-2^2', -4],
    ['2^-1', 0.5],
    ['1 + 7 % 4 * 2', 7],
    ["!(1 > 2) && 'a' != 'b'", true],
    ['push([1, 2], 3)', [1, 2, 3]],
    ['push([1, 2, 3], 4, 2)', [3, 4]],
    ['push([1, 2], 3, 1)', [3]],
    [`first(push([${Array.from({ length: 20 }, (_, i) => i)}], 20))`, 1],
    ["[countAbove([1, 2, 3, null, '9'], 2), countBelow([1, 2, null], 2), count([1, [1], 1], 1)]", [2, 1, 2]],
    ['[length([]), sum([1, 2]), mean([1, 2]), min([3, 2]), max([3, 4]), last([5, 6])]', [0, 3, 1.5, 2, 4, 6]],
    ['[rest([1, 2]), contains([[1]], [1]), contains([1], true)]', [[2], true, false]],
    ['[floor(1.5), ceil(1.5), round(1.4), sqrt(9)]', [1, 2, 1, 3]],
  ]) {
    it(data, () => assert.equal(judge(expecting(data), [{ v: value }]), 'accepted'));
  }

  for (const [data, cause] of [
    ['1 / 0', /not a finite number/],
    ['mean([])', /list is empty/],
    ['length(1)', /1 is not a list/],
    ['push([], 1, 0)', /push keeps from 1/],
    ['1 && true', /neither true nor false/],
  ]) {
    it(`${data} has no value`, () =>
      assert.match(createMonitor(parse(expecting(data))).check({ v: 1 }).reason, cause));
  }

  it('stops a list that doubles on every event', () => {
    const index = judge('Main = R<[]>; R<w> = any R<[w, w]>;', Array(100).fill({}));
    assert.ok(index > 10 && index < 20);
  });
});

describe('event types', () => {
  for (const [declarations, matching, other] of [
    ['t matches {v:x} with w > 10 && w == x * 2;', { v: 6 }, { v: 5 }],
    ['t matches {f:f} with f == c * 9 / 5 + 32 && c > 30;', { f: 87 }, { f: 86 }],
    ['t matches {a:a, b:b} with a + b == 0.3;', { a: 0.1, b: 0.2 }, { a: 0.1, b: 0.2001 }],
    ['t matches {a:a} with 1 / a > 0 || a < -1;', { a: -2 }, { a: 0 }],
    ['t matches {on:x} with x;', { on: true }, { on: false }],
    ['t matches {v:x | [x]} with x == 1;', { v: [1] }, { v: [2] }],
    ['p(x) matches {a:x} | {b:x}; t matches p(x) with x > 5;', { a: 1, b: 6 }, { a: 1, b: 2 }],
    ['p(x) matches {v:x}; t matches p({c:c}) with c > 1;', { v: { c: 2, d: 0 } }, { v: { c: 1 } }],
    ['p(x) not matches {v:x}; t matches p({c:_});', { v: {} }, { v: { c: 1 } }],
    ['p(x, y) matches {a:x, b:y}; t matches p(z, z);', { a: 1, b: 1 }, { a: 1, b: 2 }],
    ['p(x) matches {v:y} with y > x; t matches p(-5);', { v: -4 }, { v: -5 }],
    ['p(x) not matches {v:x} with x > 1; t matches p(2) | p(0);', { v: 0 }, { v: 2 }],
    ['p matches {a:1}; t matches p | {b:1};', { b: 1 }, { c: 1 }],
    ['t matches {b:x, a:x};', { a: { k: 1 }, b: { k: 1, l: 2 } }, { a: { k: 1, l: 2 }, b: { k: 1 } }],
    ['t matches {max:5, length:_};', { max: 5, length: null }, { max: 5 }],
    ['t matches any;', {}, []],
  ]) {
    it(declarations, () => assert.equal(judge(`${declarations} Main = t*;`, [matching, other]), 1));
  }

  it('take strings and _ as arguments', () => {
    const text = "status(id, s) matches {id:id, s:s}; Main = status(_, 'ok')*;";
    assert.equal(
      judge(text, [
        { id: 1, s: 'ok' },
        { id: 2, s: 'ok' },
        { id: 1, s: 'bad' },
      ]),
      2,
    );
  });

  it('pass on a value that a guard defines', () => {
    const text =
      'power(w) matches {u:u, i:i} with w == u * i; meter(w) matches {w:w}; Main = {let w; power(w) meter(w)*};';
    assert.equal(judge(text, [{ u: 2, i: 3 }, { w: 6 }, { w: 7 }]), 2);
  });
});

describe('the DiaMH window', () => {
  const withLists = `
    reading(v) matches {event:'sensor', value:v};
    anyReading matches reading(_);
    inject matches {event:'inject'};
    alarm matches {event:'alarm'};
    Main      = Normal<[]>!;
    Normal<w> = {let v; reading(v) Watch<push(w, v)>};
    Watch<w>  = if (countAbove(w, 160) >= 4) Dose else Normal<w>;
    Dose      = inject anyReading{5} Batch<[]>;
    Batch<w>  = {let v; reading(v) Judge<push(w, v)>};
    Judge<w>  = if (length(w) < 20) Batch<w>
                else if (countAbove(w, 160) >= 16) alarm Dose
                else if (countAbove(w, 160) >= 4) Dose
                else Normal<w>;`;
  const cases = parseLines(fs.readFileSync(fromRoot('test/cases/rml.jsonl'), 'utf8')).filter(
    ({ feature }) => feature === 'diamh',
  );

  it("gives the reference's verdicts on the window packed into an integer", () => {
    assert.deepEqual(parse(withLists).warnings, []);
    assert.ok(cases.length > 0);
    for (const { events, expected } of cases)
      assert.equal(judge(withLists, events), expected.index ?? expected.verdict);
  });

  it('allows the same events as that one along a random walk', () => {
    const random = seededRandom(1);
    const monitors = [withLists, cases[0].spec].map((text) => createMonitor(parse(text)));
    const taken = new Set();
    for (let i = 0; i < 5000; i++) {
      const event = ['sensor', 'sensor', 'inject', 'alarm'][Math.floor(random() * 4)];
      const value = random() < (i % 1000) / 1000 ? 161 : 160;
      const [ours, theirs] = monitors.map((monitor) => monitor.check({ event, value }) === undefined);
      assert.equal(ours, theirs);
      if (ours) taken.add(event);
    }
    assert.equal(taken.size, 3);
  });
});
