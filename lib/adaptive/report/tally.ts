import { plural } from '../../base/text/words';
import { holds, testIn, type AdaptiveTest } from '../adaptive-test';
import type { Verdict } from '../verdict';

/** What has become of one test's readings. */
export class Tally {
  readings = 0;
  /** Readings that were numbers. */
  numbers = 0;
  faults = 0;
  falseAlarms = 0;
  /** The false alarms that the written bounds would have given. */
  fixedAlarms = 0;
  adaptations = 0;

  add(test: AdaptiveTest, { measured, passed, fault, adapted, context }: Verdict): void {
    const { written } = testIn(test, context);
    this.readings += 1;
    if (measured !== null) this.numbers += 1;
    if (adapted) this.adaptations += 1;
    if (fault) this.faults += 1;
    else if (!passed) this.falseAlarms += 1;
    if (!fault && measured !== null && !holds(written, measured)) this.fixedAlarms += 1;
  }
}

export function describeTally({ readings, faults, falseAlarms, fixedAlarms, adaptations }: Tally): string {
  const fixed = fixedAlarms === falseAlarms ? '' : ` (${fixedAlarms} with fixed bounds)`;
  const alarms = plural(falseAlarms, 'false alarm') + fixed;
  return [
    plural(readings, 'reading'),
    plural(faults, 'fault'),
    alarms,
    plural(adaptations, 'adaptation'),
  ].join(', ');
}
