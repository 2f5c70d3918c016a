import assert from 'node:assert/strict';
import { checkState, MAX_HISTORY } from '../../../lib/adaptive/state';
import { MAX_CONTEXTS } from '../../../lib/adaptive/veritas';
import { boundsOf, diffusion, failures, ramp, steady } from '../../support/adaptive';

const WRITTEN = [6, 8, 10];
const EXACT = { lower: null, upper: null };

describe('an adaptive test', () => {
  it('adapts only where it disagrees with its utility', () => {
    const outcome = (seconds, utility) => {
      const [{ passed, adapted, fault }] = diffusion().feed([[seconds, utility]]);
      return [passed, adapted, fault];
    };
    assert.deepEqual(outcome(9.5, 1), [true, false, undefined]);
    assert.deepEqual(outcome(11, 0), [false, false, 'violated']);
    assert.deepEqual(outcome(11, 0.01), [false, true, undefined]);
    assert.deepEqual(outcome(9.5, 0), [true, true, undefined]);
  });

  it('gives the bounds that judged a reading, and the new ones from the next', () => {
    const { feed, veritas } = diffusion();
    const [first, second] = feed([
      [11, 1],
      [11, 1],
    ]);
    assert.deepEqual([boundsOf(first), second.passed, second.adapted], [WRITTEN, true, false]);
    const [{ from, to, ...change }] = veritas.history;
    assert.deepEqual(change, { time: 0, test: 'diffusion', cause: 'false-alarm', measured: 11 });
    assert.deepEqual([boundsOf(from), boundsOf(to)], [WRITTEN, boundsOf(second)]);
  });

  describe('under harmless drift', () => {
    const season = Array.from({ length: 400 }, (_, at) => [8 + 4 * Math.sin(at / 30), 1]);
    for (const [name, history] of Object.entries({
      'a step up': [...steady(40, 8), ...steady(200, 12.5)],
      'a step down': [...steady(40, 8), ...steady(200, 3.5)],
      'a slow rise': ramp(400, 8, 12.5),
      'a rise to the threshold itself': [...ramp(50, 8, 13, 1, 0), ...steady(100, 13, 1, 0)],
      seasons: season,
      'a wider spread': steady(600, 8, 1, 3),
      'two levels in turn': Array.from({ length: 300 }, (_, at) => [at % 2 ? 11 : 5.5, 1]),
    })) {
      it(`has a tenth of the false alarms with ${name}`, () => {
        const fixed = history.filter(([seconds]) => seconds < 6 || seconds > 10).length;
        for (const sigma of [1, 12, 'random', 'saw']) {
          const alarms = failures(diffusion({}, { sigma }).feed(history));
          assert.ok(alarms <= fixed / 10, `${alarms} of ${fixed} with sigma ${sigma}`);
        }
      });
    }

    it('follows at any scale, through zero and below it', () => {
      for (const [scale, offset] of [
        [1e-6, 0],
        [1e9, 0],
        [1, -10],
        [-1, 0],
        [1, 1e6],
      ]) {
        const [lower, upper, ...safety] = [6, 10, 3, 13].map((value) => value * scale + offset);
        const sorted = (pair) => pair.sort((a, b) => a - b);
        const [low, high] = sorted([lower, upper]);
        const { feed } = diffusion({ lower: low, upper: high, expected: null, safety: sorted(safety) });
        const alarms = failures(feed(ramp(300, 8, 12.5).map(([value]) => [value * scale + offset, 1])));
        assert.ok(alarms >= 1 && alarms <= 6, `${alarms} at ${scale}, ${offset}`);
      }
    });

    it('moves, and so fails what it has left behind', () => {
      const [last] = diffusion()
        .feed([...steady(40, 8), ...steady(40, 12.5), [8, 0]])
        .slice(-1);
      assert.equal(last.fault, 'violated');
      assert.ok(Math.abs(last.expected - 12.5) < 0.5);
    });

    it('grows no wider than half way to the safety band, or than it is told', () => {
      const widest = (changes) =>
        Math.max(
          ...diffusion(changes)
            .feed(steady(300, 8, 1, 5))
            .map(({ lower, upper }) => upper - lower),
        );
      assert.ok(widest({}) > 5 && widest({}) < 7.001);
      assert.ok(widest({ maxWidth: 4 }) < 4.001);
    });

    it('is not led away by one stray reading', () => {
      assert.equal(failures(diffusion().feed([...steady(40, 7), [12.9, 1], ...steady(40, 7)])), 1);
    });

    it('moves only the bound that a one-sided test has', () => {
      const verdicts = diffusion({ lower: null, safety: [0, 100] }).feed([...ramp(300, 8, 40), [0.5, 1]]);
      assert.ok(failures(verdicts) < 20);
      const { passed, lower, upper } = verdicts.at(-1);
      assert.ok(passed && lower === 0 && upper < 50, String(upper));
      const [, next] = diffusion({ lower: null }).feed(steady(2, 10.1, 1, 0));
      assert.ok(next.passed && next.upper < 11.5, String(next.upper));
    });
  });

  describe('with a fault', () => {
    it('never learns a sudden one', () => {
      for (const verdict of diffusion()
        .feed([...steady(40, 8), ...steady(300, 11, 0)])
        .slice(40))
        assert.deepEqual([verdict.passed, verdict.fault, boundsOf(verdict)], [false, 'violated', WRITTEN]);
    });

    it('closes in on a slow one, and reports it before fixed bounds would', () => {
      const verdicts = diffusion().feed([...steady(40, 8), ...ramp(300, 8, 12.5, 0, 0)]);
      const first = verdicts.findIndex(({ fault }) => fault);
      assert.ok(verdicts[first].measured < 9);
      assert.ok(verdicts.slice(first).every(({ passed, upper }) => !passed && upper < 10));
    });

    it('gives up what it learnt of a slow one while the utility still held', () => {
      const verdicts = diffusion()
        .feed([...ramp(150, 8, 11, 1, 0), ...ramp(100, 11, 12.9, 0, 0)])
        .slice(150);
      assert.deepEqual(
        verdicts.map(({ fault }) => fault),
        ['masked', ...Array(99).fill('violated')],
      );
      assert.ok(verdicts.slice(1).every(({ upper }) => upper === 10));
    });

    it('does not learn one whose utility flickers', () => {
      for (const period of [2, 5]) {
        const flickering = steady(300, 12).map(([seconds], at) => [
          seconds,
          at % period === period - 1 ? 1 : 0,
        ]);
        assert.equal(failures(diffusion().feed([...steady(40, 8), ...flickering])), 300);
      }
    });

    it('is as it was afterwards, and can learn the same level once that is harmless', () => {
      const { feed } = diffusion();
      feed([...steady(40, 8), ...steady(100, 12, 0)]);
      assert.equal(failures(feed(steady(5, 8))), 0);
      assert.equal(failures(feed(steady(100, 12)).slice(30)), 0);
    });

    it('stays as it is when the utility is violated by something that it does not measure', () => {
      assert.deepEqual(
        boundsOf(
          diffusion()
            .feed([...steady(40, 8), ...steady(100, 8, 0)])
            .at(-1),
        ),
        WRITTEN,
      );
    });

    it('names each kind, and learns from none', () => {
      const { feed, veritas } = diffusion();
      const history = [
        [14, 1],
        [11],
        [11, 'n/a'],
        [undefined, 1],
        [null, 1],
        ['', 1],
        [NaN, 1],
        [true, 1],
        [[8], 1],
      ];
      assert.deepEqual(
        feed(history).map(({ fault }) => fault),
        ['unsafe', 'unexplained', 'unexplained', 'missing', 'missing', ...Array(4).fill('not-a-number')],
      );
      assert.deepEqual(veritas.history, []);
      assert.equal(diffusion({ invariant: true }).feed([[11, 1]])[0].fault, 'invariant');
    });
  });

  it('takes a new exact value once it has repeated, within its bounds', () => {
    const passes = (changes, values) =>
      diffusion(changes)
        .feed(values.map((value) => [value, 1]))
        .map(({ passed }) => Number(passed))
        .join('');
    assert.equal(passes(EXACT, [8, 8.1, 8, 9, 9, 9, 9, 8]), '10100110');
    assert.equal(passes(EXACT, [12, 12, 12]), '001');
    assert.equal(passes({ type: 'exact' }, [12, 12, 12, 12]), '0000');
  });

  it('keeps bounds for each context, up to a limit', () => {
    const warnings = [];
    const { feed } = diffusion({ context: 'mode' }, {}, { onWarning: (warning) => warnings.push(warning) });
    const day = Array.from({ length: 100 }, (_, at) =>
      at % 2 ? [12.5, 1, { mode: 'busy' }] : [3.5, 1, { mode: '__proto__' }],
    );
    assert.equal(failures(feed(day)), 2);
    const [fresh] = feed([[12.5, 0, { mode: 'new' }]]);
    assert.deepEqual([fresh.context, boundsOf(fresh)], ['new', WRITTEN]);

    feed(Array.from({ length: MAX_CONTEXTS }, (_, mode) => [8, 1, { mode }]));
    assert.equal(failures(feed(Array(3).fill([11, 1, { mode: 'one too many' }]))), 3);
    assert.equal(warnings.length, 1);
  });

  it('runs only where it applies', () => {
    const { feed, veritas } = diffusion({ when: { mode: ['a', 2] }, missing: 'skip' });
    const history = [
      [7, 1, { mode: 'a' }],
      [8, 1, { mode: 'b' }],
      [9, 1, { mode: '2' }],
      [undefined, 1, { mode: 'a' }],
    ];
    assert.deepEqual(
      feed(history).map(({ measured }) => measured),
      [7, 9],
    );
    assert.equal(veritas.save().step, 2);
    const on = (channel) => diffusion({ channel: 'rdm' }).veritas.judge({ seconds: 8 }, { channel }).length;
    assert.deepEqual([on('rdm'), on('svs'), on(undefined)], [1, 0, 0]);
  });

  it('takes the lowest of its utility functions', () => {
    const utilities = { flowing: { measure: 'litres', lower: 20, margin: 10 } };
    const faultAt = (litres, utility, violatedAt) =>
      diffusion({ utility: ['utility', 'flowing'], violatedAt }, { utilities }).feed([
        [11, utility, { litres }],
      ])[0].fault;
    assert.deepEqual(
      [
        faultAt(10.1, true),
        faultAt(10, 1),
        faultAt(30, 'false'),
        faultAt(undefined, 1),
        faultAt(undefined, 0),
      ],
      [undefined, 'violated', 'violated', 'unexplained', 'violated'],
    );
    assert.deepEqual([faultAt(15.1, 1, 0.5), faultAt(15, 1, 0.5)], [undefined, 'violated']);
  });

  it('finds a measure by name, by path and in the payload, also as text', () => {
    const measured = (measure, data) => diffusion({ measure }).veritas.judge(data)[0].verdict.measured;
    assert.equal(measured('a.b', { 'a.b': 1, a: { b: 2 } }), 1);
    assert.equal(measured('a.b[1]', { payload: { a: { b: [1, ' 2.5 '] } } }), 2.5);
    assert.equal(measured('payload', { payload: 0 }), 0);
    assert.equal(measured('length', 'a text'), null);
  });

  it('learns nothing while frozen, and forgets on a reset', () => {
    const { feed, veritas } = diffusion();
    feed(steady(5, 12.5));
    veritas.frozen = true;
    assert.deepEqual([failures(feed(steady(5, 12.5))), failures(feed(steady(5, 4)))], [0, 5]);
    assert.deepEqual(
      feed([
        [12.5, 0],
        [12.5, 0],
      ]).map(({ fault }) => fault),
      ['masked', 'masked'],
    );
    assert.deepEqual(
      veritas.reset().map(({ cause, to }) => [cause, boundsOf(to)]),
      [['reset', WRITTEN]],
    );
    assert.deepEqual(boundsOf(feed([[8, 1]])[0]), WRITTEN);
    assert.throws(() => veritas.reset('other'), /no test is called "other"/);
  });

  describe('that was stored', () => {
    const stored = () => {
      const { feed, veritas } = diffusion();
      feed(steady(5, 12.5));
      return veritas.save();
    };
    const passesAgain = (changes, state) =>
      diffusion(changes, {}, { state: checkState(state) }).feed([[12.5, 1]])[0].passed;

    it('opens in the format of version 1', () => {
      const basis = '["safe","seconds",[],[6,8,10,3,13,7,""],[["utility",null,null,null]],0]';
      const contexts = [
        {
          context: '',
          bounds: { lower: 9, expected: 12, upper: 13 },
          healthy: [12],
          violated: [{ value: 4, age: 2 }],
        },
      ];
      assert.ok(
        passesAgain(
          {},
          {
            version: 1,
            step: 3,
            frozen: false,
            tests: [{ name: 'diffusion', basis, contexts }],
            history: [],
          },
        ),
      );
    });

    it('starts afresh if its numbers were edited, and says so', () => {
      assert.ok(passesAgain({ description: 'new words' }, stored()));
      for (const changes of [{ safety: [3, 12.9] }, { upper: 9 }, { invariant: true }])
        assert.ok(!passesAgain(changes, stored()));
      assert.equal(diffusion({ upper: 9 }, {}, { state: stored() }).veritas.history.at(-1).cause, 'edited');
    });

    it('takes no bounds that are past safety, and no state of another shape', () => {
      const state = stored();
      state.tests[0].contexts[0].bounds.upper = 99;
      assert.ok(!passesAgain({}, state));
      assert.throws(() => checkState({ ...state, tests: 1 }), /not the stored state/);
      assert.throws(() => checkState({ version: 2 }), /newer Shakedown/);
    });

    it('keeps the latest changes only', () => {
      const state = stored();
      state.history = Array(MAX_HISTORY).fill(state.history[0]);
      const { veritas } = diffusion({}, {}, { state });
      veritas.reset();
      assert.deepEqual([veritas.history.length, veritas.history.at(-1).cause], [MAX_HISTORY, 'reset']);
    });
  });
});
