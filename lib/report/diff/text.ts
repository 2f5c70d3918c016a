import { section } from '../../base/text/terminal';
import { outlineOf, sayDifference } from './outline';
import type { WrittenComparison, WrittenDifference } from './written';

const plain = (marked: string): string => marked.replaceAll('`', '');

const filesOf = ({ scenario, scenarios }: WrittenDifference): string =>
  scenarios ? `${scenarios.old} and ${scenarios.new}` : (scenario ?? '');

export function formatComparison(comparison: WrittenComparison): string {
  const { headline, groups, sections, effort } = outlineOf(comparison);
  const linesOf = (difference: WrittenDifference): string[] => [
    plain(sayDifference(difference)),
    ...(filesOf(difference) ? [`  ${filesOf(difference)}`] : []),
  ];
  return [
    ...groups.flatMap(({ cause, differences }) => section(`${plain(cause)}:`, differences.flatMap(linesOf))),
    ...sections.flatMap(({ heading, lines }) => section(`${heading}:`, lines.map(plain))),
    [headline, effort, comparison.report && `Report: ${comparison.report}`].filter(Boolean).join('\n'),
  ].join('\n\n');
}
