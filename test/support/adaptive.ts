import { readTests } from '../../lib/adaptive/read';
import { Veritas } from '../../lib/adaptive/veritas';
import { seededRandom } from '../../lib/base/random/seeded';

/** The paper's TC7. */
export const DIFFUSION = {
  name: 'diffusion',
  measure: 'seconds',
  utility: 'utility',
  lower: 6,
  expected: 8,
  upper: 10,
  safety: [3, 13],
};

export const setOf = (file) =>
  readTests({ name: 'tests.yaml', text: typeof file === 'string' ? file : JSON.stringify(file) });

/** One test like TC7. `feed` takes `[seconds, utility, more data]` for each event, and gives the verdicts. */
export function diffusion(changes = {}, settings = {}, options = {}) {
  const veritas = new Veritas(setOf({ ...settings, tests: [{ ...DIFFUSION, ...changes }] }), options);
  const feed = (history) =>
    history.flatMap(([seconds, utility, more], time) =>
      veritas.judge({ seconds, utility, ...more }, { time }).map(({ verdict }) => verdict),
    );
  return { veritas, feed };
}

/** `count` readings from one level to another, give or take `noise`. */
export function ramp(count, from, to, utility = 1, noise = 0.3) {
  const random = seededRandom(count, `${from} ${to}`);
  return Array.from({ length: count }, (_, at) => [
    from + ((to - from) * at) / count + noise * (2 * random() - 1),
    utility,
  ]);
}

export const steady = (count, level, utility = 1, noise = 0.3) => ramp(count, level, level, utility, noise);
export const failures = (verdicts) => verdicts.filter(({ passed }) => !passed).length;
export const boundsOf = ({ lower, expected, upper }) => [lower, expected, upper];
