import assert from 'node:assert/strict';
import { testConformance } from '../../../../lib/subjects/graph/binding/conformance';
import { readBinding } from '../../../../lib/subjects/graph/binding/read';
import { scriptFor } from '../../../../lib/subjects/graph/binding/script';
import { parseLines } from '../../../support/paths';
import { modelOf, TURNSTILE } from './support';

const bind = (model, written) =>
  readBinding(
    { name: 'b.yaml', text: typeof written === 'string' ? written : JSON.stringify(written) },
    model,
  );
const same = (names) => Object.fromEntries(names.map((channel) => [channel, { channel }]));

const LAMP = {
  initial: 'off',
  states: {
    off: { on: { up: 'dim', flash: 'bright' } },
    dim: { on: { up: 'bright', down: 'off' } },
    bright: { on: { down: 'dim', up: 'bright' } },
  },
};
const MOVES = Object.fromEntries(Object.entries(LAMP.states).map(([name, { on }]) => [name, on]));

/** Runs the lamp's model on a table of moves, which answers after `delay` and says nothing to other events. */
async function conform(changes, options, { delay = 0, quietIfSame = false, ...binding } = {}) {
  const ran = [];
  const system = {
    runAll: async (scenarios, read) =>
      scenarios.map((text, index) => {
        let state = 'off';
        const lines = parseLines(text()).filter(({ channel }) => channel);
        ran.push(lines.map(({ channel }) => `${channel} `).join(''));
        const trace = lines.flatMap(({ time, channel }) => {
          const next = { ...MOVES[state], ...changes[state] }[channel];
          if (!next || (quietIfSame && next === state)) return [];
          return { time: time + delay, channel: (state = next), data: {} };
        });
        return read(trace, index);
      }),
  };
  const model = modelOf(LAMP);
  const bound = bind(model, { events: same(model.events), outputs: same(Object.keys(MOVES)), ...binding });
  return { ran, ...(await testConformance(model, bound, system, options)) };
}

const failing = ({ failures }) => failures.map(({ place, events }) => `${place}: ${events.join(' ')}`);

describe('testing a system by its model', () => {
  it('passes one that answers at the very end of the wait, and fails one that is later', async () => {
    assert.deepEqual((await conform({}, { negative: true }, { delay: 1000 })).agreed.length, 3 * 3);
    assert.equal((await conform({}, {}, { delay: 1001 })).passed, false);
  });

  it('finds each of two faults, by its shortest sequence, though one hides the other in the tour', async () => {
    const result = await conform({ off: { up: 'off' }, bright: { up: 'dim' } }, {});
    assert.deepEqual(failing(result), ['off –up→ dim: up', 'bright –up→ bright: flash up']);
    assert.deepEqual(
      [result.failures[0].expected, result.failures[0].actual],
      ['the output "dim"', [{ channel: 'off', data: {} }]],
    );
    assert.deepEqual([result.agreed.length, result.untested], [4, []]);
  });

  it('says what lies only beyond a failure', async () => {
    const { untested } = await conform({ off: { up: null, flash: null } }, {});
    assert.equal(untested.length, 4);
  });

  it('finds an event that is wrongly taken only with negative tests or mutants', async () => {
    const lax = { dim: { flash: 'bright' } };
    assert.equal((await conform(lax, {})).passed, true);
    for (const options of [{ negative: true }, { mutants: 100 }])
      assert.deepEqual(failing(await conform(lax, options)), ['illegal "flash" in "dim": up flash']);
  });

  it('lets an output that has not changed be left out, if the binding says so', async () => {
    assert.deepEqual(failing(await conform({}, {}, { quietIfSame: true })), ['bright –up→ bright: flash up']);
    assert.equal((await conform({}, {}, { quietIfSame: true, onChangeOnly: true })).passed, true);
  });

  it('asks for a refusal, if the binding has one', async () => {
    const { failures } = await conform({}, { negative: true }, { refused: { channel: 'error' } });
    assert.deepEqual(
      failures.map(({ expected }) => expected),
      Array(3).fill('a refusal'),
    );
  });

  it('leaves deletions live and kills the rest on a correct system, and runs nothing twice', async () => {
    const { mutants, ran, tests } = await conform({}, { mutants: 100 });
    const judged = mutants.verdicts.filter(({ verdict }) => verdict !== 'invalid');
    assert.deepEqual(
      [...new Set(judged.map(({ operator, verdict }) => `${operator} ${verdict}`))],
      ['iT killed', 'dT live', 'rT killed'],
    );
    assert.ok(ran.every((one, at) => ran.every((other, index) => index === at || !other.startsWith(one))));
    assert.ok(tests.runs === ran.length && tests.runs < tests.generated);
  });

  it('leaves live the insertion that the system really has', async () => {
    const { mutants } = await conform({ dim: { flash: 'bright' } }, { mutants: 100 });
    const live = mutants.verdicts.filter(({ operator, verdict }) => operator === 'iT' && verdict === 'live');
    assert.deepEqual(
      live.map(({ description }) => description),
      ['`dim –flash→ bright` was added'],
    );
  });

  it('refuses a binding that judges nothing, and warns of outputs that it leaves out', async () => {
    await assert.rejects(conform({}, {}, { outputs: {} }), /nothing would judge the flow/);
    assert.match(
      (await conform({}, {}, { outputs: same(['off']) })).warnings[0],
      /leaves them out: "dim", "bright"/,
    );
  });
});

describe('a binding', () => {
  const model = modelOf(TURNSTILE);

  it('lays out its setup, repeats and waits in time', () => {
    const text = `
      wait: 2s
      setup: { control: { context: { global: { fare: 50 } } } }
      events:
        coin: [&coin { channel: slot, data: 25, repeat: 2, wait: 100ms }, { <<: *coin, repeat: 1 }]
        push: { wait: 1 min }`;
    assert.deepEqual(
      scriptFor(bind(model, text), ['coin', 'push']).lines.map(({ time, channel }) => [time, channel]),
      [
        [0, undefined],
        [2001, 'slot'],
        [2101, 'slot'],
        [2201, 'slot'],
        [2302, undefined],
        [62302, undefined],
      ],
    );
  });

  for (const [text, message] of [
    ['events:\n  coin: []\n  psuh: []', /b\.yaml:3:3: the model has no event "psuh"; it has "coin", "push"/],
    ['events:\n  coin: []', /b\.yaml:1:1: there are no lines for "push"/],
    ['events: {coin: [], push: []}\noutputs: {Open: []}', /:2:11: the model has no output "Open"/],
    ['events:\n  coin: {payload: 1}\n  push: []', /:2:10: unknown property "payload"/],
    ['events:\n  coin: [{wait: soon}]\n  push: []', /:2:11: "soon" is not a duration/],
  ])
    it(`is refused: ${message.source}`, () => assert.throws(() => bind(model, text), message));
});
