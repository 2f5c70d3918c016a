import { createMonitor, parseSpecification } from '../../../lib/spec';

export const parse = (text) => parseSpecification({ name: 'spec.rml', text });

/** Declares each name as the event `{event: name}`. */
export const declare = (names) =>
  [...names].map((name) => `${name} matches {event:'${name}'};`).join(' ') + '\n';

/** Events for `declare`, one for each letter. */
export const letters = (text) => [...text].map((event) => ({ event }));

/** `accepted`, `pending`, or the index of the first violation. */
export function judge(text, events, options = {}) {
  const monitor = createMonitor(parse(text), options);
  for (const event of events) {
    const violation = monitor.check(event);
    if (violation) return violation.index;
  }
  return monitor.verdict();
}
