import assert from 'node:assert/strict';
import fc from 'fast-check';
import { EventQueue } from '../../../lib/epl/windows/event-queue';
import { SortedList } from '../../../lib/epl/windows/sorted-list';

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

  it('keeps a sorted list in order across its blocks', () => {
    const property = fc.property(
      fc.uniqueArray(fc.integer(), { minLength: 1500, maxLength: 2000 }),
      (numbers) => {
        const list = new SortedList<number>((a, b) => a - b);
        for (const number of numbers) list.add(number);
        const unwanted = (number) => number < 0 || number % 3 === 0;
        for (const number of numbers.filter(unwanted)) list.remove(number);
        const model = numbers.filter((number) => !unwanted(number)).sort((a, b) => a - b);
        assert.deepEqual(list.toArray(), model);
        assert.deepEqual(
          model.map((_, index) => list.at(index)),
          model,
        );
        assert.deepEqual([list.first, list.last, list.size], [model[0], model.at(-1), model.length]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 3 });
  });
});
