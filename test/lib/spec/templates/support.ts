import assert from 'node:assert/strict';
import { createMonitor, parseSpecification } from '../../../../lib/spec';
import { expandRules } from '../../../../lib/spec/templates';

export function specificationOf(...rules) {
  const specification = parseSpecification({ name: 'rules', text: expandRules(rules) });
  assert.deepEqual(specification.warnings, []);
  return specification;
}

/** Plays `[time, event]` pairs, of which one with no event is a tick. */
export function play(specification, timeline, options = {}) {
  const monitor = createMonitor(specification, options);
  const violations = timeline.flatMap(([time, event]) => [
    ...monitor.advance(time),
    ...[event && monitor.check(event)].filter(Boolean),
  ]);
  return { monitor, violations };
}

export const refuses = (rule, event) => play(specificationOf(rule), [[0, event]]).violations.length > 0;
