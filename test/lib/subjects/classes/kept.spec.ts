import assert from 'node:assert/strict';
import fc from 'fast-check';
import { LiveModel } from '../../../../lib/subjects/classes/live';
import { modelOf } from '../../../support/classes';

/** Has each kind of value, link and state. */
const RICH = modelOf(`model M
  enum Colour { red, green }
  dataType Point operations Point(x : Integer, y : Real) end
  class A
  attributes n : Integer init = 1  colour : Colour  at : Point  friend : A  seen : Set(A) init = Set{}
    log : Sequence(Tuple(who : String, n : Integer)) init = Sequence{}  any : OclAny  __proto__ : String
    most : UnlimitedNatural init = *
  operations
    meet(other : A) begin
      self.seen := self.seen->including(other); self.friend := other;
      self.log := self.log->append(Tuple{who = 'a "name"', n = other.n}); self.any := Bag{Colour::red, other.at, 0.5}
    end
    lock() begin end
    unlock() begin end
    survey() : OclAny = Sequence{self.next->asSequence(), self.job->collect(pay), self.slot, A.allInstances(), self.seen->size()}
  constraints inv small: n < 4
  statemachines psm Life states start:initial open locked
    transitions start -> open { create } open -> locked { lock() } locked -> open { unlock() } end
  end
  class B < A end
  association R between A[0..2] role before A[*] role next ordered end
  association Q between A[*] role rack qualifier (place : Integer) A[0..1] role slot end
  associationclass Job between A[*] role boss B[*] role hand attributes pay : Integer init = 7 end`);

const name = fc.constantFrom('a', 'b', 'c', 'd');
const ask = (operation, values) => fc.record({ operation, values: fc.record(values) });
const either = fc.constantFrom;
const request = fc.oneof(
  ask(either('A.create', 'B.create'), { new: name }),
  ask(either('A.destroy', 'A.lock', 'A.unlock', 'A.survey'), { self: name }),
  ask(either('A.set'), {
    self: name,
    n: fc.option(fc.nat(4)),
    colour: either('red', 'green', null),
    at: fc.record({ x: fc.nat(2), y: either(0.5, 2) }, { noNullPrototype: true }),
  }),
  name.map((self) => ({ operation: 'A.set', values: JSON.parse(`{"self": "${self}", "__proto__": "x"}`) })),
  ask(either('A.meet'), { self: name, other: name }),
  ask(either('R.insert', 'R.insert', 'R.delete'), { before: name, next: name }),
  ask(either('Q.insert', 'Q.insert', 'Q.delete'), { rack: name, slot: name, place: fc.nat(1) }),
  ask(either('Job.create'), { new: either('j', 'k'), boss: name, hand: name, pay: fc.nat(9) }),
  ask(either('Job.delete'), { boss: name, hand: name }),
);

/** `stored()` is what a store on disk would give back. */
function kept(model, setup) {
  let state;
  const save = (saved) => (state = saved);
  const live = LiveModel.start(model, { name: 'first state', text: setup }, { save });
  return { live, save, stored: () => state && JSON.parse(JSON.stringify(state)) };
}

describe('kept objects', () => {
  it('answer every request as if there had been no restart', async () => {
    const setup = '!create a : A\n!create b, c : B\n!insert (a, b) into R\n!a.meet(c)';
    const survey = ['a', 'b', 'c', 'd'].map((self) => ({ operation: 'A.survey', values: { self } }));
    const seen = (live, each) => ({ ...live.apply(each), cause: undefined });
    const batches = fc.array(fc.array(request, { maxLength: 12 }), { minLength: 2, maxLength: 4 });
    let restarts = 0;
    const property = fc.asyncProperty(batches, async (all) => {
      const steady = LiveModel.start(RICH, { name: 'first state', text: setup });
      const { save, stored, live: first } = kept(RICH, setup);
      let live = first;
      for (const batch of all) {
        for (const each of [...survey, ...batch]) assert.deepEqual(seen(live, each), seen(steady, each));
        if (!stored()) continue;
        live = await LiveModel.resume(RICH, stored(), { save });
        restarts += 1;
        assert.deepEqual([live.objectCount, live.broken], [steady.objectCount, []]);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
    assert.ok(restarts > 100);
  });

  const bins = (attributes, rest = '') =>
    modelOf(`model M enum Waste { paper, glass } class Bin attributes ${attributes} end ${rest}`);
  const NEAR = 'association Near between Bin[*] role one Bin[*] role other end';
  const get = (live) => live.apply({ operation: 'Bin.get', values: { self: 'a' } }).attributes;

  it('open in version 1 of their format', async () => {
    const live = await LiveModel.resume(bins('level : Real waste : Waste spares : Set(Bin)', NEAR), {
      version: 1,
      last: 4,
      objects: {
        1: {
          name: 'a',
          class: 'Bin',
          attributes: {
            level: 2.5,
            waste: { enum: 'Waste', literal: 'glass' },
            spares: { collection: 'Set', items: [{ object: 3, class: 'Bin', name: 'b' }] },
          },
        },
        3: { name: 'b', class: 'Bin', attributes: {} },
      },
      links: { 4: { association: 'Near', objects: [1, 3] } },
    });
    assert.deepEqual(get(live), { level: 2.5, waste: 'glass', spares: ['b'] });
    assert.match(
      live.apply({ operation: 'Near.insert', values: { one: 'a', other: 'b' } }).reason,
      /already/,
    );
  });

  describe('under an edited model', () => {
    const stored = () => {
      const it = kept(bins('level : Real waste : Waste', NEAR), '!create a : Bin\n!insert (a, a) into Near');
      it.live.apply({ operation: 'Bin.set', values: { level: 2.5, waste: 'glass' } });
      return it.stored();
    };

    it('get new attributes, and lose no value of one that has gone', async () => {
      let state;
      const edited = bins('level : Real twice : Real init = self.level * 2', NEAR);
      const live = await LiveModel.resume(edited, stored(), { save: (saved) => (state = saved) });
      live.apply({ operation: 'Bin.set', values: { level: 3 } });
      const restored = bins('level : Real twice : Real init = 0 waste : Waste', NEAR);
      assert.deepEqual(get(await LiveModel.resume(restored, state)), { level: 3, twice: 5, waste: 'glass' });
    });

    it('may break a new constraint, and can be mended', async () => {
      const live = await LiveModel.resume(
        bins('level : Real constraints inv low: level < 2', NEAR),
        stored(),
      );
      assert.deepEqual(live.broken, ['the invariant Bin::low is broken by a']);
      const set = (level) => live.apply({ operation: 'Bin.set', values: { level } }).accepted;
      assert.deepEqual([set(1), set(2)], [true, false]);
    });

    for (const [edited, cause] of [
      [() => bins('level : Integer', NEAR), /the Bin "a": level: 2\.5 is not of type Integer/],
      [() => bins('level : Real'), /links of Near/],
      [() => modelOf('model M class Box end'), /"a" is a Bin, and the model has no such class/],
      [
        () => modelOf(`model M enum Waste { paper } class Bin attributes waste : Waste end ${NEAR}`),
        /waste: .*glass/,
      ],
      [
        () => bins('level : Real', 'class Zone end association Near between Bin[*] Zone[*] end'),
        /Near has other ends/,
      ],
    ])
      it(`are refused, and left as they are: ${cause.source}`, async () => {
        const state = stored();
        await assert.rejects(LiveModel.resume(edited(), state, { save: () => assert.fail('saved') }), cause);
        assert.deepEqual(state, stored());
      });
  });

  it('are refused if they are of a newer release, or something else', async () => {
    await assert.rejects(LiveModel.resume(RICH, { version: 2 }), /newer Shakedown/);
    await assert.rejects(LiveModel.resume(RICH, 'text'), /must be of type object/);
    await assert.rejects(
      LiveModel.resume(RICH, { version: 1, last: 1, objects: { 1: {} }, links: {} }),
      /"name"/,
    );
  });

  it('undo a change whose value cannot be stored', () => {
    const model = modelOf(`model M class A attributes n : Integer init = 0 any : OclAny
      operations wrap() begin self.n := self.n + 1; self.any := Sequence{self.any} end end`);
    const { live, stored } = kept(model, '!create a : A');
    const outcomes = Array.from({ length: 101 }, () => live.apply({ operation: 'wrap' }));
    assert.match(outcomes[100].reason, /nested 100 deep/);
    assert.deepEqual([outcomes[99].accepted, stored().objects[1].attributes.n], [true, 100]);
  });

  it('let other work in while many are read', async () => {
    const model = bins('level : Integer init = 0');
    const { live, stored } = kept(model, '!for i in Sequence{1..3000} do new Bin end');
    live.apply({ operation: 'Bin.create' });
    let hasHadTurn = false;
    setImmediate(() => (hasHadTurn = true));
    assert.equal((await LiveModel.resume(model, stored())).objectCount, 3001);
    assert.ok(hasHadTurn);
  });
});
