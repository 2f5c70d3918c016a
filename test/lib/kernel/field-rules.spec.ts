import assert from 'node:assert/strict';
import { FieldRules } from '../../../lib/kernel/comparison/field-rules';
import { OrderedComparison } from '../../../lib/kernel/comparison/ordered';

describe('ignored fields and tolerances', () => {
  const expected = { payload: { id: 'a', celsius: 20, list: [{ at: 1 }] } };
  const changed = (change) => ({ payload: { ...expected.payload, ...change } });

  for (const [rules, change, path] of [
    [{ ignore: ['payload.id'] }, { id: 'b' }, undefined],
    [{ ignore: ['payload.id'] }, { celsius: 21 }, 'payload.celsius'],
    [{ ignore: ['payload.extra'] }, { extra: 1 }, undefined],
    [{ ignore: ['payload.list.*.at'] }, { list: [{ at: 2 }] }, undefined],
    [{ ignore: ['payload.list[*].at'] }, { list: [{ at: 2 }, { at: 3 }] }, 'payload.list.1'],
    [{ ignore: ['a: b:payload.id'] }, { id: 'b' }, undefined],
    [{ ignore: ['other:payload.id'] }, { id: 'b' }, 'payload.id'],
    [{ tolerance: { 'payload.celsius': 0.1 } }, { celsius: 20.1 }, undefined],
    [{ tolerance: { 'payload.celsius': 0.1 } }, { celsius: 20.11 }, 'payload.celsius'],
    [{ tolerance: { 'payload.celsius': 0.1 } }, { celsius: '20' }, 'payload.celsius'],
    [{ tolerance: { payload: '5%' } }, { celsius: 19 }, undefined],
    [{ tolerance: { payload: '5%' } }, { celsius: 18.9 }, 'payload.celsius'],
  ]) {
    it(`${JSON.stringify(rules)} ${path ? 'notices' : 'lets through'} ${JSON.stringify(change)}`, () => {
      assert.equal(
        new FieldRules(rules).firstDifference('a: b', expected, changed(change))?.path.join('.'),
        path,
      );
    });
  }

  const at = (time, channel = 'a') => ({ time, channel, data: 1 });
  const same = (wanted, got, rules) => {
    const comparison = new OrderedComparison(wanted, rules);
    return !got.some((event) => comparison.add(event)) && !comparison.advance(Infinity);
  };

  it('lets times be early or late by the tolerance, and no more', () => {
    const outcomes = [749, 750, 1250, 1251].map((time) =>
      same([at(1000)], [at(time)], { tolerance: { time: '250ms' } }),
    );
    assert.deepEqual(outcomes, [false, true, true, false]);
  });

  it('can leave a channel out', () => {
    assert.ok(same([at(1, 'log'), at(2)], [at(2), at(3, 'log')], { ignore: ['log:*'] }));
  });
});
