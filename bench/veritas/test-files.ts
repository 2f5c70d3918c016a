// Writes a case study's tests by one rule, so that no bound is tuned to a result.
import type { CaseStudy } from './case-studies';
import { simulate } from './runs';

const CALIBRATION_RUNS = 30;
/** The share of design-time readings that may lie outside each bound. */
const TAIL = 0.001;
/** Safety thresholds lie at these multiples of the bounds, far enough out for the harmless drift to stay inside. */
const SAFETY = { lower: 1 / 3, upper: 3 };

const flow = (fields: object): string => {
  const pairs = Object.entries(fields).map(
    ([key, value]) => `${key}: ${Array.isArray(value) ? `[${value.join(', ')}]` : String(value)}`,
  );
  return `  - { ${pairs.join(', ')} }\n`;
};

/** The bounds hold nearly all healthy readings of runs without drift, as an engineer would set them at design time. */
export function testFileOf(study: CaseStudy): string {
  const readings = Array.from({ length: CALIBRATION_RUNS }, (_, replicate) =>
    simulate(study, { series: 'calibration', replicate, drift: 0 }),
  ).flat();
  const ranged = Object.entries(study.ranged).flatMap(([utility, measures]) =>
    measures.map((measure) => {
      const healthy = readings.filter((reading) => Number(reading[utility]) > 0);
      return { measure, utility, ...boundsFor(healthy.map((reading) => Number(reading[measure]))) };
    }),
  );
  const invariants = Object.entries(study.invariants).map(([measure, limits]) => ({
    name: `safe ${measure}`,
    measure,
    invariant: true,
    ...limits,
  }));
  return `context: mode\ntests:\n${[...ranged, ...study.exact, ...invariants].map(flow).join('')}`;
}

function boundsFor(values: number[]): { lower: number; upper: number; safety: number[] } {
  const sorted = Float64Array.from(values).sort();
  const cut = Math.floor(TAIL * sorted.length);
  const [low = 0, high = 0] = [sorted[cut], sorted[sorted.length - 1 - cut]];
  const places = Math.max(0, 1 - Math.floor(Math.log10(high - low || 1)));
  const tidy = (value: number, round = Math.round): number => round(value * 10 ** places) / 10 ** places;
  const [lower, upper] = [tidy(low, Math.floor), tidy(high > low ? high : low + 1, Math.ceil)];
  return { lower, upper, safety: [tidy(lower * SAFETY.lower), tidy(upper * SAFETY.upper)] };
}
