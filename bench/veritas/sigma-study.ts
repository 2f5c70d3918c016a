// The paper's experiment: mean fitness for the control and each sigma of Table 4.
import type { Mode, Sigma, TestSet } from '../../lib/adaptive/adaptive-test';
import { anova, mannWhitney, mean } from '../support/statistics';
import { printTable } from '../support/measure';
import type { CaseStudy } from './case-studies';
import { judgeAll, simulate } from './runs';
import type { Reading } from './systems/world';

const LEVEL = 0.05;
const SIGMAS: Sigma[] = [1, 2, 4, 8, 12, 'random', 'saw'];

export interface Sample {
  label: string;
  /** One mean for each replicate. */
  fitness: number[];
}

export interface SigmaStudy {
  control: Sample;
  /** As in the paper, each setting has runs of its own. */
  treated: Record<Mode, Sample[]>;
  /** Each setting on the control's runs, which shows effects that the spread between runs would hide. */
  paired: Record<Mode, Sample[]>;
  goal: number[];
}

const labelOf = (sigma: Sigma): string => (sigma === 'saw' ? 'SAW' : String(sigma));

export function runSigmaStudy(study: CaseStudy, set: TestSet, replicates: number): SigmaStudy {
  const runsOf = (series: string): Reading[][] =>
    Array.from({ length: replicates }, (_, replicate) => simulate(study, { series, replicate, drift: 1 }));
  const sample = (label: string, runs: Reading[][], settings?: Partial<TestSet>): Sample => ({
    label,
    fitness: runs.map((readings, seed) =>
      mean(
        judgeAll({ ...set, ...settings, seed }, readings, !settings)
          .flat()
          .map(({ verdict }) => verdict.fitness),
      ),
    ),
  });
  const shared = runsOf('control');
  const result: SigmaStudy = {
    control: sample('Control', shared),
    treated: { safe: [], paper: [] },
    paired: { safe: [], paper: [] },
    goal: shared.map((readings) => Number(readings.at(-1)?.[study.goal.measure])),
  };
  for (const sigma of SIGMAS) {
    const own = runsOf(`sigma ${sigma}`);
    for (const mode of ['safe', 'paper'] as const) {
      result.treated[mode].push(sample(labelOf(sigma), own, { mode, sigma }));
      result.paired[mode].push(sample(labelOf(sigma), shared, { mode, sigma }));
    }
  }
  return result;
}

export interface Findings {
  /** ANOVA over the control and all settings, and over the settings alone. */
  withControl: ReturnType<typeof anova>;
  amongSigmas: ReturnType<typeof anova>;
  /** Two-sided, for each setting against the control, and for each two settings. */
  againstControl: { p: number; isBetter: boolean }[];
  betweenSigmas: number[];
  adaptingWins: boolean;
  sigmaIsIdle: boolean;
}

export function findingsOf(control: Sample, treated: Sample[]): Findings {
  const groups = treated.map(({ fitness }) => fitness);
  const [withControl, amongSigmas] = [anova([control.fitness, ...groups]), anova(groups)];
  const againstControl = groups
    .map((group) => mannWhitney(group, control.fitness))
    .map(({ p, z }) => ({ p, isBetter: z > 0 }));
  const betweenSigmas = groups.flatMap((group, at) =>
    groups.slice(at + 1).map((other) => mannWhitney(group, other).p),
  );
  return {
    withControl,
    amongSigmas,
    againstControl,
    betweenSigmas,
    adaptingWins: withControl.p < LEVEL && againstControl.every(({ p, isBetter }) => isBetter && p < LEVEL),
    // Of 21 tests at 0.05, one would reject by chance alone, so these take Bonferroni's correction.
    sigmaIsIdle: amongSigmas.p >= LEVEL && betweenSigmas.every((p) => p >= LEVEL / betweenSigmas.length),
  };
}

const pText = (p: number): string => (p < 0.001 ? p.toExponential(0) : p.toFixed(3));
const verdictText = (holds: boolean): string => (holds ? 'HOLDS' : 'DOES NOT HOLD');

export function printSigmaStudy({ control, treated, paired }: SigmaStudy, mode: Mode): void {
  const findings = findingsOf(control, treated[mode]);
  const { withControl, amongSigmas, againstControl, betweenSigmas } = findings;
  const gains = paired[mode].map(({ fitness }) => mean(fitness) - mean(control.fitness));
  console.log(`Mean fitness, with mode: ${mode}\n`);
  printTable([
    ['Sigma', 'Mean', 'p against the control', "Gain on the control's runs"],
    [control.label, mean(control.fitness).toFixed(4), '', ''],
    ...treated[mode].map(({ label, fitness }, at) => [
      label,
      mean(fitness).toFixed(4),
      pText(againstControl[at]?.p ?? NaN),
      (gains[at] ?? NaN).toFixed(5),
    ]),
  ]);
  const anovaText = ({ f, degrees, p }: Findings['withControl']): string =>
    `ANOVA F(${degrees.join(', ')}) = ${f.toFixed(2)}, p = ${pText(p)}`;
  const wins = againstControl.filter(({ p, isBetter }) => isBetter && p < LEVEL).length;
  const differing = betweenSigmas.filter((p) => p < LEVEL).length;
  console.log(
    `Adapting beats the control: ${verdictText(findings.adaptingWins)}. ${anovaText(withControl)}; ${wins} of ${againstControl.length} settings are better by Mann-Whitney.`,
  );
  console.log(
    `Sigma makes no difference: ${verdictText(findings.sigmaIsIdle)}. ${anovaText(amongSigmas)}; ${differing} of ${betweenSigmas.length} pairs have p < ${LEVEL}, ` +
      `and the least p is ${pText(Math.min(...betweenSigmas))}, against ${pText(LEVEL / betweenSigmas.length)} by Bonferroni.\n`,
  );
}
