import assert from 'node:assert/strict';
import { endsOf, expectationFor, withExpectation } from '../../nodes/sidebar/tests/expectation';

const [motion, other] = [{ press: 'motion' }, { press: 'other' }];
const lamp = (time) => ({ time, expect: { name: 'lamp', payload: 'on' } });
const expect = (more = {}) => ({ expect: { name: 'lamp', payload: 'on', ...more } });
const never = { never: { name: 'lamp', for: '10s' } };

describe('an output as an expectation of its test', () => {
  for (const [title, steps, event, inputs, wanted] of [
    [
      'stands after its input, and before the next of that instant',
      [motion, other],
      lamp(0),
      1,
      [motion, expect(), other],
    ],
    [
      'stands after the later input if that caused it',
      [motion, other],
      lamp(0),
      2,
      [motion, other, expect()],
    ],
    ['stands first if it came at the start', [motion], lamp(0), 0, [expect(), motion]],
    [
      'follows the expectations that are there',
      [motion, expect(), { wait: '1s' }],
      lamp(0),
      1,
      [motion, expect(), expect(), { wait: '1s' }],
    ],
    [
      'takes its time from a wait',
      [motion, { wait: '5min' }, other],
      lamp(120_000),
      1,
      [motion, expect({ within: '2min' }), { wait: '3min' }, other],
    ],
    [
      'takes all of a wait',
      [motion, { wait: '1s' }, other],
      lamp(1000),
      1,
      [motion, expect({ within: '1s' }), other],
    ],
    [
      'follows another step that lets the time pass',
      [motion, never],
      lamp(5000),
      1,
      [motion, never, expect()],
    ],
  ]) {
    it(title, () => {
      const { test, added } = withExpectation({ name: 't', steps }, { ...event, inputs });
      assert.deepEqual(test.steps, wanted);
      assert.ok('expect' in test.steps[added]);
      assert.equal(endsOf(test).at(-1), endsOf({ name: 't', steps }).at(-1));
    });
  }

  it('says the exact time in an exact test', () => {
    const { test } = withExpectation(
      { name: 't', exact: true, steps: [motion, { wait: '2s' }] },
      { ...lamp(2000), inputs: 1 },
    );
    assert.deepEqual(test.steps, [motion, expect({ after: '2s' })]);
  });

  it('leaves out an empty topic, and an id that a topic can stand for, unless the test is exact', () => {
    const said = (topic, part, exact) =>
      expectationFor({ exact }, { time: 0, channel: 'b2', data: { topic, payload: 1 } }, part);
    assert.deepEqual(said('a/b', { role: 'output' }), { topic: 'a/b', payload: 1 });
    assert.deepEqual(said('a/b', { role: 'debug' }), { name: 'b2', topic: 'a/b', payload: 1 });
    assert.deepEqual(said('', { role: 'debug' }), { name: 'b2', payload: 1 });
    assert.deepEqual(said('', { role: 'debug' }, true), { name: 'b2', payload: 1, msg: { topic: '' } });
  });
});
