// Cases that mutation testing of lib/spec showed no other test to have.
import assert from 'node:assert/strict';
import { createMonitor, timeOf } from '../../../lib/spec';
import { loadEngine } from '../../../lib/spec/engines';
import { parseField } from '../../../lib/spec/templates/fields';
import { expandRules } from '../../../lib/spec/templates';
import { checkedScenarioOf, scenarioOf } from '../../../lib/spec/violation-scenario';
import { explanationLines } from '../../../lib/spec/violation-text';
import { parseLines } from '../../support/paths';
import { verdictOf } from './prolog-support';
import { declare, judge, letters, parse } from './support';

const VALUES =
  "a(x) matches {event:'a', value:x}; b(x) matches {event:'b', value:x}; c matches {event:'c'};\n";
const a = (value) => ({ event: 'a', value });
const b = (value) => ({ event: 'b', value });

describe("an event's time", () => {
  it('may be a number in text, in either unit', () => {
    assert.equal(timeOf({ time: '1500' }, {}), 1500);
    assert.equal(timeOf({ time: '12.25' }, { timeUnit: 's' }), 12_250);
    for (const time of ['about 12', '12 or so', '']) assert.equal(timeOf({ time }, {}), undefined, time);
  });

  it('is UTC if it names no zone, and may be a tagged date', () => {
    assert.equal(timeOf({ time: '1970-01-01T01:00:00' }, {}), 3_600_000);
    assert.equal(timeOf({ time: { $date: '1970-01-01T00:00:02Z' } }, {}), 2000);
  });

  it('matters to a specification with a deadline, a quiet period or now(), and to no other', () => {
    const readsClock = (main) => parse(`${declare('ab')}Main = ${main};`).program.readsClock;
    assert.deepEqual(['a b', 'a b within 1s', 'a quiet 1s b'].map(readsClock), [false, true, true]);
  });
});

describe('a specification', () => {
  it('repeats nothing zero times, and does not skip what it repeats twice', () => {
    assert.equal(judge(`${declare('ab')}Main = a{0} b;`, letters('b')), 'accepted');
    assert.equal(judge(`${declare('ab')}Main = a{2} b;`, letters('b')), 0);
  });

  it('takes "var" for "let", also straight after an event type', () => {
    assert.equal(judge(`${VALUES}Main = c {var x; a(x) b(x)};`, [{ event: 'c' }, a(1), b(2)]), 2);
  });

  it('hides an outer variable behind a "let" of the same name, when it asks whether the trace may end', () => {
    const main = (inner) =>
      `${VALUES}Main = {let x; a(x) {let ${inner}; if (x > 0) empty else b(${inner})}};`;
    assert.equal(judge(main('y'), [a(1)]), 'accepted');
    assert.equal(judge(main('x'), [a(1)]), 'pending');
  });

  it('matches a bound object only with an object', () => {
    const text = `${VALUES}Main = {let x; a(x) b(x)};`;
    assert.equal(judge(text, [a({}), b({ more: 1 })]), 'accepted');
    for (const other of [5, 'text', null, []]) assert.equal(judge(text, [a({}), b(other)]), 1);
  });

  it('refuses to nest a list without end', () => {
    const monitor = createMonitor(parse(`${declare('a')}Main = Grow<[]>; Grow<list> = a Grow<[list]>;`));
    assert.ok(letters('a'.repeat(300)).some((event) => /too large/.test(monitor.check(event)?.reason)));
  });

  it('warns of a guard that meets the wrong type, but not of a division by zero', () => {
    const warningsOn = (value) => {
      const warnings = [];
      const text = 'high matches {value:x} with 10 / x > 1; Main = high*;';
      assert.equal(judge(text, [{ value }], { onWarning: (warning) => warnings.push(warning) }), 0);
      return warnings.length;
    };
    assert.deepEqual([warningsOn('text'), warningsOn(0)], [1, 0]);
  });

  it('says what a variable with no "let" does, where it stands', () => {
    assert.match(
      parse(`${VALUES}Main = a(x);`).warnings.join(),
      /introduces x, so it matches any value each time/,
    );
    const text = `${VALUES}Main = c (if (x > 0) c else c c);`;
    assert.match(parse(text).warnings.join(), /introduces x, so it has no value/);
    const monitor = createMonitor(parse(text));
    assert.match(
      letters('cc')
        .map((event) => monitor.check(event)?.reason)
        .join(),
      /x has no value yet/,
    );
  });

  it('gives instances the events that pass a filter or an intersection of them', () => {
    const rest = '(b(x) >> b(x) all)';
    for (const guard of [rest, `(${rest} /\\ (c >> all))`, `(b(x) >> all)`]) {
      const text = `${VALUES}Main = {let x; a(x) ((b(x) | Main) /\\ ${guard})}?;`;
      const verdicts = [[b(2), b(1)], [b(1)], [b(3)]].map((rest) => judge(text, [a(1), a(2), ...rest]));
      assert.deepEqual(verdicts, ['accepted', 'pending', 2], guard);
    }
  });

  it('goes on from a snapshot that is taken inside a "let", a repetition or at the end', () => {
    for (const [main, events, expected] of [
      ['{let x; c a(x) b(x)} {let x; a(x)}', [{ event: 'c' }, a(1), b(1), a(2)], 'accepted'],
      ['{let x; c a(x) b(x)}', [{ event: 'c' }, a(1), b(2)], 2],
      ['(a(1) b(1))*', [a(1), b(1), a(1), a(1)], 3],
      ['(a(1) b(1)?){2}', [a(1), a(1), b(1), a(1)], 3],
      ['a(1)', [a(1), a(1)], 1],
    ]) {
      const specification = parse(`${VALUES}Main = ${main};`);
      let monitor = createMonitor(specification);
      const refused = events.findIndex((event) => {
        monitor = createMonitor(specification, { snapshot: JSON.parse(JSON.stringify(monitor.snapshot())) });
        return monitor.check(event);
      });
      assert.equal(refused === -1 ? monitor.verdict() : refused, expected, main);
    }
  });

  it('has negated event types and intersections in Prolog too', async () => {
    const create = await loadEngine('prolog');
    const specification = parse(`${declare('ab')}other not matches a; Main = (other* a) /\\ (b all);`);
    const verdict = (text) => verdictOf(create(specification), letters(text));
    assert.deepEqual(['bca', 'bc', 'ca', 'baa'].map(verdict), ['accepted', 'pending', 0, 2]);
  });
});

describe('a faulty specification or rule', () => {
  for (const [text, message] of [
    ['a(x y) matches {v:x}; Main = a(1);', /expected "," or "\)"/],
    ['a matches {v:1,}; Main = a;', /expected a key after the comma/],
    ['a matches {v:1, :2}; Main = a;', /expected a key, but/],
    ['a(x, y) matches {v:x, w:y}; Main = {let x; a((x), )};', /:1:51: /],
    [`${declare('a')}Main = a Loop; Loop = a? Loop;`, /:2:26: Loop can come back to itself/],
  ]) {
    it(`is told ${message.source}`, () => assert.throws(() => parse(text), message));
  }

  it('is told which property of a rate is at fault', () => {
    const rule = { type: 'rate', event: 'a', max: 1, within: '1s' };
    for (const fault of [{ within: 'soon' }, { event: { where: { 'a..b': 1 } } }])
      assert.throws(() => expandRules([{ ...rule, ...fault }], (at) => ({ file: at[1] })), {
        place: { file: Object.keys(fault)[0] },
      });
  });

  it('loses "msg." only at the start of a field', () => {
    assert.deepEqual(parseField('msg.topic', []), ['topic']);
    assert.deepEqual(parseField('topic.msg.id', []), ['topic', 'msg', 'id']);
  });
});

describe('a violation', () => {
  const violationOf = (specification, events) => {
    const monitor = createMonitor(specification);
    return events.map((event, at) => (monitor.advance(1000 * at), monitor.check(event))).at(-1);
  };

  it('lists the events that led to it under one "after"', () => {
    const specification = parse(`${declare('abc')}Main = a b c;`);
    assert.deepEqual(explanationLines(violationOf(specification, letters('aba')), specification).slice(1), [
      '  after event 1, 2 s before: {"event":"a"}',
      '        event 2, 1 s before: {"event":"b"}',
    ]);
  });

  it('is saved with the time in each event, or in a tick before one that cannot hold it', () => {
    const violation = violationOf(parse(`${declare('ab')}Main = a b;`), [{ event: 'a', time: 77 }, 5]);
    assert.deepEqual(parseLines(scenarioOf(violation)), [{ time: 0, event: 'a' }, { time: 1000 }, 5]);
  });

  it('is not said to be reproduced by an excerpt that breaks the specification elsewhere', () => {
    const specification = parse(`${declare('abc')}Main = a b{20} c;`);
    const saved = checkedScenarioOf(violationOf(specification, letters(`a${'b'.repeat(21)}`)), specification);
    assert.equal(saved.reproduces, false);
    assert.match(saved.note, /its line 1 gives another one \(expected a/);
  });
});
