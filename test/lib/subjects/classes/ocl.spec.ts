import assert from 'node:assert/strict';
import fc from 'fast-check';
import { checkModel } from '../../../../lib/subjects/classes/model';
import { withBudget } from '../../../../lib/subjects/classes/ocl/budget';
import { show } from '../../../../lib/subjects/classes/ocl/values';
import { Interpreter } from '../../../../lib/subjects/classes/run/interpreter';
import { parseExpression } from '../../../../lib/subjects/classes/syntax/parse';
import { FLEET, modelOf } from '../../../support/classes';

const shell = new Interpreter(modelOf('model M enum Colour { red, green }'));
function evaluate(text) {
  const { value, type } = withBudget(1e6, () => shell.query(parseExpression(text)));
  return show(value, type);
}

const CASES = {
  precedence: {
    '1 + 2 * 3 - 4': '3',
    '10 - 4 - 3': '3',
    '-2.abs': '-2',
    'true or false and false': 'true',
    'true or true xor true': 'true',
    'false implies false implies false': 'false',
    'not true = false': 'true',
    '1 < 2 = true': 'true',
    'let a = 2, b : Real = a * 3 in b + a': '8.0',
  },
  'numbers and texts': {
    '6 / 3': '2.0',
    '-7 div 2': '-3',
    '(-7).mod(2)': '-1',
    '2.5.round() + (-2.5).round() + 2.9.floor()': '3',
    '3.max(4.5).min(4)': '4.0',
    "2.0.toString() + '/' + 2.toString()": "'2.0/2'",
    "'shake'.substring(2, 4).toUpper().concat('!')": "'HAK!'",
    "'shake'.substring(2, 9)": "''",
    "'a-b'.indexOf('b') + 'abc'.size": '6',
    "'a, b,c'.split(', ?')": "Sequence{'a','b','c'}",
    "'12'.toInteger() + '0.5'.toReal()": '12.5',
    "'it\\'s' < 'iu'": 'true',
    '#red = Colour::red and #red <> #green': 'true',
  },
  'undefined values': {
    '1 / 0': 'null',
    "'x'.toInteger().isUndefined": 'true',
    'null + 1': 'null',
    'null < 1': 'null',
    'null = oclUndefined(Integer)': 'true',
    'null and false': 'false',
    'null and true': 'null',
    'null or true': 'true',
    'null implies true': 'true',
    'true xor null': 'null',
    'if null then 1 else 2 endif': 'null',
    'Set{1, null}->forAll(x | x > 0)': 'false',
    'Set{1, null}->reject(x | x > 0)': 'Set{null}',
    'oclUndefined(Set(Integer))->size()': 'null',
    'oclUndefined(Integer)->size()': '0',
    'Sequence{1}->at(2)': 'null',
  },
  collections: {
    'Set{3, 1, 1, 2..3}': 'Set{1,2,3}',
    'Set{1, 2} = Set{2, 1} and Sequence{1, 2} <> Sequence{2, 1} and Bag{1} <> Set{1}': 'true',
    'Set{Set{1, 2}, Set{2, 1}}->size': '1',
    'Set{1, 2}->collect(x | x div 5)': 'Bag{0,0}',
    'Sequence{1, 2}->collect(x | Sequence{x, x})': 'Sequence{1,1,2,2}',
    'Sequence{1, 2}->collectNested(x | Set{x})': 'Sequence{Set{1},Set{2}}',
    'Set{1, 2}->union(Bag{2})': 'Bag{1,2,2}',
    'Bag{1, 1, 2}->intersection(Bag{1, 1, 1})': 'Bag{1,1}',
    'Set{1, 2, 3} - Set{2}': 'Set{1,3}',
    'Set{1, 2}->symmetricDifference(Set{2, 3})': 'Set{1,3}',
    'Bag{1, 1, 2}->excluding(1)->including(3)': 'Bag{2,3}',
    'Sequence{2, 3}->prepend(1)->append(5)->insertAt(4, 4)->reverse()->subSequence(2, 3)': 'Sequence{4,3}',
    'OrderedSet{2, 1}->append(2)->last()': '1',
    "Set{'bb', 'c', 'aaa'}->sortedBy(size)": "OrderedSet{'c','bb','aaa'}",
    'Set{1..4}->iterate(x; product : Integer = 1 | product * x)': '24',
    'Set{1..4}->exists(a, b | a * b = 12) and Set{1..4}->one(x | x > 3) and Set{1, 2}->isUnique(x | x)':
      'true',
    'Set{1}->closure(x | Set{x * 2}->select(y | y < 9))': 'Set{1,2,4,8}',
    'Set{1, 2}->product(Set{3})->collect(first + second)->sum()': '9',
    'Set{-1, -2}.abs->max()': '2',
    "Tuple{name = 'a', age : Integer = 3}.age": '3',
    "Set{1, 'a'}->selectByKind(String)": "Set{'a'}",
  },
};

describe('OCL', () => {
  for (const [topic, cases] of Object.entries(CASES)) {
    it(`has USE's ${topic}`, () => {
      assert.deepEqual(Object.fromEntries(Object.keys(cases).map((text) => [text, evaluate(text)])), cases);
    });
  }

  it('refuses operands of the wrong type', () => {
    for (const [text, reason] of [
      ["1 + 'a'", /"\+" cannot join Integer and String/],
      ['if 1 then 2 else 3 endif', /must be of type Boolean, not Integer/],
      ['Set{1}->select(x | x)', /body of select must be of type Boolean/],
      ['Set{1}->first()', /Set\(Integer\) has no operation first\(\)/],
      ['Set{1}->sise()', /did you mean "size"/],
      ['let x : Integer = 1.5 in x', /must be of type Integer, not Real/],
      ['#blue', /no enumeration has the literal "blue"/],
    ])
      assert.throws(() => evaluate(text), reason);
  });

  it('stops at its limits, whatever an expression does', () => {
    const doubling = (first, next) => `let v = ${first} in ${`let v = ${next} in `.repeat(60)}v`;
    for (const [text, reason] of [
      ['Sequence{1..2000000000}', /more than 1000000 items/],
      ['Set{1..999}->forAll(a, b, c | a + b + c > 0)', /limit of 1000000 steps/],
      [doubling("'x'", 'v + v'), /more than 1000000 items/],
      [doubling('1', 'Tuple{a = v, b = v}'), /more than 300 parts/],
      [`Set{${doubling('Sequence{1}', 'Sequence{v, v}')}}`, /steps/],
      [`${'('.repeat(20000)}1${')'.repeat(20000)}`, /nested/],
      [`1${' + 1'.repeat(20000)}`, /nested/],
    ])
      assert.throws(() => evaluate(text), reason);
  });

  it('obeys the laws of sets', () => {
    const set = fc.array(fc.integer({ min: 0, max: 5 })).map((items) => `Set{${items}}`);
    const property = fc.property(set, set, (a, b) => {
      const laws = [
        `${a}->union(${b})->size() + ${a}->intersection(${b})->size() = ${a}->size() + ${b}->size()`,
        `(${a} - ${b})->union(${b} - ${a}) = ${a}->symmetricDifference(${b})`,
        `${a}->includesAll(${b}) = ${b}->forAll(x | ${a}->includes(x))`,
      ];
      assert.deepEqual(laws.map(evaluate), ['true', 'true', 'true']);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('gives a model or a placed fault for any damaged text', () => {
    const words = FLEET.split(/\b/);
    const place = fc.nat(words.length - 1);
    const property = fc.property(place, place, (at, from) => {
      const text = words.with(at, words[from]).join('');
      for (const { offset } of checkModel({ name: 'm', text }).faults)
        assert.ok(offset >= 0 && offset <= text.length);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
