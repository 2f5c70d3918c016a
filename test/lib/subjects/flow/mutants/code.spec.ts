import assert from 'node:assert/strict';
import { assertSameMembers, changesOf, mutantsOf, node, TAB } from './helpers';

const codeMutants = (func, operator?) => mutantsOf([TAB, node('f', 'function', { func })], operator);

const CASES: [operator: string, code: string, mutated: string[]][] = [
  ['EqualityOperator', 'a > b', ['a >= b', 'a <= b']],
  ['EqualityOperator', '(a) /* < */ <= b', ['(a) /* < */ < b', '(a) /* < */ > b']],
  ['EqualityOperator', 'a === b != c', ['a !== b != c', 'a === b == c']],
  ['ArithmeticOperator', 'a+-b', ['a- -b']],
  ['ArithmeticOperator', 'a * b % c', ['a / b % c', 'a * b * c']],
  ['ArithmeticOperator', 'a + " units" + b', []],
  [
    'AssignmentOperator',
    'a += 1; b ??= 2; c += "x"',
    ['a -= 1; b ??= 2; c += "x"', 'a += 1; b &&= 2; c += "x"'],
  ],
  ['LogicalOperator', 'a && b || c', ['a || b || c', 'a && b && c']],
  ['LogicalOperator', 'x = a ?? b ?? c', ['x = (a && b) ?? c', 'x = (a ?? b) && c']],
  ['UnaryOperator', 'a+-b; ~c', ['a+ +b; ~c', 'a+-b; c']],
  ['UpdateOperator', 'i++; --j', ['i--; --j', 'i++; ++j']],
  ['BooleanLiteral', 'return!a', ['return a']],
  ['BooleanLiteral', 'a = !!b; c = true', ['a = !b; c = true', 'a = !!b; c = false']],
  ['ConditionalExpression', 'if (a) b()', ['if (true) b()', 'if (false) b()']],
  ['ConditionalExpression', 'while (a < b) c()', ['while (false) c()']],
  ['ConditionalExpression|BooleanLiteral', 'if (true) b()', ['if (false) b()']],
  ['ConditionalExpression', 'x = a < b && c', ['x = true', 'x = false', 'x = true && c']],
  ['ConditionalExpression', 'switch (a) { case 1: b(); case 2: }', ['switch (a) { case 1:  case 2: }']],
  ['BlockStatement', 'if (a) { b() } else {}', ['', 'if (a) {} else {}']],
  ['ArrowFunction', 'f(() => ({ a }), () => undefined)', ['f(() => (undefined), () => undefined)']],
  ['ArrayDeclaration', 'f([], [a])', ['f(["something else"], [a])', 'f([], [])']],
  ['ArrayDeclaration', 'return [null, null]', []],
  ['ObjectLiteral', 'f({}, { a })', ['f({}, {})']],
  ['StringLiteral', 'f({ "k": "v" }, "")', ['f({ "k": "" }, "")', 'f({ "k": "v" }, "something else")']],
  ['StringLiteral', 'f(`a${b}`, tag`c`)', ['f("", tag`c`)']],
  ['NumberLiteral', 'a > 160', ['a > 161', 'a > 159']],
  ['NumberLiteral', 'a * 0.25', ['a * 0.26', 'a * 0.24']],
  ['NumberLiteral', 'a[0]-0', ['a[1]-0', 'a[0]-1', 'a[0]- -1']],
  ['OptionalChaining', 'a?.b?.[c]?.()', ['a.b?.[c]?.()', 'a?.b[c]?.()', 'a?.b?.[c]()']],
  [
    'MethodExpression',
    '(a + b).trim().startsWith(c)',
    ['(a + b).startsWith(c)', '(a + b).trim().endsWith(c)'],
  ],
  ['Regex', 'x = /^\\d+[ab]/', ['x = /\\d+[ab]/', 'x = /^\\D+[ab]/', 'x = /^\\d[ab]/', 'x = /^\\d+[^ab]/']],
  ['CallExpression', 'flow.set(k, v); return msg', ['; return msg']],
  [
    'EqualityOperator',
    'var package; with (a) return await b == 010',
    ['var package; with (a) return await b != 010'],
  ],
];

describe('mutants of function code', () => {
  for (const [operator, func, mutated] of CASES) {
    it(`${operator}: ${func}`, () => {
      assertSameMembers(
        changesOf('function', { func }, operator),
        mutated.map((other) => ({ func: other })),
      );
    });
  }

  it('quotes a comparison with its bound', () => {
    const descriptions = codeMutants('x = msg.payload > 160').map(({ description }) => description);
    assert.ok(descriptions.includes('`> 160` became `>= 160`'));
    assert.ok(descriptions.includes('`> 160` became `> 161`'));
  });

  it('skips code that Node-RED could not compile', () => {
    for (const func of ['if (a > 1 {', 'const msg = 1', 'let node = 1', '}); (function () { a > 1']) {
      assert.deepEqual(codeMutants(func), [], func);
    }
  });

  it('marks a mutant that does not parse, and one that is equivalent', () => {
    assert.ok(codeMutants('!function () {}()', 'BooleanLiteral')[0].invalid);
    assert.ok(codeMutants('x = /[^-\\d]/u; y = /a{2}b/', 'Regex').every(({ invalid }) => !invalid));
    assert.ok(codeMutants('x = a * 1', 'ArithmeticOperator')[0].equivalent);
    assert.equal(codeMutants('x = 1 * a', 'ArithmeticOperator')[0].equivalent, undefined);
  });

  it('leaves alone what only writes to the log or the editor', () => {
    assert.deepEqual(codeMutants('if (a > 1) { node.warn("hot " + a) } node.status({ text: "ok" })'), []);
    assert.equal(codeMutants('node.log(count++)', 'UpdateOperator').length, 1);
    assert.equal(codeMutants('throw new Error("bad")', 'StringLiteral').length, 0);
  });

  it('mutates statuses and error texts once a node listens to them', () => {
    const func = 'node.status({ text: "ok" }); node.error("bad", msg)';
    const texts = (type) => mutantsOf([node('f', 'function', { func }), node('l', type)], 'StringLiteral');
    assert.match(
      texts('status')
        .map(({ description }) => description)
        .join(),
      /^`text: "ok"` became `text: ""`$/,
    );
    assert.deepEqual(
      texts('catch').map(({ start }) => start),
      [func.indexOf('"bad"')],
    );
  });

  it('names the nearest statement or branch, and nothing for start-up code', () => {
    const func = 'if (a) { x = b ? c + d : e; }';
    assert.deepEqual(codeMutants(func, 'ArithmeticOperator')[0].reachedBy, [
      `code:f:func:${func.indexOf('c +')}`,
    ]);
    assert.deepEqual(
      codeMutants(func, 'BlockStatement').map(({ reachedBy }) => reachedBy),
      [['code:f:func:0'], [`code:f:func:${func.indexOf('x')}`]],
    );
    const [onStart] = mutantsOf([node('f', 'function', { initialize: 'a + b' })], 'ArithmeticOperator');
    assert.equal(onStart.reachedBy, undefined);
  });

  it('knows that some code matters without running', () => {
    for (const inner of ['var x = y', 'function g() {}', 'node.done()']) {
      assert.deepEqual(
        codeMutants(`f(); if (a) { ${inner} }`, 'BlockStatement')[1].reachedBy,
        ['node:f'],
        inner,
      );
    }
  });
});
