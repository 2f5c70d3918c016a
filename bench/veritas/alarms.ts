// What the paper leaves unmeasured: false alarms under harmless drift, and faults that are still caught.
import type { TestSet } from '../../lib/adaptive/adaptive-test';
import type { Outcome } from '../../lib/adaptive/veritas';
import { seededRandom } from '../../lib/base/random/seeded';
import { median, printTable, whole } from '../support/measure';
import type { CaseStudy } from './case-studies';
import { judgeAll, simulate, type Run } from './runs';

const DRIFTS = { none: 0, half: 0.5, full: 1 };
/** A fault strikes in this part of a run, when the tests have had some drift to learn. */
const ONSET = { from: 0.3, to: 0.55 };

type Contenders<Value> = Record<'fixed' | 'adaptive' | 'paper', Value>;

function judged(study: CaseStudy, set: TestSet, run: Run): Contenders<Outcome[][]> {
  const readings = simulate(study, run);
  const seeded = { ...set, seed: run.replicate };
  return {
    fixed: judgeAll(seeded, readings, true),
    adaptive: judgeAll(seeded, readings),
    paper: judgeAll({ ...seeded, mode: 'paper' }, readings),
  };
}

export function countFalseAlarms(
  study: CaseStudy,
  set: TestSet,
  replicates: number,
  drift: number,
): Contenders<number> {
  const counts = { fixed: 0, adaptive: 0, paper: 0 };
  for (let replicate = 0; replicate < replicates; replicate++) {
    const outcomes = judged(study, set, { series: 'alarms', replicate, drift });
    for (const contender of ['fixed', 'adaptive', 'paper'] as const)
      counts[contender] += outcomes[contender]
        .flat()
        .filter(({ verdict }) => !verdict.passed && !verdict.fault).length;
  }
  return counts;
}

export interface Catches {
  /** Steps from the fault's onset to its first report, in the runs that had one. */
  delays: Contenders<number[]>;
  /** Runs in which the fixed tests caught it and the adaptive ones did not. */
  missed: number;
  /** Runs in which the same adaptive tests raised a fault at that time though none was put in. */
  byChance: number;
  /** Over all tests: the faults that fixed tests raised, and of those, the ones that the others did not, or called masked. */
  readings: { fixed: number; lost: number; masked: number; lostByPaper: number };
}

export function countCatches(study: CaseStudy, set: TestSet, replicates: number): Map<string, Catches> {
  const catches = new Map<string, Catches>();
  for (let replicate = 0; replicate < replicates; replicate++) {
    const run = { series: 'faults', replicate, drift: 1 };
    const sound = judgeAll({ ...set, seed: replicate }, simulate(study, run));
    for (const [kind, witnesses] of Object.entries(study.faults)) {
      const share = ONSET.from + seededRandom(replicate, kind)() * (ONSET.to - ONSET.from);
      const step = Math.round(share * study.steps);
      const delayOf = (outcomes: Outcome[][]): number =>
        outcomes
          .slice(step)
          .findIndex((each) => each.some(({ test, verdict }) => verdict.fault && witnesses.includes(test)));
      const outcomes = judged(study, set, { ...run, fault: { kind, step } });
      const found = catches.get(kind) ?? noCatches();
      catches.set(kind, found);
      for (const contender of ['fixed', 'adaptive', 'paper'] as const)
        if (delayOf(outcomes[contender]) >= 0) found.delays[contender].push(delayOf(outcomes[contender]));
      found.missed += Number(delayOf(outcomes.fixed) >= 0 && delayOf(outcomes.adaptive) < 0);
      found.byChance += Number(delayOf(sound) >= 0);
      compareReadings(outcomes, found.readings);
    }
  }
  return catches;
}

const noCatches = (): Catches => ({
  delays: { fixed: [], adaptive: [], paper: [] },
  missed: 0,
  byChance: 0,
  readings: { fixed: 0, lost: 0, masked: 0, lostByPaper: 0 },
});

function compareReadings(outcomes: Contenders<Outcome[][]>, counts: Catches['readings']): void {
  const [adaptive, paper] = [outcomes.adaptive.flat(), outcomes.paper.flat()];
  outcomes.fixed.flat().forEach(({ verdict }, at) => {
    if (!verdict.fault) return;
    counts.fixed += 1;
    counts.lost += Number(!adaptive[at]?.verdict.fault);
    counts.masked += Number(adaptive[at]?.verdict.fault === 'masked');
    counts.lostByPaper += Number(!paper[at]?.verdict.fault);
  });
}

export function printFalseAlarms(study: CaseStudy, set: TestSet, replicates: number): void {
  console.log(`False alarms in ${replicates} runs with no fault put in:\n`);
  const rows = Object.entries(DRIFTS).map(([label, drift]) => {
    const { fixed, adaptive, paper } = countFalseAlarms(study, set, replicates, drift);
    return [
      label,
      whole(fixed),
      whole(adaptive),
      `${(100 * (1 - adaptive / fixed)).toFixed(1)}%`,
      whole(paper),
    ];
  });
  printTable([['Drift', 'Fixed', 'Adaptive', 'Fewer by', "Paper's rule"], ...rows]);
}

export function printCatches(study: CaseStudy, set: TestSet, replicates: number): void {
  const catches = [...countCatches(study, set, replicates)];
  const caught = (delays: number[]): string =>
    delays.length > 0 ? `${delays.length} (${median(delays)})` : '0';
  console.log(
    `Runs of ${replicates} in which a fault was caught under full drift (and after how many steps, by the median):\n`,
  );
  printTable([
    ['Fault', 'Fixed', 'Adaptive', 'Missed', "Paper's rule", 'Raised without it'],
    ...catches.map(([kind, { delays, missed, byChance }]) => [
      kind,
      caught(delays.fixed),
      caught(delays.adaptive),
      missed,
      caught(delays.paper),
      byChance,
    ]),
  ]);
  const sum = (count: keyof Catches['readings']): string =>
    whole(catches.reduce((total, [, { readings }]) => total + readings[count], 0));
  console.log(
    `Fixed tests raised a fault on ${sum('fixed')} readings. Adaptive tests raised none on ${sum('lost')} of them, and called ${sum('masked')} masked. ` +
      `The paper's rule raised none on ${sum('lostByPaper')}.\n`,
  );
}
