import assert from 'node:assert/strict';
import { answers, modelOf, play } from '../../../support/classes';

describe('a class model', () => {
  it('is refused at the line and column of its fault', () => {
    for (const [text, message] of [
      [
        'class A\nattributes\n  n : Integr\nend',
        /^m\.use:4:7: there is no type "Integr"; did you mean "Integer"\?/,
      ],
      ['class A attributes n Integer end', /^m\.use:2:22: expected ":", found "Integer"/],
      ['class A end\nconstraints context A inv: self.n > 0', /^m\.use:3:33: A has no attribute or role "n"/],
      [
        'class A constraints inv: 1 + 1 end',
        /^m\.use:2:26: the invariant A::inv1 must be of type Boolean, not Integer/,
      ],
      ['class A constraints inv: 1 == 1 end', /^m\.use:2:29: expected an expression, found "="/],
      ['class A < B end class B < A end', /^m\.use:2:11: A inherits from itself/],
      ['class A end association R between A[*] A[*] end', /^m\.use:2:40: there is already a role "a"/],
      [
        'class A end association R between A[3..1] role x A[*] end',
        /^m\.use:2:37: a multiplicity goes from a lower/,
      ],
      [
        'class A attributes n : Integer operations f() pre: n@pre > 0 end',
        /only a postcondition can use @pre/,
      ],
      [
        'class A operations f() : Integer begin result := 1 end constraints inv: f() > 0 end',
        /changes the state/,
      ],
      [
        'class A attributes n : Integer operations f() begin self.n = 1 end end',
        /an assignment is written with ":="/,
      ],
      ['class A operations f(n : Integer) end constraints context A::f() pre: true', /not the signature/],
      [
        'class A attributes private n : Integer end class B < A constraints inv: n > 0 end',
        /A::n is private/,
      ],
      ['signal Alarm end', /^m\.use:2:1: signals are not supported/],
    ])
      assert.throws(() => modelOf(`model M\n${text}`), { message });
    assert.throws(
      () => modelOf('import * from "a.use"\nmodel M'),
      /m\.use:1:1: only a model in a file can import/,
    );
  });

  it('leaves out self and brackets, and calls the operation of the actual class', () => {
    const model = `model M
      abstract class Shape operations area() : Real = 0  twice() : Real = 2 * area end
      class Square < Shape attributes side : Real init: 3  label : String derived = 'side ' + side.toString
      operations area() : Real = side * side end`;
    const script =
      '!create s : Square\n?Shape.allInstances.twice()\n?s.label\n?s.oclIsTypeOf(Shape)\n?s.oclIsKindOf(Shape)';
    assert.deepEqual(answers(model, script), [[18], 'side 3.0', false, true]);
    assert.throws(() => play(model, '!create s : Shape'), /s\.soil:1:13: the class Shape is abstract/);
  });

  it('runs bodies with variables, loops and new objects, and compares with the state before', () => {
    const model = `model M class Box end
      class Shelf operations
        fill(count : Integer) : Integer
          begin
            declare box : Box;
            while self.box->size() < count do box := new Box; insert (self, box) into Has end;
            for each in self.box do if self.box->size() > count then destroy each end end;
            result := self.box->size()
          end
      end
      association Has between Shelf[0..1] Box[*] ordered end
      constraints context Shelf::fill(wanted : Integer) : Integer
        post grows: box->includesAll(box@pre) and result = wanted
        post fresh: (box - box@pre)->forAll(oclIsNew)
        post counted: Box.allInstances@pre->size() <= Box.allInstances->size()`;
    const run = play(
      model,
      '!create s : Shelf\n!s.fill(2)\n!s.fill(3)\n-- @violates grows, counted\n!s.fill(1)\n?s.box',
    );
    assert.deepEqual(run.failures, []);
    assert.deepEqual(
      run.on('result').map(({ value }) => value),
      [2, 3],
    );
    assert.deepEqual(run.on('query')[0].value, ['Box1', 'Box2', 'Box3']);
  });

  it('has association classes, qualifiers, three ends, and derived ends', () => {
    const model = `model M class P end class C end class Room end
      associationclass Job between P[*] role staff C[*] role firm attributes pay : Integer end
      association Desk between C[*] role landlord qualifier(number : Integer) P[0..1] role sitter end
      association Meets between P[*] role guest C[*] role host Room[0..1] end
      association Best between P[*] role best derived = self.job->select(pay > 5).staff->asSet() C[*] role fan end`;
    const setup = `!create p, q : P\n!create c : C\n!create r1, r2 : Room\n!create j : Job between (p, c)\n!j.pay := 9
      !insert (q, c) into Job\n!insert (c, {7}, q) into Desk\n!insert (p, c, r1) into Meets\n`;
    const queries =
      '?j.staff\n?c.job\n?c.sitter[7]\n?c.sitter[8]\n?r1.guest\n?c.best\n?p.fan\n!destroy p\n?Job.allInstances\n?p';
    assert.deepEqual(answers(model, setup + queries), [
      'p',
      ['Job1', 'j'],
      'q',
      null,
      ['p'],
      ['p'],
      ['c'],
      ['Job1'],
      null,
    ]);
    const { failures } = play(model, `${setup}!insert (c, {7}, p) into Desk\n!insert (p, c, r2) into Meets`);
    assert.deepEqual(
      failures.map((reason) => /multiplicity (\S+)/.exec(reason)[1]),
      ['Desk::sitter', 'Meets::room'],
    );
  });

  it('keeps parts to one whole and out of cycles, and subsets within their sets', () => {
    const model = `model M class N end
      composition Owns between N[*] role owner N[*] role parts end
      association Likes between N[*] role fan N[*] role favourites subsets parts end`;
    const failure = (...links) =>
      play(model, `!create a, b, c : N\n${links.map((link) => `!insert ${link}`).join('\n')}`).failures[0];
    assert.equal(failure('(a, b) into Owns', '(b, c) into Owns', '(a, b) into Likes'), undefined);
    assert.match(
      failure('(a, c) into Owns', '(b, c) into Owns'),
      /Owns is broken by c: it is a part of both a and b/,
    );
    assert.match(failure('(a, b) into Owns', '(b, a) into Owns'), /it is a part of itself/);
    assert.match(failure('(a, b) into Likes'), /b is in its favourites, and not in its parts/);
  });

  it('has data types, whose values are equal by their parts', () => {
    const model = `model M dataType Span operations Span(low : Integer, high : Integer) pre inOrder: low <= high
      width() : Integer = high - low end`;
    assert.deepEqual(answers(model, '?Span(1, 4).width()\n?Span(1, 4) = Span(1, 4)\n?Span(1, 2)'), [
      3,
      true,
      { low: 1, high: 2 },
    ]);
    assert.match(play(model, '?Span(2, 1)').failures[0], /precondition Span::Span::inOrder is broken/);
  });

  it('follows a protocol state machine', () => {
    const model = `model M class Door attributes code : Integer init = 7
      operations lock() begin end  unlock(tried : Integer) begin end
      statemachines psm Life states start:initial open locked [self.code > 0]
        transitions start -> open { create } open -> locked { lock() } locked -> open { [tried = code] unlock() } end
      end`;
    const script = `!create d : Door\n!d.lock()\n-- @violates Life\n!d.lock()\n-- @violates Life\n!d.unlock(1)
      -- @violates Life::locked\n!d.code := 0\n!d.unlock(0)\n-- @expect d.oclInState(open)`;
    assert.deepEqual(play(model, script).failures, []);
  });

  it('hides what is private from scripts, by keyword or annotation', () => {
    const model = `model M private class Secret end
      class A operations @Visibility(kind="private") inner() : Integer = 1  outer() : Integer = inner() + 1 end`;
    assert.deepEqual(answers(model, '!create a : A\n?a.outer()'), [2]);
    assert.throws(() => play(model, '!create a : A\n?a.inner()'), /the operation A::inner is private/);
    assert.throws(() => play(model, '!new Secret'), /the class Secret is private/);
  });
});
