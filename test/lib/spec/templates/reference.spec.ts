// Each template against a direct statement of what it promises.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { play, specificationOf } from './support';

const T = 5000;

/** A reference has `refuses(kind, device, time, value)`, and keeps deadlines by device in `due`. */
const TEMPLATES = {
  range: {
    rule: (of) => ({ type: 'range', event: of('a'), field: 'payload.v', min: -1, max: 2 }),
    reference: () => (kind, _device, _time, value) =>
      kind === 'a' && !(typeof value === 'number' && value >= -1 && value <= 2),
  },
  response: {
    rule: (of) => ({ type: 'response', after: of('a'), expect: of('b'), within: '5s' }),
    reference: (due) => (kind, device, time) => {
      if (kind === 'a' && !due.has(device)) due.set(device, time + T);
      if (kind === 'b') due.delete(device);
    },
  },
  heartbeat: {
    rule: (of, devices) => ({ type: 'heartbeat', event: of('a'), every: '5s', devices }),
    reference(due, expected) {
      for (const device of expected) due.set(device, T);
      return (kind, device, time) => void (kind === 'a' && due.set(device, time + T));
    },
  },
  rate: {
    rule: (of) => ({ type: 'rate', event: of('a'), max: 2, within: '5s' }),
    reference() {
      const passed = [];
      return (kind, device, time) => {
        if (kind !== 'a') return false;
        if (passed.filter((hit) => hit.device === device && time - hit.time < T).length >= 2) return true;
        passed.push({ device, time });
      };
    },
  },
  order: orderUntil(undefined),
  'order, until a third event': orderUntil('c'),
  'order, once for each permit': orderUntil('b'),
};

function orderUntil(last) {
  return {
    rule: (of) => ({ type: 'order', never: of('b'), before: of('a'), until: last && of(last) }),
    reference() {
      const allowed = new Set();
      return (kind, device) => {
        if (kind === 'b' && !allowed.has(device)) return true;
        if (kind === 'a') allowed.add(device);
        if (kind === last) allowed.delete(device);
      };
    },
  };
}

const KEYINGS = {
  'as a whole': { of: (kind) => kind },
  'per field': { per: 'payload.id', of: (kind) => ({ channel: kind }) },
  'per topic level': { per: 'unit', of: (kind) => `site/+unit/${kind}` },
};

const steps = fc.array(
  fc.record({
    gap: fc.constantFrom(0, 0, 1000, 2000, 4999, T, 5001, 12_000),
    kind: fc.constantFrom('a', 'a', 'b', 'c', 'other'),
    id: fc.constantFrom('x', 'y', 'z'),
    v: fc.constantFrom(-2, -1, 0, 2, 2.5, 'n/a', null, undefined),
    isLine: fc.boolean(),
  }),
  { maxLength: 30, size: 'max' },
);

function eventOf({ kind, id, v, isLine }, time) {
  const [topic, payload] = [`site/${id}/${kind}`, v === undefined ? { id } : { id, v }];
  return isLine ? { time, channel: kind, data: { topic, payload } } : { event: kind, value: payload, topic };
}

describe('a template agrees with its reference', () => {
  for (const [name, { rule, reference }] of Object.entries(TEMPLATES)) {
    for (const [keying, { per, of }] of Object.entries(KEYINGS)) {
      it(`${name}, ${keying}`, () => {
        const devices = per && ['x', 'mute'];
        const specification = specificationOf({ ...rule(of, devices), per });
        const property = fc.property(steps, (given) => {
          const due = new Map();
          const refuses = reference(due, devices ?? ['all']);
          const [timeline, expected] = [[], []];
          let time = 0;
          for (const step of [...given, { gap: 60_000, kind: 'other', id: 'x' }]) {
            time += step.gap;
            for (const [device, deadline] of [...due].sort(([, a], [, b]) => a - b))
              if (deadline < time && due.delete(device)) expected.push(['deadline', deadline]);
            if (refuses(step.kind, per ? step.id : 'all', time, step.v)) expected.push(['event', time]);
            timeline.push([time, eventOf(step, time)]);
          }
          const { violations } = play(specification, timeline);
          assert.deepEqual(
            violations.map(({ kind, time }) => [kind, time]),
            expected,
          );
        });
        fc.assert(property, { seed: 4, numRuns: 100 });
      });
    }
  }
});
