import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createMonitor, parseSpecification } from '../../../../lib/spec';
import { RewritingMonitor } from '../../../../lib/spec/engine/monitor';
import { identitiesOf } from '../../../../lib/spec/rules/identity';
import { play, specificationOf } from './support';

const probe = (event, id, more) => ({ event, value: { id, ...more } });
const stored = (monitor) => JSON.parse(JSON.stringify(monitor.snapshot()));
const brief = ({ kind, time, index, variables }) => JSON.stringify([kind, time, index, variables.device]);

const [RESPONSE, HEARTBEAT, RATE, ORDER] = [
  { name: 'answer', type: 'response', after: 'start', expect: 'running', within: '3s' },
  { name: 'report', type: 'heartbeat', event: 'start', every: '5s' },
  { name: 'rest', type: 'rate', event: 'start', max: 2, within: '4s' },
  { name: 'prime', type: 'order', never: 'flow', before: 'running', until: 'start' },
].map((rule) => ({ ...rule, per: 'payload.id' }));
const RULES = [RESPONSE, HEARTBEAT, RATE, ORDER, { ...RESPONSE, name: 'any answer', per: undefined }];

const timelines = fc
  .array(fc.tuple(fc.nat(1500), fc.constantFrom('start', 'running', 'flow', 'other'), fc.nat(3)), {
    minLength: 5,
    maxLength: 40,
  })
  .map((steps) => {
    let time = 0;
    return steps.map(([gap, name, id]) => [(time += gap), probe(name, id)]);
  });

describe('the state of rules', () => {
  const specification = specificationOf(...RULES);

  it('gives the violations of their one intersection, also from a snapshot of that', () => {
    const property = fc.property(timelines, fc.nat(40), (timeline, cut) => {
      const whole = new RewritingMonitor(specification, {});
      const feed = (steps) =>
        steps.flatMap(([time, event]) => [...whole.advance(time), whole.check(event) ?? []].flat());
      const before = feed(timeline.slice(0, cut));
      const snapshot = stored(whole);
      const after = feed(timeline.slice(cut));
      const sorted = (violations) => violations.map(brief).sort();
      assert.deepEqual(sorted(play(specification, timeline).violations), sorted([...before, ...after]));
      assert.deepEqual(
        sorted(play(specification, timeline.slice(cut), { snapshot }).violations),
        sorted(after),
      );
    });
    fc.assert(property, { seed: 24, numRuns: 60 });
  });

  it('outlasts new, removed, moved and renamed rules, and only an edited one starts afresh', () => {
    const timeline = [probe('start', 1), probe('running', 1), probe('start', 2)].map((event) => [0, event]);
    const snapshot = stored(play(specificationOf(RATE, RESPONSE, HEARTBEAT, ORDER), timeline).monitor);
    const edited = specificationOf(
      { type: 'range', event: 'start', field: 'payload.id', max: 9 },
      { ...ORDER, name: 'renamed' },
      { ...HEARTBEAT, every: '6s' },
      RESPONSE,
    );
    const { violations } = play(edited, [[10, probe('flow', 1)], [60_000]], { snapshot });
    assert.deepEqual(
      violations.map(({ rule, device, time }) => [rule.name, device, time]),
      [['answer', 2, 3000]],
    );
  });

  it('has a key that follows meaning, and not names or comments', () => {
    const keyOf = (rule) => identitiesOf(specificationOf(rule))[0].key;
    const edits = [{ within: '4s' }, { after: 'stop' }, { per: 'payload.n' }, { per: undefined }, {}];
    assert.equal(new Set(edits.map((edit) => keyOf({ ...RESPONSE, ...edit }))).size, edits.length);
    assert.equal(keyOf({ ...RESPONSE, name: 'other' }), keyOf(RESPONSE));
    const written = (text) => identitiesOf(parseSpecification({ name: 'it', text }))[0].key;
    assert.equal(written('a matches {v:1}; Main = a*;'), written('// Note\nb matches {v:1};\nMain = b*;'));
    assert.notEqual(written('a matches {v:1}; Main = a*;'), written('a matches {v:1}; Main = a+;'));
  });

  it('puts off only the deadlines that fall before a time', () => {
    const { monitor } = play(specificationOf(RESPONSE, HEARTBEAT), [[0, probe('start', 1)]]);
    monitor.postpone(4000);
    assert.deepEqual(
      monitor.advance(9000).map(({ time }) => time),
      [4000, 5000],
    );
  });

  describe('with little memory', () => {
    const within = (parts, ...rules) => {
      const monitor = createMonitor(specificationOf(...rules), { room: () => parts - monitor.footprint });
      return monitor;
    };

    it('holds a large event abridged, with its small fields whole', () => {
      const monitor = within(1000, HEARTBEAT);
      monitor.check(probe('start', 'cam', { image: 'x'.repeat(1e6), pixels: Array(1e5).fill(0), lux: 7 }));
      const [{ history }] = monitor.advance(6000);
      assert.ok(JSON.stringify(history).length < 2500);
      assert.deepEqual([history[0].event.value.id, history[0].event.value.lux], ['cam', 7]);
    });

    it('refuses a new device when it is full, and goes on judging the others', () => {
      const monitor = within(1000, HEARTBEAT, RULES[4]);
      let count = 0;
      let refusal;
      while (!(refusal = monitor.check(probe('start', count)))) count += 1;
      assert.match(refusal.reason, /^the rule "report" cannot judge the event: the monitor's memory is full/);
      assert.equal(monitor.check(probe('running', 0)) ?? monitor.check(probe('start', 0)), undefined);
      assert.equal(monitor.advance(5001).length, count + 1);
    });

    it('leaves room for new devices, however large the events of the others are', () => {
      const monitor = within(1000, HEARTBEAT);
      for (let at = 0; at < 1000; at += 1)
        monitor.check(probe('start', at % 100, { note: 'x'.repeat(2000) }));
      for (let id = 100; id < 200; id += 1) assert.equal(monitor.check(probe('start', id)), undefined);
    });

    it('counts long ids by their size', () => {
      const monitor = within(1000, HEARTBEAT);
      const taken = Array.from({ length: 50 }, (_, id) => monitor.check(probe('start', `${id}`.repeat(1e5))));
      assert.ok(taken.filter((violation) => !violation).length <= 10);
    });

    it('forgets idle devices to make room, which changes no violation', () => {
      const timeline = Array.from({ length: 3000 }, (_, at) => [
        at * 200,
        probe('start', at % 7 ? at : at % 400),
      ]);
      const monitor = within(1000, RESPONSE, HEARTBEAT, RATE);
      const found = timeline.flatMap(([time, event]) =>
        [...monitor.advance(time), monitor.check(event) ?? []].flat(),
      );
      const unlimited = play(specificationOf(RESPONSE, HEARTBEAT, RATE), timeline);
      assert.deepEqual(found.map(brief), unlimited.violations.map(brief));
      assert.ok(monitor.footprint <= 1020 && unlimited.monitor.size > 10_000);
    });
  });
});
