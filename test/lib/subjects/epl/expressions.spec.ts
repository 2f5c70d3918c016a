import assert from 'node:assert/strict';
import fc from 'fast-check';
import { CompileError, EvaluationError } from '../../../../lib/subjects/epl/errors';
import { keyOf, sameValue } from '../../../../lib/subjects/epl/expressions';
import { expressionOn } from './expression-support';

const SEEDED = { seed: 5, numRuns: 200 };
const TYPED = 'create schema E(a long, b long, x double, s string, p string)';

describe('EPL expressions', () => {
  it("formats a time as SimpleDateFormat does, in the process's zone", () => {
    const format = (pattern) =>
      expressionOn(`a.format("${pattern}")`, TYPED).on({ a: Date.UTC(2024, 6, 4, 22, 5, 9, 7) });
    const { TZ } = process.env;
    process.env.TZ = 'Europe/Rome';
    try {
      assert.equal(format("yyyy-MM-dd'T'HH:mm:ss.SSS"), '2024-07-05T00:05:09.007');
      assert.equal(format("EEE d MMMM yy, h 'o''clock' a 'Z'"), "Fri 5 July 24, 12 o'clock AM Z");
    } finally {
      if (TZ === undefined) delete process.env.TZ;
      else process.env.TZ = TZ;
    }
    for (const pattern of ['HH:mm Z', 'YYYY', 'ww']) assert.throws(() => format(pattern), /is not supported/);
  });

  it('computes longs as 64-bit integers, with bigints only past 2^53', () => {
    const long = fc.oneof(
      fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
      fc.bigInt(-(2n ** 54n), 2n ** 54n),
      fc.bigInt(-9n, 9n),
    );
    const operations = {
      '+': (a, b) => a + b,
      '-': (a, b) => a - b,
      '*': (a, b) => a * b,
      '^': (a, b) => a ^ b,
    };
    for (const [operator, operate] of Object.entries(operations)) {
      const { on } = expressionOn(`a ${operator} b`, TYPED);
      const property = fc.property(long, long, (a, b) => {
        const exact = BigInt.asIntN(64, operate(a, b));
        assert.equal(on({ a, b }), Number.isSafeInteger(Number(exact)) ? Number(exact) : exact);
      });
      fc.assert(property, SEEDED);
    }
  });

  it('writes doubles as Java does', () => {
    const { on } = expressionOn('cast(x, string)', TYPED);
    const texts = [5, 0.001, 0.0001, 9999999, 1e7, -1.25e21].map((x) => on({ x }));
    assert.deepEqual(texts, ['5.0', '0.001', '1.0E-4', '9999999.0', '1.0E7', '-1.25E21']);
  });

  it('matches like as the same regular expression would', () => {
    const { on } = expressionOn('s like p', TYPED);
    const over = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
    const property = fc.property(over('ab'), over('ab%_'), (s, p) => {
      assert.equal(on({ s, p }), new RegExp(`^${p.replaceAll('%', '.*').replaceAll('_', '.')}$`).test(s));
    });
    fc.assert(property, SEEDED);
  });

  it('finishes on patterns that make a backtracking matcher hang', () => {
    const s = 'a'.repeat(5000);
    assert.equal(expressionOn("s regexp '(a+)+b'", TYPED).on({ s }), false);
    assert.equal(expressionOn(`s like '${'%a'.repeat(30)}b'`, TYPED).on({ s }), false);
  });

  for (const [text, message] of [
    ["s regexp '(a)\\\\1'", /back references/],
    ["s regexp '(?!a).*'", /lookahead/],
    ["s regexp '[a-z&&[^b]]'", /class inside a class/],
    ['S', /did you mean 's'/],
    ['s + 1', /expected a number, but this is of type string/],
    ['abs(x)', /write Math\.abs/],
    ['s.intern()', /'intern' on a value of type string is not supported/],
    ['System.exit(1)', /System\.exit is not supported/],
    ['constructor', /unknown property/],
    ['s.constructor()', /not supported/],
  ] as const) {
    it(`refuses ${text}`, () => {
      assert.throws(
        () => expressionOn(text, TYPED),
        (error) => error instanceof CompileError && message.test(error.message),
      );
    });
  }

  it('fails one event for a pattern, a text or a lambda that is too much', () => {
    assert.throws(() => expressionOn('s regexp p', TYPED).on({ s: '', p: '(' }), EvaluationError);
    assert.throws(() => expressionOn('s.repeat(2000000000)', TYPED).on({ s: 'ab' }), EvaluationError);
    const { on } = expressionOn('v.countOf(a => v.take(1).isEmpty())');
    assert.throws(() => on({ v: Array(4000).fill(1) }), /more than 10000000 steps/);
    assert.equal(on({ v: [1] }), 0);
  });

  it('gives lists one key only if they are equal', () => {
    const list = fc.array(fc.constantFrom(null, 'null', 1, '1', '', ',', '1"1', '\0[1,]', [1], { a: 1 }), {
      minLength: 1,
      maxLength: 2,
    });
    const property = fc.property(list, list, (a, b) => {
      fc.pre(a.length === b.length);
      const equal = JSON.stringify(a) === JSON.stringify(b);
      assert.deepEqual(
        [keyOf(a as never) === keyOf(b as never), sameValue(a as never, b as never)],
        [equal, equal],
      );
    });
    fc.assert(property, SEEDED);
  });

  describe('with no schema', () => {
    for (const [text, data, expected] of [
      ['t + 1', { t: ' 21.5' }, 22.5],
      ['t > 9', { t: '10' }, true],
      ['t > u', { t: '10', u: '9' }, true],
      ["t > '9'", { t: '10' }, false],
      ['t = 21.5', { t: '21.50' }, true],
      ['t = u', { t: '007', u: '7' }, false],
      ['t in (1, 2)', { t: '2' }, true],
      ["t in ('007')", { t: '7' }, false],
      ["'SYN' in (t)", { t: ['ACK', 'SYN'] }, true],
      ['t between 5 and 20', { t: '10' }, true],
      ['t and u = true', { t: 'TRUE', u: 'true' }, true],
      ["t || ':' || u", { t: 7, u: 1.5 }, '7:1.5'],
      ['t * 2', { t: 2 ** 31 }, 2 ** 32],
      ['t - u', { t: '1300000000000000001', u: 1300000000000000000n }, 1],
      ['Math.round(t)', { t: '2.5' }, 3],
      ['t.u[1].v', { t: { u: [0, { v: 3 }] } }, 3],
      ['t.countOf(e => e.kg > 1)', { t: [{ kg: '2' }, {}] }, 1],
      ['constructor', {}, null],
      ['t.length', { t: 'abc' }, null],
      ['__proto__', JSON.parse('{"__proto__": 4}'), 4],
    ] as const) {
      it(`gives ${expected} for ${text}`, () => assert.equal(expressionOn(text).on(data), expected));
    }

    it('takes what does not fit for null, and warns once', () => {
      const { over, warnings } = expressionOn('avg(t)');
      assert.deepEqual(over([{ t: '20' }, { t: 'n/a' }, { t: '' }, { t: 22 }], 3), [20, 20, 20, 22]);
      assert.deepEqual(warnings, ['"n/a" is not a number, so it counts as null']);
    });

    it('prefers numbers for the extremes', () => {
      const events = [{ t: '9' }, { t: 'unavailable' }, {}, { t: '10' }];
      assert.deepEqual(expressionOn('max(t)').over(events), [9, 9, 9, 10]);
      assert.deepEqual(expressionOn('minby(t)').over(events).at(-1), { t: '9' });
    });

    it('warns once of a property that never appears, and not of one that is sometimes missing', () => {
      const warningsOf = (text, events) => {
        const { on, warnings } = expressionOn(text);
        events.forEach(on);
        return warnings;
      };
      const events = Array(9).fill({ temp: 1 });
      assert.deepEqual(warningsOf('tmp', events), [
        "no event so far has had 'tmp', so it counts as null; there is temp",
      ]);
      assert.match(warningsOf('Temp', events.slice(0, 1)).join(), /did you mean 'temp'/);
      assert.deepEqual(warningsOf('battery', [{}, { battery: null }, ...events]), []);
      assert.deepEqual(warningsOf('battery?', events), []);
    });
  });
});
