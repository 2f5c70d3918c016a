// The part of the node that needs the engine, and so is loaded on first use.
import type { AdaptiveTest, TestSet } from '../../../lib/adaptive/adaptive-test';
import type { Point } from '../../../lib/adaptive/report/series';
import type { AdaptiveState } from '../../../lib/adaptive/state';
import { describeTally, Tally } from '../../../lib/adaptive/report/tally';
import { FAULTS } from '../../../lib/adaptive/verdict';
import { Veritas, type Outcome } from '../../../lib/adaptive/veritas';
import { describeBounds, describeCause, shortNumber } from '../../../lib/adaptive/report/wording';
import type { Report } from './settings';

export { readTests } from '../../../lib/adaptive/read';
export { writeBack } from '../../../lib/adaptive/write-back';
export { joinPieces } from '../../../lib/adaptive/pieces';
export { checkState } from '../../../lib/adaptive/state';
export { truthIn } from '../../../lib/adaptive/reading';

const PLOTTED_READINGS = 300;

interface Account {
  test: AdaptiveTest;
  tally: Tally;
  points: Point[];
}

/** Running tests, with the counts and latest readings that the editor shows. */
export class LiveTests {
  readonly veritas: Veritas;
  readonly counts = { faults: 0, adaptations: 0 };
  private readonly accounts = new Map<string, Account>();

  constructor(set: TestSet, state: AdaptiveState | undefined, onWarning: (warning: string) => void) {
    this.veritas = new Veritas(set, { state, time: Date.now(), onWarning });
    for (const test of set.tests) this.accounts.set(test.name, { test, tally: new Tally(), points: [] });
  }

  *judge(msg: { topic?: unknown }): Generator<Outcome> {
    const time = Date.now();
    const outcomes = this.veritas.judgeEach(msg, {
      time,
      channel: typeof msg.topic === 'string' ? msg.topic : undefined,
    });
    for (const outcome of outcomes) {
      const { test: name, verdict } = outcome;
      const { test, tally, points } = this.accounts.get(name) as Account;
      tally.add(test, verdict);
      if (points.push({ time, ...verdict }) > PLOTTED_READINGS) points.shift();
      if (verdict.fault) this.counts.faults += 1;
      if (verdict.adapted) this.counts.adaptations += 1;
      yield outcome;
    }
  }

  /** With the first test in full, unless another is named. */
  report(name: unknown): Omit<Report, 'persistent'> {
    const accounts = [...this.accounts.values()];
    const { test, tally, points } = this.accounts.get(String(name)) ?? (accounts[0] as Account);
    return {
      frozen: this.veritas.frozen,
      tests: accounts.map((account) => ({ name: account.test.name, faults: account.tally.faults })),
      shown: {
        name: test.name,
        written: test.written,
        safety: test.safety,
        summary: describeTally(tally),
        contexts: this.veritas.boundsOf(test),
        points,
        history: this.veritas.history.filter((change) => change.test === test.name),
      },
    };
  }
}

export function explainFault({ test, verdict }: Outcome): string | undefined {
  const { fault, measured } = verdict;
  const reading = measured === null ? '' : ` (${shortNumber(measured)}; bounds ${describeBounds(verdict)})`;
  return fault && `${test}: ${FAULTS[fault]}${reading}`;
}

export function explainChange(change: NonNullable<Outcome['change']>): string {
  return `${change.test}: ${describeCause(change)}; now ${describeBounds(change.to)}`;
}
