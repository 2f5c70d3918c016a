import assert from 'node:assert/strict';
import fc from 'fast-check';
import { testsFor } from '../../../../lib/subjects/graph/cover';
import { graph, graphs, machines, meaningOf, modelOf, SHOP, TURNSTILE, wordsOver } from './support';

const tours = (written, options) => testsFor(modelOf(written), options).map(({ events }) => events);

/** Dijkstra's search over (state, parts covered), where an event and the end of a test have these costs. */
function leastCost({ start, events, next, mayEnd, parts }, eventCost, testCost) {
  const bit = (part) => (parts.includes(part) ? 1 << parts.indexOf(part) : 0);
  const waiting = [[[start, 0]]];
  const seen = new Set();
  for (let cost = 0; ; cost++) {
    for (const [at, covered] of waiting[cost] ?? []) {
      if (at === 'done') return cost;
      if (seen.size === seen.add(`${at} ${covered}`).size) continue;
      const wait = (extra, entry) => (waiting[cost + extra] ??= []).push(entry);
      for (const event of events.filter((each) => next(at, each)))
        wait(eventCost, [next(at, event), covered | bit(`${at} ${event}`)]);
      const ended = covered | bit(`${at} ]`);
      if (mayEnd(at)) wait(testCost, [ended === 2 ** parts.length - 1 ? 'done' : start, ended]);
    }
  }
}

/** Checks that each test is legal and complete, and gives the states that it passes. */
function statesOf({ start, next, mayEnd }, events) {
  const states = events.reduce((passed, event) => [...passed, next(passed.at(-1), event)], [start]);
  assert.ok(!states.includes(undefined) && mayEnd(states.at(-1)), events.join(' '));
  return states;
}

describe('covering tests', () => {
  it('of a small shop are the two that reasoning gives', () => {
    assert.deepEqual(
      tours(SHOP)
        .map((events) => events.join(' '))
        .sort(),
      ['open cancel', 'open pay open pay'],
    );
  });

  for (const [kind, models] of Object.entries({ graph: graphs, machine: machines })) {
    for (const [fewest, eventCost, testCost] of [
      ['events', 100, 1],
      ['tests', 1, 100],
    ]) {
      it(`of a ${kind} take every arc, with as few ${fewest} as an exhaustive search`, () => {
        const property = fc.property(models, (written) => {
          const meaning = meaningOf(written);
          const tests = tours(written, { fewest });
          const covered = new Set(
            tests.flatMap((events) =>
              statesOf(meaning, events).map((at, index) => `${at} ${events[index] ?? ']'}`),
            ),
          );
          assert.deepEqual(
            meaning.parts.filter((part) => !covered.has(part)),
            [],
          );
          assert.equal(
            tests.flat().length * eventCost + tests.length * testCost,
            leastCost(meaning, eventCost, testCost),
          );
        });
        fc.assert(property, { seed: 9, numRuns: 120 });
      });
    }

    it(`of a ${kind} hold every sequence of three events, if asked`, () => {
      const property = fc.property(models, (written) => {
        const meaning = meaningOf(written);
        const found = new Set(
          tours(written, { length: 3 }).flatMap((events) => {
            const states = statesOf(meaning, events);
            return events.map(
              (_, index) => `${kind === 'graph' ? '' : states[index]} ${events.slice(index, index + 3)}`,
            );
          }),
        );
        for (const from of new Set(meaning.parts.map((part) => part.split(' ')[0]))) {
          for (const word of wordsOver(meaning.events, 3).filter(({ length }) => length === 3)) {
            const possible = word.reduce((at, event) => at && meaning.next(at, event), from);
            if (possible) assert.ok(found.has(`${kind === 'graph' ? '' : from} ${word}`), `${from} ${word}`);
          }
        }
      });
      fc.assert(property, { seed: 9, numRuns: 40 });
    });
  }

  it('walk a long way back only when tests count for more than events', () => {
    // Three ways out of p, and one way back that takes two events.
    const states = { p: { on: { x: 'q', y: 'q', z: 'q' } }, q: { on: { z: 'r' } }, r: { on: { z: 'p' } } };
    const sizeOf = (tests) => [tests.length, tests.flat().length];
    assert.deepEqual(sizeOf(tours({ initial: 'p', states })), [2, 5]);
    assert.deepEqual(sizeOf(tours({ initial: 'p', states }, { fewest: 'tests' })), [1, 7]);
  });

  it('try each illegal event in its state, and then finish', () => {
    assert.deepEqual(testsFor(modelOf(TURNSTILE), { negative: true }).at(-1), {
      name: 'negative-1',
      events: ['coin', 'coin', 'push'],
    });
  });

  it('are refused when they would be too many', () => {
    const size = 4000;
    const exits = Array.from({ length: size }, (_, at) => [
      [at === 0 ? '[' : at - 1, at],
      [at, ']'],
    ]);
    assert.throws(() => tours({ arcs: exits.flat() }), /more events than the limit of 5000000/);
    const everyPair = [...'[abcdef'].flatMap((from) => [...'abcdef]'].map((to) => from + to)).join(' ');
    assert.throws(() => tours(graph(everyPair), { length: 8 }), /choose a shorter one/);
    assert.throws(() => tours(SHOP, { length: 11 }), /from 1 to 10/);
  });
});
