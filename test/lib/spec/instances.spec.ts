import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createMonitor } from '../../../lib/spec';
import { parse } from './support';

const TYPES = `a(v) matches {event:'a', v:v}; b(v) matches {event:'b', v:v}; c(v) matches {event:'c', v:v};
about(v) matches a(v) | b(v) | c(v);\n`;
const [a, b, c] = [...'abc'].map((event) => (v) => ({ event, v }));

/** The same specification, for which the engine keeps no index and takes no short cut. */
function unindexed(specification) {
  const compiled = specification.program.compiled.map((part) => ({
    ...part,
    hole: undefined,
    moves: undefined,
    bare: undefined,
    spawns: false,
  }));
  return { ...specification, program: { ...specification.program, compiled } };
}

const { part } = fc.letrec((tie) => ({
  use: fc.constantFrom('b(x)', 'b(x)', 'c(x)', 'c(x)', 'a(x)', 'b(_)', 'c(0)', 'c(y)', 'about(x)'),
  part: fc.oneof(
    { maxDepth: 3 },
    tie('use'),
    fc
      .tuple(
        tie('part'),
        fc.constantFrom('*', '?', '+', '!', '{2}', ' within 3ms', ' within 7ms', ' all', ' quiet 2ms'),
      )
      .map(([body, suffix]) => `((${body})${suffix})`),
    fc
      .tuple(tie('part'), fc.constantFrom('', '', '|', '\\/', '/\\'), tie('part'))
      .map(([left, operator, right]) => `((${left}) ${operator} (${right}))`),
  ),
}));
const spine = fc.constantFrom(
  '(P | Each)',
  '(Each | P)',
  '(about(x) >> P : Each)',
  '((Each | P) /\\ (about(x) >> Q all))',
  '((b(_) >> P all) /\\ (Q | Each))',
  '(P | Each | Q)',
  '(b(x)?) (P | Each)',
  '((P | Each) within 9ms)',
  '(P | Each)?',
  '(P \\/ (Q | Each))',
);
const specifications = fc
  .tuple(
    spine,
    part,
    part,
    fc.constantFrom('Each', 'Each!', 'Each c(1)', 'Each /\\ Each!', 'about(_) >> Each'),
  )
  .map(
    ([form, p, q, main]) =>
      `${TYPES}Main = ${main}; Each = {let x, y; (a(x)) (${form.replace('P', `(${p})`).replace('Q', `(${q})`)})}?;`,
  );
const steps = fc.array(
  fc.record({ event: fc.constantFrom('a', 'a', 'b', 'c'), v: fc.nat(3), gap: fc.nat(3) }),
  { minLength: 30 },
);

function outcomes(monitor, trace, { between = (same) => same, tick = false } = {}) {
  return trace.map(({ gap, ...event }) => {
    const times = tick
      ? Array.from({ length: 2 * gap }, (_, half) => monitor.time + (half + 1) / 2)
      : [monitor.time + gap];
    const missed = times.flatMap((time) => monitor.advance(time)).concat(monitor.advance(monitor.time));
    const violation = monitor.check(event);
    const outcome = {
      missed: missed.map(({ time }) => time),
      refused: violation?.kind,
      verdict: monitor.verdict(),
    };
    monitor = between(monitor);
    return { outcome, explanations: [missed, violation?.history, violation?.variables] };
  });
}

describe('indexed instances', () => {
  const runs = { seed: 4, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };
  const verdicts = (results) => results.map(({ outcome }) => outcome);

  it('give the verdicts of the plain state, however the clock moves', () => {
    const seen = { taken: 0, missed: 0 };
    const property = fc.property(specifications, steps, (text, trace) => {
      const specification = parse(text);
      const expected = verdicts(outcomes(createMonitor(unindexed(specification)), trace, { tick: true }));
      assert.deepEqual(verdicts(outcomes(createMonitor(specification), trace)), expected);
      seen.taken += expected.filter(({ refused }) => !refused).length;
      seen.missed += expected.flatMap(({ missed }) => missed).length;
    });
    fc.assert(property, runs);
    assert.ok(seen.taken > 5000 && seen.missed > 500, JSON.stringify(seen));
  });

  it('go on from a snapshot as though there had been none', () => {
    const property = fc.property(specifications, steps, (text, trace) => {
      const specification = parse(text);
      const between = (monitor) =>
        createMonitor(specification, { snapshot: JSON.parse(JSON.stringify(monitor.snapshot())) });
      assert.deepEqual(
        verdicts(outcomes(createMonitor(specification), trace, { between })),
        verdicts(outcomes(createMonitor(specification), trace)),
      );
    });
    fc.assert(property, { ...runs, numRuns: runs.numRuns / 4 });
  });

  for (const form of [
    'b(x) | Main',
    'Main | b(x)',
    '(Main | b(x)) /\\ (about(x) >> b(x) all)',
    'about(x) >> b(x) within 1s : Main',
    'b(x) c(y) | Main',
  ]) {
    it(`keep ${form} from reading an event once for each instance`, () => {
      const readsAmong = (instances) => {
        const monitor = createMonitor(parse(`${TYPES}Main = {let x, y; a(x) (${form})}?;`));
        for (let v = 0; v < instances; v++) monitor.check(a(v));
        let reads = 0;
        const counted = (event) => new Proxy(event, { get: (target, key) => (reads++, target[key]) });
        for (const event of [b(instances >> 1), a(instances)])
          assert.equal(monitor.check(counted(event)), undefined);
        return reads;
      };
      assert.equal(readsAmong(3000), readsAmong(10));
    });
  }

  it('refuse an event that would pass the limit of size, and go on', () => {
    const monitor = createMonitor(parse(`${TYPES}Main = {let x; a(x) (b(x) | Main)}?;`), { maxSize: 20 });
    const refused = Array.from({ length: 30 }, (_, v) => monitor.check(a(v))).filter(Boolean);
    assert.match(refused[0].reason, /limit of 20 parts/);
    assert.equal(monitor.check(b(0)) ?? monitor.check(a(99)), undefined);
  });
});

describe('an explanation', () => {
  const text = `${TYPES}Main = {let id; a(id) (Job<id> | Main)}?;\nJob<id> = b(id) c(id) within 5s;`;
  const busy = () => {
    const monitor = createMonitor(parse(text));
    for (let id = 0; id < 100; id++) monitor.check(a(id));
    monitor.advance(1000);
    monitor.check(b(7));
    for (let id = 100; id < 200; id++) monitor.check(a(id));
    return monitor;
  };
  const history = [
    { index: 7, time: 0, event: a(7) },
    { index: 100, time: 1000, event: b(7) },
  ];
  const line = { line: 4, text: 'Job<id> = b(id) c(id) within 5s;' };

  it('of a refusal keeps to the instance concerned', () => {
    assert.deepEqual(busy().check(b(7)), {
      kind: 'event',
      index: 201,
      time: 1000,
      event: b(7),
      reason: 'expected c(7), but got {"event":"b","v":7}',
      expected: ['c(7)'],
      variables: { id: 7 },
      rule: { ...line, column: 17 },
      history,
    });
  });

  it('of a missed deadline does so too, also after a snapshot, and the others go on', () => {
    const monitor = createMonitor(parse(text), { snapshot: busy().snapshot() });
    assert.deepEqual(monitor.advance(60_000), [
      {
        kind: 'deadline',
        index: 201,
        time: 6000,
        reason: 'expected c(7) within 5 s, but the time ran out',
        expected: ['c(7)'],
        variables: { id: 7 },
        rule: { ...line, column: 23 },
        history,
      },
    ]);
    assert.equal(monitor.check(b(8)) ?? monitor.check(c(8)), undefined);
    assert.equal(monitor.check(c(9)).expected[0], 'b(9)');
  });

  it('of an event that concerns no instance names a few that are alive', () => {
    const { reason, history: recent } = busy().check(c(999));
    assert.match(reason, /^expected (\w\(\d+\), ){4}\w\(\d+\) or others/);
    assert.deepEqual(recent.at(-1).event, a(199));
  });
});
