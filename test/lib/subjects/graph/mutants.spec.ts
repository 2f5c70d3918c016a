import assert from 'node:assert/strict';
import fc from 'fast-check';
import { listModelMutants, mutantsOf } from '../../../../lib/subjects/graph/mutants';
import { applied, upperBounds } from '../../../../lib/subjects/graph/mutants/changes';
import { walk } from '../../../../lib/subjects/graph/walk';
import { spliced } from '../../../../lib/base/text/splice';
import { graphs, machines, modelOf, SHOP, TURNSTILE, wordsOver } from './support';

const listed = (written, sampling = {}) => listModelMutants(modelOf(written), 'm', sampling);
const described = (mutants, operator) =>
  mutants
    .filter((mutant) => mutant.operator === operator)
    .map(({ description, invalid }) => description.split('`')[1] + (invalid ? ' !' : ''));

describe("a model's mutants", () => {
  it("have the paper's upper bounds", () => {
    // 5 nodes and 6 arcs, of which 3 are pseudo arcs and 2 are symmetric.
    assert.deepEqual(upperBounds(modelOf(SHOP)), {
      insert: 3 ** 2 + 2 * 3 - 6,
      delete: 6,
      reverse: 6 - 3 - 2,
    });
    // 2 events, 2 states and 3 transitions, of which one is a loop.
    assert.deepEqual(upperBounds(modelOf(TURNSTILE)), { insert: 2 * 2 ** 2 - 3, delete: 3, reverse: 3 - 1 });
  });

  it('of a graph are invalid when a node is no longer useful', () => {
    const { mutants } = listed(SHOP);
    assert.deepEqual(described(mutants, 'iA'), [
      'open → open',
      'pay → pay',
      'pay → cancel',
      'cancel → open',
      'cancel → pay',
      'cancel → cancel',
    ]);
    assert.deepEqual(described(mutants, 'dA'), [
      '[ → open !',
      'open → pay !',
      'open → cancel !',
      'pay → open',
      'pay → ]',
      'cancel → ] !',
    ]);
    assert.deepEqual(described(mutants, 'rA'), ['open → cancel !']);
  });

  it('of a machine are invalid too when it is no longer deterministic', () => {
    const { mutants } = listed(TURNSTILE);
    assert.deepEqual(described(mutants, 'iT'), [
      'locked –coin→ locked !',
      'locked –push→ open !',
      'open –coin→ locked',
      'open –coin→ open',
      'open –push→ open !',
    ]);
    assert.deepEqual(described(mutants, 'dT'), [
      'locked –coin→ open !',
      'locked –push→ locked',
      'open –push→ locked !',
    ]);
    assert.deepEqual(described(mutants, 'rT'), ['locked –coin→ open !', 'open –push→ locked !']);
  });

  it('show as edits of a listing, and keep their ids when arcs change places', () => {
    const { mutants, sources } = listed(SHOP);
    const textOf = (description) =>
      spliced(
        sources.m.text,
        mutants.find((mutant) => mutant.description === description),
      );
    assert.match(textOf('`cancel → pay` was added'), /cancel:\n {2}cancel → pay\n {2}cancel → \]\n/);
    assert.match(textOf('`open → cancel` was reversed'), /open:\n {2}open → pay\n {2}cancel → open\n/);
    assert.deepEqual(
      listed({ arcs: SHOP.arcs.toReversed() })
        .mutants.map(({ id }) => id)
        .sort(),
      mutants.map(({ id }) => id).sort(),
    );
  });

  it('are twins exactly when no sequence tells them apart, and none is like the original', () => {
    let repeats = 0;
    const property = fc.property(fc.oneof(machines, machines, graphs), (written) => {
      const model = modelOf(written);
      fc.pre(model.states.length <= 3);
      // Machines of m and n states that differ do so within m + n - 1 events.
      const words = wordsOver(model.events, 2 * model.states.length - 1);
      const behaviourOf = (each) =>
        words
          .map((word) => {
            const { to = 0, legal } = walk(each, word).at(-1) ?? {};
            return `${legal} ${legal && each.states[to].output} ${each.states[to].final}`;
          })
          .join();
      const firsts = new Map();
      for (const { change, sameAs } of mutantsOf(model, {}).filter(({ invalid }) => !invalid)) {
        const behaviour = behaviourOf(applied(model, change));
        assert.notEqual(behaviour, behaviourOf(model));
        assert.equal(sameAs, firsts.get(behaviour));
        if (sameAs) repeats += 1;
        else firsts.set(behaviour, change);
      }
    });
    const alike = { on: { x: 'q' }, meta: { output: 'hi' } };
    fc.assert(property, {
      seed: 4,
      numRuns: 80,
      examples: [[{ initial: 'p', states: { p: { on: { x: 'q', y: 'r' } }, q: alike, r: alike } }]],
    });
    assert.ok(repeats > 0);
  });

  it('are sampled by the seed: valid, each once, and from every operator alike', () => {
    const size = 30;
    const arcs = Array.from({ length: size }, (_, at) => [1, 2, 5].map((step) => [at, (at + step) % size]));
    const written = { arcs: [['[', 0], [0, ']'], ...arcs.flat()] };
    const ids = (seed) => listed(written, { sample: 30, seed }).mutants.map(({ id }) => id);
    const { mutants } = listed(written, { sample: 30, seed: 1 });
    assert.deepEqual(
      ['iA', 'dA', 'rA'].map((operator) => described(mutants, operator).length),
      [10, 10, 10],
    );
    assert.ok(mutants.every(({ invalid }) => invalid === undefined));
    assert.deepEqual(ids(1), ids(1));
    assert.notDeepEqual(ids(2), ids(1));
  });

  it('are all the valid ones in a sample that has room for them', () => {
    const property = fc.property(fc.oneof(machines, graphs), (written) => {
      const all = listed(written).mutants;
      const valid = all.filter(({ invalid }) => !invalid).map(({ id }) => id);
      fc.pre(valid.length < all.length);
      assert.deepEqual(
        listed(written, { sample: all.length - 1 })
          .mutants.map(({ id }) => id)
          .sort(),
        valid.sort(),
      );
    });
    fc.assert(property, { seed: 4, numRuns: 60 });
  });
});
