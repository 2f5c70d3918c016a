import assert from 'node:assert/strict';
import { historyTable, plot } from '../../../lib/adaptive/report/plot';
import { Series } from '../../../lib/adaptive/report/series';
import { diffusion, steady } from '../../support/adaptive';

describe('the plot of an adaptive test', () => {
  const count = (text, part) => text.split(part).length - 1;

  it("marks each alarm and fault, keeps users' text as text, and has a place for any reading", () => {
    const { feed, veritas } = diffusion({ name: '<b>', context: 'mode' });
    const history = [
      ...steady(3, 12).map((reading) => [...reading, { mode: '<i>' }]),
      [undefined, 1],
      [1e308, 0],
      [-1e308, 0],
    ];
    const points = feed(history).map((verdict, time) => ({ time, ...verdict }));
    const text =
      plot(veritas.set.tests[0], points, String).markup + historyTable(veritas.history, String).markup;
    // The legend has one of each.
    assert.deepEqual([count(text, 'class="alarm"'), count(text, 'class="fault"')], [2, 4]);
    assert.doesNotMatch(text, /<b>|<i>|NaN|Infinity/);
  });

  it('scales to the readings of a test that has one bound', () => {
    const { feed, veritas } = diffusion({ invariant: true, lower: null, expected: null, safety: null });
    const points = feed(steady(5, 2)).map((verdict, time) => ({ time, ...verdict }));
    assert.match(plot(veritas.set.tests[0], points, String).markup, />2<\/text.*>10<\/text/s);
  });

  it('holds a long history in few points, and loses no lone fault', () => {
    const series = new Series(100);
    for (let time = 0; time < 10_000; time++)
      series.add({ time, passed: time !== 4321, fault: time === 4321 ? 'violated' : undefined });
    const { points } = series;
    assert.ok(points.length > 50 && points.length <= 100);
    assert.deepEqual(
      points.filter(({ fault }) => fault).map(({ time }) => time),
      [4321],
    );
    assert.ok(points.every(({ time }, at) => at === 0 || time > points[at - 1].time));
  });
});
