import assert from 'node:assert/strict';
import fc from 'fast-check';
import { expandRules } from '../../../../lib/spec/templates';
import { play, refuses, specificationOf } from './support';

const range = (event, rest = {}) => ({ type: 'range', event, max: 10, ...rest });
const probe = (event, id) => ({ event, value: { id } });

const PER_DEVICE = [
  { name: 'pumps answer', type: 'response', after: 'start', expect: 'running', within: '1h' },
  { name: 'pumps report', type: 'heartbeat', event: 'start', every: '2h' },
  { name: 'pumps rest', type: 'rate', event: 'start', max: 1, within: '1s' },
  { name: 'pumps are primed', type: 'order', never: 'flow', before: 'running' },
].map((rule) => ({ ...rule, per: 'payload.id' }));

describe('rules', () => {
  it('name events by topic, value and fields, in every shape of event', () => {
    const filter = { topic: 'a/+/#', where: { 'msg.payload.tags[1]["a b"]': ['x', 2] } };
    const rule = range(filter, { field: 'value.n' });
    const shapes = (topic, payload) => [
      { topic, value: payload },
      { data: { topic, payload } },
      { topic, payload },
    ];
    const verdicts = (topic, tag, n) =>
      shapes(topic, { n, tags: [0, { 'a b': tag }] }).map((event) => refuses(rule, event));
    assert.deepEqual(verdicts('a/b/c', 2, 11), [true, true, true]);
    for (const passing of [verdicts('a/b/c', 2, 10), verdicts('a/b/c', 'y', 11), verdicts('b/b', 2, 11)])
      assert.deepEqual(passing, [false, false, false]);
  });

  it('find a device in a whole topic, a numbered level, or a field that they also test', () => {
    for (const [event, per] of [
      ['t/+', 'topic'],
      ['t/+', 2],
      [{ where: { payload: ['a', 'b'] } }, 'payload'],
    ]) {
      const rule = { type: 'rate', event, per, max: 1, within: '1s' };
      const timeline = ['a', 'b', 'c/d', 'c/d', 'a'].map((id) => [0, { topic: `t/${id}`, value: id }]);
      assert.deepEqual(
        play(specificationOf(rule), timeline).violations.map(({ index }) => index),
        [4],
      );
    }
  });

  it('find the device in another place for each event', () => {
    const rule = {
      type: 'order',
      never: { name: 'b', per: 'payload.id' },
      before: { topic: '+d/on', per: 'd' },
    };
    const timeline = [{ topic: 'x/on' }, probe('b', 'x'), probe('b', 'y')].map((event) => [0, event]);
    assert.deepEqual(
      play(specificationOf(rule), timeline).violations.map(({ index }) => index),
      [2],
    );
  });

  it('refuse an event that lacks its device, so that a wrong "per" cannot pass', () => {
    for (const rule of PER_DEVICE)
      assert.ok(refuses(rule, { event: rule.before ?? 'start', value: { name: 1 } }), rule.name);
  });

  it('expect a numbered device as text when a topic names it', () => {
    const rule = { type: 'heartbeat', event: 'm/+n', per: 'n', every: '1s', devices: [7, '7', 8] };
    const { violations } = play(specificationOf(rule), [[900, { topic: 'm/7' }], [1500]]);
    assert.deepEqual(
      violations.map(({ variables }) => variables.device),
      ['8'],
    );
  });

  it('are named on the line that a violation quotes', () => {
    const rules = [...PER_DEVICE, range('heat', { name: 'stay cool' })];
    const events = [
      probe('start', 1),
      probe('running', 2),
      probe('start', 1),
      probe('flow', 1),
      { event: 'heat' },
    ];
    const { violations } = play(specificationOf(...rules), [...events.map((event) => [0, event]), [1e7]]);
    assert.deepEqual(
      violations.map(({ rule }) => rule.text.split('// ')[1]),
      ['pumps rest', 'pumps are primed', 'stay cool', 'pumps answer', 'pumps report'],
    );
  });

  it('keep nothing of a request once it is answered', () => {
    const sizeAfter = (count) => {
      const pairs = Array.from({ length: count }, (_, id) => [probe('start', id), probe('running', id)]);
      return play(
        specificationOf(PER_DEVICE[0]),
        pairs.flat().map((event) => [0, event]),
      ).monitor.size;
    };
    assert.equal(sizeAfter(500), sizeAfter(5));
  });

  it('look at an event no more often with many devices than with few', () => {
    const readsWith = (devices) => {
      const events = Array.from({ length: devices }, (_, id) => [
        probe('start', id),
        probe('running', id),
        probe('start', -id - 1),
      ]);
      const { monitor } = play(
        specificationOf(...PER_DEVICE),
        events.flat().map((event) => [0, event]),
      );
      monitor.advance(5000);
      let reads = 0;
      const counted = (event) => new Proxy(event, { get: (target, key) => (reads++, target[key]) });
      for (const name of ['start', 'running', 'flow'])
        assert.equal(monitor.check(counted(probe(name, 9))), undefined);
      return reads;
    };
    assert.ok(readsWith(500) <= readsWith(50));
  });

  it('work at their limits', () => {
    const devices = Array.from({ length: 1000 }, (_, index) => `sensor-${index}`);
    const heartbeat = { type: 'heartbeat', event: 'beat', per: 'payload.id', every: '1s', devices };
    const others = Array.from({ length: 99 }, (_, index) => PER_DEVICE[index % PER_DEVICE.length]);
    const { violations } = play(specificationOf(heartbeat, ...others), [
      [500, probe('beat', 'sensor-7')],
      [1200],
    ]);
    assert.equal(violations.length, 999);
  });

  it("keep users' text as text, and their numbers exact", () => {
    const pieces = [
      "'",
      '\\',
      '\n',
      '\r',
      '\u2028',
      ';',
      '//',
      'Main = all;',
      'let',
      'any',
      'é',
      '__proto__',
      '9',
      ' ',
    ];
    const text = fc
      .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 })
      .map((parts) => parts.join(''));
    const number = fc.double({ noNaN: true, noDefaultInfinity: true });
    const property = fc.property(text, text, text, number, (name, key, value, exact) => {
      const rule = range({ name, where: { [`payload["${key}"]`]: value, exact } }, { name, field: 'n' });
      const event = { event: name, value: { [key]: value }, exact };
      assert.ok(refuses(rule, { ...event, n: 11 }));
      assert.ok(!refuses(rule, { ...event, n: 10 }));
      assert.ok(!refuses(rule, { ...event, event: `${name}x`, n: 11 }));
    });
    fc.assert(property, { seed: 4, numRuns: 200 });
  });

  for (const [rule, message, path] of [
    [{ type: 'ranges' }, /"type" must be one of range, response/, ['type']],
    [{ type: 'rate', event: 'a', max: 1, witin: '1s' }, /unknown property "witin"/, ['witin']],
    [{ type: 'heartbeat', event: 'a', every: 60 }, /with its unit/, ['every']],
    [{ type: 'heartbeat', event: 'a', every: '1s', devices: ['x'] }, /needs "per"/, ['devices']],
    [{ type: 'order', never: 'a', before: { name: 'a' } }, /the same events/, ['before']],
    [{ type: 'order', never: 'a', before: { name: 'b', per: 'id' } }, /needs a "per" too/, ['never']],
    [{ type: 'range', event: 'a' }, /needs "min", "max"/, []],
    [range('a', { min: 11 }), /above "max"/, ['min']],
    [range('a/#/b'), /# for all the last/, ['event', 'topic']],
    [range('a/+room'), /per: room/, ['event', 'topic']],
    [range('a/b', { per: 2 }), /\+ as its level 2/, ['per']],
    [range('a', { field: 'a..b' }), /not a field/, ['field']],
    [range({}), /needs a name/, ['event']],
    [range({ where: { 'payload.id': 1 } }), /also uses whole/, ['field']],
  ]) {
    it(`refuse ${JSON.stringify(rule)} at its place`, () => {
      const locate = (at) => ({ file: at.join('.') });
      assert.throws(() => expandRules([range('fine'), rule], locate), {
        name: 'InputError',
        reason: new RegExp(`^rule 2: .*${message.source}`),
        place: locate([1, ...path]),
      });
    });
  }
});
