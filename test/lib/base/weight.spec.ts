import assert from 'node:assert/strict';
import { weightOf } from '../../../lib/base/structures/weight';

describe('the weight of data', () => {
  const text = 'x'.repeat(10_000);

  it('counts a text however deep it lies, and the bytes of a buffer', () => {
    let nested: unknown = text;
    for (let depth = 0; depth < 150; depth++) nested = depth % 2 ? [nested] : { nested };
    for (const value of [nested, { image: Buffer.from(text) }])
      assert.ok(weightOf(value) > 10_000 && weightOf(value) < 20_000);
  });

  it('ends on a circle, and stops once it has enough', () => {
    const circle: Record<string, unknown> = {};
    Object.assign(circle, { one: circle, other: circle });
    assert.ok(Number.isFinite(weightOf(circle)));
    assert.ok(weightOf([text, text, text], 100) < 20_000);
  });
});
