import { formatDuration } from '../base/time/duration';
import type { Violation } from './contract';
import { excerpt } from './report';
import { openingOf } from './rules/wording';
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
    ...(rule?.text ? [`  by    ${source.name}:${rule.line}:${rule.column}: ${rule.text.trim()}`] : []),
    ...(values.length > 0 ? [`  with  ${values.join(', ')}`] : []),
    ...earlier.map((text, position) => `  ${position === 0 ? 'after' : '     '} ${text}`),
  ];
}

/** A violation in a run. One of a rule speaks in that rule's own words, which its expansion has as comments. */
export function describeViolation({ time, reason, rule }: Violation, specification: Specification): string {
  const { source } = specification;
  const when = `is violated at ${formatDuration(time)}`;
  const title = rule?.name;
  if (title === undefined)
    return `the specification ${when}: ${reason}${rule ? `\n  by line ${rule.line}: ${rule.text.trim()}` : ''}`;
  const heading = `// ${title}: `;
  const meaning = source.text
    .split('\n')
    .find((line) => line.startsWith(heading))
    ?.slice(heading.length);
  return `the rule "${title}" ${when}${meaning ? `: ${meaning}` : ''}\n  ${reason.replace(openingOf(title), '')}`;
}
