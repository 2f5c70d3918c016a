import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cover, exportModel } from '../../../../app';
import { createMonitor, parseSpecification } from '../../../../lib/spec';
import { testConformance } from '../../../../lib/subjects/graph/binding/conformance';
import { readBinding } from '../../../../lib/subjects/graph/binding/read';
import { Follower } from '../../../../lib/subjects/graph/follower';
import { mutantsOf } from '../../../../lib/subjects/graph/mutants';
import { applied, describeChange } from '../../../../lib/subjects/graph/mutants/changes';
import { describeRefusal } from '../../../../lib/subjects/graph/refusal';
import { walk } from '../../../../lib/subjects/graph/walk';
import { parseLines } from '../../../support/paths';
import { modelOf, wordsOver } from './support';

const kettle = (guard = 'boils < 2', cool = {}) => ({
  initial: 'cold',
  context: { boils: 0 },
  states: {
    cold: { on: { boil: { target: 'hot', guard, actions: 'boils++' } } },
    hot: { on: { cool: { target: 'cold', ...cool } } },
  },
});

const THERMOSTAT = {
  initial: 'idle',
  context: { degrees: 20 },
  on: { reading: { actions: 'degrees = event.payload.value' } },
  states: {
    idle: { always: { guard: 'degrees < 19', target: 'heating' } },
    heating: { always: { guard: 'degrees > 21', target: 'idle' } },
  },
};

const wordsOf = (tests) => tests.map(({ events }) => events.join(' '));

function judgeOf(written, options) {
  const specification = parseSpecification({ name: 'model.rml', text: exportModel(written, 'rml', options) });
  assert.deepEqual(specification.warnings, []);
  return (events) => {
    const monitor = createMonitor(specification);
    const index = events.findIndex((event) =>
      monitor.check(typeof event === 'string' ? { channel: event } : event),
    );
    return index === -1 ? monitor.verdict() : index;
  };
}

const atom = fc.oneof(
  fc
    .tuple(
      fc.constantFrom('x', 'y', 'x + y', 'x - y * 2'),
      fc.constantFrom('<', '<=', '>', '>=', '==', '!=='),
      fc.integer({ min: -1, max: 3 }),
    )
    .map((parts) => parts.join(' ')),
  fc.constantFrom('on', '!on'),
);
const guard = fc.oneof(
  fc.constant(''),
  atom,
  fc.tuple(atom, fc.constantFrom('&&', '||'), atom).map((parts) => parts.join(' ')),
  atom.map((text) => `!(${text})`),
);
const action = fc.constantFrom(
  'x = (x + 1) % 4;',
  'y = (x + y) % 3;',
  'y = x;',
  'x = 0;',
  'on = !on;',
  'on = x > y;',
);
const vertex = fc.constantFrom(...'abc');

/** GraphWalker models whose edges have names of their own. A ring of edges makes each vertex reachable in the drawing. */
const walkers = fc
  .tuple(
    fc.array(fc.tuple(vertex, vertex), { maxLength: 4 }),
    fc.array(fc.tuple(guard, fc.array(action, { maxLength: 3 })), { minLength: 7, maxLength: 7 }),
    fc.option(vertex),
  )
  .map(([ends, effects, final]) => ({
    startElementId: 'a',
    actions: ['var x = 0, y = 0; on = false;'],
    vertices: [...'abc'].map((id) => ({ id, properties: { final: final === null || id === final } })),
    edges: [[...'ab'], [...'bc'], [...'ca'], ...ends].map(([sourceVertexId, targetVertexId], index) => ({
      id: `e${index}`,
      sourceVertexId,
      targetVertexId,
      guard: effects[index][0],
      actions: effects[index][1],
    })),
  }));

/** What a model means when JavaScript itself runs its guards and actions, as in GraphWalker. */
function inJavaScript({ vertices, edges }) {
  const steps = new Map(
    edges.map(({ id, sourceVertexId, targetVertexId, guard, actions }) => [
      id,
      new Function(
        '[at, x, y, on]',
        `if (at !== '${sourceVertexId}' || !(${guard || true})) return; ${actions.join(' ')} return ['${targetVertexId}', x, y, on]`,
      ),
    ]),
  );
  const next = (situation, id) => steps.get(id)(situation);
  const mayEnd = ([at]) => vertices.find(({ id }) => id === at).properties.final;
  function reachedFrom(first) {
    const all = new Map([[`${first}`, first]]);
    for (const each of all.values())
      for (const id of steps.keys()) if (next(each, id)) all.set(`${next(each, id)}`, next(each, id));
    return [...all.values()];
  }
  const start = ['a', 0, 0, false];
  const takeable = [...steps.keys()].filter((id) =>
    reachedFrom(start).some((each) => next(each, id) && reachedFrom(next(each, id)).some(mayEnd)),
  );
  return { start, next, mayEnd, takeable };
}

describe('a model with guards', () => {
  it('gets tests that keep to random guards and take each edge that can be taken, and names the others', () => {
    const property = fc.property(
      walkers,
      fc.constantFrom({}, { length: 2 }, { paths: true }),
      (written, options) => {
        const { start, next, mayEnd, takeable } = inJavaScript(written);
        const tests = cover({ models: [written] }, { ...options, negative: true });
        for (const { name, events, lines } of tests) {
          let situation = start;
          events.forEach((id, index) => {
            assert.equal(next(situation, id) === undefined, lines[index].data?.illegal === true);
            assert.ok(name.startsWith('negative') || next(situation, id));
            situation = next(situation, id) ?? situation;
          });
          assert.ok(mayEnd(situation));
        }
        const taken = new Set(
          tests.filter(({ name }) => name.startsWith('cover')).flatMap(({ events }) => events),
        );
        assert.deepEqual([...taken].sort(), takeable);
        assert.deepEqual(
          (tests.untaken ?? []).map((sentence) => /–(e\d)/.exec(sentence)[1]).sort(),
          written.edges.map(({ id }) => id).filter((id) => !takeable.includes(id)),
        );
      },
    );
    fc.assert(property, { seed: 25, numRuns: Number(process.env.PROPERTY_RUNS ?? 80) });
  });

  it('gets a specification that judges as JavaScript does', () => {
    const choices = fc.array(fc.array(fc.nat(99), { maxLength: 25 }), { minLength: 10, maxLength: 10 });
    const property = fc.property(walkers, choices, (written, walks) => {
      const { start, next, mayEnd } = inJavaScript(written);
      const judge = judgeOf({ models: [written] });
      const ids = written.edges.map(({ id }) => id);
      for (const picks of walks) {
        let situation = start;
        const word = [];
        for (const pick of picks) {
          const among = ids.filter((id) => pick > 90 || next(situation, id));
          word.push(among[pick % among.length] ?? 'e0');
          if (!(situation = next(situation, word.at(-1)))) break;
        }
        assert.equal(judge(word), situation ? (mayEnd(situation) ? 'accepted' : 'pending') : word.length - 1);
      }
    });
    fc.assert(property, { seed: 26, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) });
  });

  it('is tested on each side of a limit', () => {
    assert.deepEqual(wordsOf(cover(kettle(), { negative: true })), [
      'boil cool boil',
      'cool',
      'boil boil',
      'boil cool boil cool boil',
    ]);
  });

  it('reaches a guard behind a long count, among counters that have no end', () => {
    const on = {
      a: { actions: 'a++' },
      b: { actions: 'b++' },
      c: { actions: 'c++' },
      go: { target: 'end', guard: 'a == 150 && b > 0 && c >= 0' },
    };
    const tests = cover({
      initial: 's',
      context: { a: 0, b: 0, c: 0 },
      states: { s: { on }, end: { type: 'final' } },
    });
    assert.equal(tests.untaken, undefined);
    for (const { events } of tests) assert.equal(events.filter((event) => event === 'a').length, 150);
  });

  it('says why no test takes an edge', () => {
    assert.deepEqual(cover(kettle('boils < 2', { guard: 'boils > 1' })).untaken, [
      'no test takes hot –cool [boils > 1]→ cold: its guard is never true there',
    ]);
    assert.deepEqual(cover(kettle('boils')).untaken, [
      'no test takes cold –boil [boils]→ hot: the guard [boils] fails, as 0 is neither true nor false',
      'no test takes hot –cool→ cold: the guards let no test reach its source',
    ]);
  });

  it('can be an event sequence graph, whose end may have a guard too', () => {
    const shop = {
      variables: { items: 0 },
      arcs: [
        ['[', 'pick', { actions: 'items = 1' }],
        ['pick', 'pick', { guard: 'items < 3', actions: ['items++'] }],
        ['pick', ']', { guard: 'items > 1' }],
      ],
    };
    assert.deepEqual(wordsOf(cover(shop)), ['pick pick pick']);
    assert.deepEqual(
      [1, 2, 3, 4].map((count) => judgeOf(shop)(Array(count).fill('pick'))),
      ['pending', 'accepted', 'accepted', 3],
    );
  });

  it("finds values for an event's field from the guards, or asks for them", () => {
    const sent = cover(THERMOSTAT).flatMap(({ lines }) => lines.map(({ data }) => data.payload.value));
    for (const value of [18, 19, 21, 22]) assert.ok(sent.includes(value), `${value}`);
    assert.throws(
      () => cover(kettle('event.litres * 2 < 3')),
      /tests need values for event.litres of "boil"; add "examples"/,
    );
  });

  it('has a specification that follows transitions with no event, for each device', () => {
    const reading = (value, topic) => ({ event: 'reading', value: { value }, topic });
    const judge = judgeOf(THERMOSTAT, { outputs: true });
    assert.equal(
      judge([reading(19), 'idle', reading(18), 'heating', reading(21), 'heating', reading(22), 'idle']),
      'accepted',
    );
    assert.equal(judge([reading(18), 'idle']), 1);
    assert.equal(judge([reading('n/a')]), 0);
    const boils = (topics) =>
      judgeOf(kettle(), { per: 'topic' })(
        [...topics].flatMap((topic) => ['boil', 'cool'].map((event) => ({ event, topic }))),
      );
    assert.deepEqual([boils('abab'), boils('ababb')], ['accepted', 8]);
  });

  it('says why it refuses an event, and keeps its variables when it is saved', () => {
    const model = modelOf(kettle());
    const [first, second] = [new Follower(model), new Follower(model)];
    for (const event of ['boil', 'cool', 'boil', 'cool']) first.take('a', event);
    second.restore(JSON.parse(JSON.stringify(first.save())));
    assert.equal(
      describeRefusal(model, second.take('a', 'boil')),
      '"boil" cannot happen in "cold": it needs [boils < 2], and boils is 2',
    );
    assert.equal(second.take('b', 'boil').legal, true);
  });

  it('has mutants of its guards and actions, and knows those that change nothing', () => {
    const model = modelOf(kettle('boils < 2 && boils != 5'));
    const edited = mutantsOf(model, {}).filter(({ change }) => change.edit);
    assert.deepEqual(
      edited.map(({ change, isEquivalent }) => [
        describeChange(model, change).replace(/^`.*?` /, ''),
        isEquivalent,
      ]),
      [
        ['lost its guard', false],
        ['got the guard `boils < 2 || boils != 5`', false],
        ['got the guard `boils <= 2 && boils != 5`', false],
        ['got the guard `boils < 2 && boils == 5`', false],
        ['lost the action `boils++`', false],
      ],
    );
    const loose = modelOf(kettle('boils < 2', { guard: 'boils < 9' }));
    const legality = (each) =>
      wordsOver(loose.events, 6)
        .map((word) =>
          walk(each, word)
            .map(({ legal }) => legal)
            .join(),
        )
        .join();
    const valid = mutantsOf(loose, {}).filter(({ invalid }) => !invalid);
    assert.equal(valid.filter(({ isEquivalent }) => isEquivalent).length, 2);
    for (const { change, isEquivalent } of valid)
      assert.equal(legality(applied(loose, change)) === legality(loose), isEquivalent);
  });

  it('counts as many insertions as it makes', () => {
    const made = mutantsOf(modelOf(THERMOSTAT), {}).filter(({ change }) => !change.remove);
    // Two states and one event give four transitions, of which two are there.
    assert.deepEqual([made.length, /(\S+) iT/.exec(exportModel(THERMOSTAT, 'summary'))[1]], [2, '2']);
  });

  it('fails a system whose limit is off by one, and passes the right one', async () => {
    const model = modelOf(THERMOSTAT);
    const text =
      'events: { reading: { data: { t: $payload.value } } }\noutputs: { idle: { channel: "off" }, heating: { channel: "on" } }';
    const conform = (lowest) =>
      testConformance(model, readBinding({ name: 'b.yaml', text }, model), {
        runAll: async (scenarios, read) =>
          scenarios.map((scenario, index) => {
            let channel = 'off';
            const readings = parseLines(scenario()).filter(({ data }) => data);
            return read(
              readings.map(({ time, data: { t } }) => ({
                time,
                data: {},
                channel: (channel = t < lowest ? 'on' : t > 21 ? 'off' : channel),
              })),
              index,
            );
          }),
      });
    assert.equal((await conform(19)).passed, true);
    assert.equal((await conform(20)).failures[0].events.at(-1), 'reading(payload.value: 19)');
    assert.throws(
      () => readBinding({ name: 'b.yaml', text: text.replace('$', '') }, model),
      /write \$payload.value where that value goes/,
    );
  });
});

describe('the paths that repeat no transition', () => {
  it('are each a test, and so is each loop', () => {
    const lamp = {
      initial: 'off',
      states: {
        off: { on: { up: 'dim' } },
        dim: { on: { up: 'on', down: 'off', hold: 'dim' } },
        on: { on: { down: 'dim' } },
      },
    };
    assert.deepEqual(wordsOf(cover(lamp, { paths: true })), [
      '',
      'up',
      'up up',
      'up down',
      'up up down',
      'up up down down',
      'up hold',
    ]);
  });
});
