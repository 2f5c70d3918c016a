import { formatDuration } from '../events/duration';
import type { Violation } from './contract';
import { excerpt } from './report';
import type { Specification } from './specification';

/** What a terminal shows under a violation's reason. */
export function explanationLines(
  { rule, variables, history, time }: Violation,
  { source }: Specification,
): string[] {
  const values = Object.entries(variables).map(([name, value]) => `${name} = ${excerpt(value)}`);
  const isTimed = history.some((witness) => witness.time !== time);
  const earlier = history.map((witness) => {
    const when = isTimed ? `, ${formatDuration(time - witness.time)} before` : '';
    return `event ${witness.index + 1}${when}: ${excerpt(witness.event)}`;
  });
  return [
    ...(rule ? [`  by    ${source.name}:${rule.line}:${rule.column}: ${rule.text.trim()}`] : []),
    ...(values.length > 0 ? [`  with  ${values.join(', ')}`] : []),
    ...earlier.map((text, position) => `  ${position === 0 ? 'after' : '     '} ${text}`),
  ];
}
