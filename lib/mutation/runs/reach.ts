import { addTo } from '../../base/structures/groups';
import type { Variant } from '../../kernel/subject';
import type { Baseline } from './baseline';

/**
 * Gives the indexes of the scenarios that may reach a variant, in order, in a time that grows with their number only.
 * Variants that are reached in the same way share one list.
 */
export function reachAmong(baselines: Baseline[]): (variant: Variant) => readonly number[] {
  const all = [...baselines.keys()];
  const unmeasured = all.filter((at) => !baselines[at]?.reached);
  const byPoint = new Map<string, number[]>();
  for (const [at, { reached = [] }] of baselines.entries())
    for (const point of reached) addTo(byPoint, point, at);
  const byPoints = new Map<string, number[]>();
  const byScenarios = new Map<string, number[]>();
  return ({ reachedBy }) => {
    if (!reachedBy) return all;
    const points = reachedBy.join('\n');
    let scenarios = byPoints.get(points);
    if (!scenarios) {
      const found = [...new Set(unmeasured.concat(...reachedBy.map((point) => byPoint.get(point) ?? [])))];
      const key = found.sort((a, b) => a - b).join();
      scenarios = byScenarios.get(key) ?? found;
      byScenarios.set(key, scenarios);
      byPoints.set(points, scenarios);
    }
    return scenarios;
  };
}
