import assert from 'node:assert/strict';
import { sideBySide } from '../../../lib/kernel/comparison/side-by-side';

const event = (time, data, channel = 'pump') => ({ time, channel, data });

describe('two traces side by side', () => {
  it('pair events by channel and instant, however the channels interleave', () => {
    const [lamp, on, off, late] = [event(0, 1, 'lamp'), event(0, 'on'), event(0, 'off'), event(9, 'on')];
    const { rows, first } = sideBySide([lamp, on, late], [off, lamp], { expected: on, actual: off });
    assert.deepEqual(rows, [
      { original: lamp, mutant: lamp },
      { original: on, mutant: off },
      { original: late },
    ]);
    assert.equal(first, 1);
  });

  it('mark the difference that the oracle saw, and not an ignored one or an equal event before it', () => {
    const twice = event(5, 'on');
    assert.equal(
      sideBySide([event(0, { id: 1 }), twice, twice], [event(0, { id: 2 }), twice], { expected: twice })
        .first,
      2,
    );
  });

  it('keep to the rows around it', () => {
    const original = Array.from({ length: 100 }, (_, time) => event(time, 'on'));
    const extra = event(50.5, 'on');
    const { rows, first, earlier, later } = sideBySide(original, original.toSpliced(51, 0, extra), {
      actual: extra,
    });
    assert.deepEqual(
      [rows[first], rows.length, earlier + first, earlier + rows.length + later],
      [{ mutant: extra }, 12, 51, 101],
    );
  });
});
