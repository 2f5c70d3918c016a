import assert from 'node:assert/strict';
import fc from 'fast-check';
import { domainsOf } from '../../../lib/generate';
import { inferDefinition } from '../../../lib/generate/infer';
import { assertAllMatch, distinct, eventsOf, read } from './support';

const infer = (events, channel = 'Bin') =>
  inferDefinition(
    events.map((data, time) => ({ time, channel, data })),
    'bins.jsonl',
  );

describe('inferring a definition', () => {
  const recorded = Array.from({ length: 60 }, (_, n) => ({
    entry: 100 + 2 * n,
    celsius: ((n * 7) % 31) / 10,
    field1: (n % 5).toFixed(2),
    state: ['open', 'shut'][n % 2],
    tag: `B-${(0xa000 + n * 333).toString(16)}`,
    at: `2024-03-01T10:${String(n).padStart(2, '0')}:00Z`,
    place: { lid: n % 2 === 0 },
    note: n % 3 === 0 ? 'a "<b>" & c' : null,
    history: [n],
  }));

  it('finds counters, ranges, choices, patterns, dates and optional fields', () => {
    const { text, warnings } = infer(recorded);
    const events = eventsOf(text);
    const column = (name) => events.map((event) => event[name]);
    assert.equal(read(text).name, 'Bin');
    assert.deepEqual(
      column('entry'),
      recorded.map(({ entry }) => entry),
    );
    assert.match(text, /name="celsius" type="Float" min="0.0" max="3.0" precision="1"/);
    assertAllMatch(column('field1'), /^[0-4]\.\d\d$/);
    assert.deepEqual(distinct(column('state')), ['open', 'shut']);
    assertAllMatch(column('tag'), /^B-[\da-f]{4}$/);
    assertAllMatch(column('at'), /^2024-03-01T10:\d\d:\d\dZ$/);
    assert.deepEqual(distinct(column('place').map(({ lid }) => lid)), [false, true]);
    assert.deepEqual(new Set(column('note')), new Set(['a "<b>" & c', undefined]));
    assert.match(warnings.join(), /left out history/);
  });

  it('allows every event that it was inferred from', () => {
    const value = fc.oneof(
      fc.integer().map((n) => n / 100),
      fc.integer(),
      fc.boolean(),
      fc.string(),
      fc.nat().map(String),
    );
    const event = fc.record(
      { a: value, b: value, c: fc.record({ d: value }) },
      { requiredKeys: ['a'], noNullPrototype: true },
    );
    fc.assert(
      fc.property(fc.array(event, { minLength: 1, maxLength: 12 }), (events) => {
        const { text } = infer(events);
        const [domain] = domainsOf(read(text));
        assert.deepEqual(
          events.filter((one) => !domain.allows([], one)),
          [],
          text,
        );
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
