// What a run of `adapt` tells people, besides its lines.
import { html, type Markup } from '../../base/text/markup';
import type { AdaptiveTest } from '../adaptive-test';
import { pageOf } from './page';
import { historyTable, plot } from './plot';
import type { VerdictEvent } from '../replay';
import { Series } from './series';
import { describeTally, Tally } from './tally';
import type { Veritas } from '../veritas';

interface TestRecord {
  test: AdaptiveTest;
  tally: Tally;
  series: Series;
  /** Failures of which the utility said nothing. */
  unexplained: number;
}

export class RunReport {
  private readonly records: Map<string, TestRecord>;

  constructor(
    private readonly veritas: Veritas,
    private readonly plots: boolean,
  ) {
    const open = (test: AdaptiveTest): TestRecord => ({
      test,
      tally: new Tally(),
      series: new Series(),
      unexplained: 0,
    });
    this.records = new Map(veritas.set.tests.map((test) => [test.name, open(test)]));
  }

  add({ time, channel, data }: VerdictEvent): void {
    const record = this.records.get(channel) as TestRecord;
    record.tally.add(record.test, data);
    if (data.fault === 'unexplained') record.unexplained += 1;
    if (this.plots) record.series.add({ time, ...data });
  }

  summary(): string[] {
    return [...this.records.values()].map(({ test, tally }) => `${test.name}: ${describeTally(tally)}`);
  }

  /** Signs of a misspelt property. */
  warnings(): string[] {
    return [...this.records.values()].flatMap(({ test, tally, unexplained }) => {
      const subject = `the test "${test.name}"`;
      if (tally.readings === 0) return `no event was for ${subject}`;
      if (tally.numbers === 0) return `no event has a number in "${test.measure}", which ${subject} measures`;
      if (unexplained === 0 || test.utilities.length === 0) return [];
      const names = test.utilities.map(({ measure }) => `"${measure}"`).join(' or ');
      return `${subject} learnt nothing from failures with no number in ${names}, which came to ${unexplained}`;
    });
  }

  page(title: string): string {
    const section = ({ test, tally, series }: TestRecord): Markup => {
      const changes = this.veritas.history.filter((change) => change.test === test.name);
      return html`<h2>${test.name}${test.invariant && html` <small>invariant</small>`}</h2>
        <p>${describeTally(tally)}</p>
        ${tally.readings > 0 && plot(test, series.points, elapsed)}
        ${
          changes.length > 0 &&
          html`<details>
            <summary>Latest changes</summary>
            ${historyTable(changes, elapsed)}
          </details>`
        }`;
    };
    return pageOf(title, [...this.records.values()].map(section));
  }
}

/** Such as `00:00:30`, or `2d 04:10:00`. */
function elapsed(time: number): string {
  const days = Math.floor(time / 86_400_000);
  const clock = new Date(time).toISOString().slice(11, time < 10_000 && time % 1000 ? 23 : 19);
  return days > 0 ? `${days}d ${clock}` : clock;
}
