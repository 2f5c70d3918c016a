import assert from 'node:assert/strict';
import fc from 'fast-check';
import { EventQueue } from '../../../../lib/subjects/epl/values/event-queue';
import { SortedList, sortOrder } from '../../../../lib/subjects/epl/values/sorted-list';
import { KeyMap } from '../../../../lib/subjects/epl/values/key-map';
import { SortedNumbers } from '../../../../lib/subjects/epl/values/sorted-numbers';
import { SparseMap } from '../../../../lib/subjects/epl/values/sparse-map';

describe("the lists behind EPL's windows", () => {
  it('keeps a queue in step with a plain array, whatever is taken from it', () => {
    const step = fc.tuple(fc.constantFrom('push', 'push', 'push', 'oldest', 'remove'), fc.nat());
    const property = fc.property(fc.array(step, { minLength: 400, maxLength: 600 }), (steps) => {
      const queue = new EventQueue();
      const model: { time: number }[] = [];
      steps.forEach(([action, place], time) => {
        if (action === 'push' || model.length === 0) {
          const event = { time };
          queue.push(event, time);
          model.push(event);
        } else if (action === 'oldest') assert.equal(queue.takeOldest(), model.shift());
        else assert.ok(queue.remove(model.splice(place % model.length, 1)[0]));
        assert.equal(queue.oldestTime, model[0]?.time ?? Infinity);
        if (model.length > 0) assert.equal(queue.newestTime, model.at(-1)?.time);
      });
      assert.deepEqual(queue.toArray(), model);
    });
    fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it('finds the median of a sliding window as chunks come and go', () => {
    const values = fc
      .sample(fc.integer({ min: 0, max: 300 }), { seed: 2, numRuns: 3000 })
      .map((value, index) => (value + (index % 1000)) / 8);
    const [list, numbers] = [new SortedList<number>(sortOrder((a, b) => a - b)), new SortedNumbers()];
    values.forEach((value, index) => {
      const window = values.slice(Math.max(0, index - 399), index + 1).sort((a, b) => a - b);
      for (const each of [list, numbers]) {
        each.add(value);
        each.remove(index >= 400 ? values[index - 400] : -1);
        assert.equal(each.at(each.size >> 1), window[window.length >> 1]);
      }
      assert.equal(numbers.greatest, window.at(-1));
    });
  });

  it('keeps a map of keys in step with a Map', () => {
    const key = fc.oneof(
      fc.constantFrom('', '__proto__', 'constructor', '7', 7, '-1', 'NaN', NaN, null, 'null', '\0a'),
      fc.nat(40).map((number) => `k${number}`),
    );
    const step = fc.tuple(fc.constantFrom('set', 'set', 'delete'), key);
    const property = fc.property(fc.array(step, { minLength: 1500, maxLength: 2000 }), (steps) => {
      const [map, model] = [new KeyMap(), new Map()];
      steps.forEach(([action, its], item) => {
        assert.deepEqual([map.get(its), map.has(its)], [model.get(its), model.has(its)]);
        for (const each of [map, model]) each[action](its, item);
        if (item % 700 !== 699) return;
        map.deleteAll((other) => other % 2 === 0);
        for (const [name, other] of model) if (other % 2 === 0) model.delete(name);
      });
      assert.deepEqual([...map], [...model]);
    });
    fc.assert(property, { seed: 3, numRuns: 5 });
  });

  it('keeps few vacant entries if their keys are long', () => {
    const map = new SparseMap<string, { vacant: boolean }>(({ vacant }) => vacant);
    for (let key = 0; key < 1000; key++) map.add(`k${key}`, { vacant: false });
    for (let key = 0; key < 500; key++) map.add(`k${key}`.padEnd(12_800), { vacant: true });
    // There is room for 7,000 more, and each of these counts as 101.
    assert.ok(map.entries.size >= 1000 && map.entries.size <= 1070, `${map.entries.size}`);
  });

  it('keeps a list sorted across its chunks', () => {
    const values = fc.sample(fc.integer({ min: 0, max: 700 }), { seed: 5, numRuns: 3000 });
    const list = new SortedList<number>(sortOrder((a, b) => a - b));
    for (const value of values) list.add(value);
    for (const value of [...values.slice(0, 2000), -1, 0.5, 701]) list.remove(value);
    const expected = values.slice(2000).sort((a, b) => a - b);
    assert.deepEqual(list.toArray(), expected);
    list.seek(350);
    assert.equal(
      list.next(),
      expected.find((value) => value >= 350),
    );
    assert.deepEqual(
      [list.size, list.first(), list.at(500), list.last()],
      [1000, expected[0], expected[500], expected[999]],
    );
  });
});
