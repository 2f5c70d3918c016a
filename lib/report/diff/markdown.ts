// For a pull request. The user's text stands only in code, where no link, mention or markup takes effect.
import { clip } from '../../base/text/clip';
import { counted } from '../../base/text/words';
import { outlineOf, placeAsCode, sayDifference } from './outline';
import type { WrittenComparison, WrittenDifference } from './written';

/** GitHub takes 65,536 characters in a comment. */
const LONGEST = 55_000;
const LONGEST_SCENARIO = 1500;

function scenarioBlock({ text, scenario }: WrittenDifference): string[] {
  if (text === undefined) return scenario ? ['', `  Scenario: ${placeAsCode(scenario)}`] : [];
  // Each line is JSON, and so starts with a brace and cannot end the block.
  const lines = clip(
    text.replace(/^\{"time":0,"comment":.*\n|,"comment":".*"(?=\}$)/gm, '').trim() || '{"time":0}',
    LONGEST_SCENARIO,
  ).split('\n');
  const block = ['<details><summary>Scenario</summary>', '', '```json', ...lines, '```', '', '</details>'];
  return ['', ...block.map((line) => line && `  ${line}`), ''];
}

export function formatMarkdown(comparison: WrittenComparison): string {
  const { headline, groups, sections, effort } = outlineOf(comparison);
  const lines = ['### What this change does to the flow', '', `**${headline}**`];
  let [length, leftOut] = [0, 0];
  const rest = sections.flatMap(({ heading, lines: own }) => [
    '',
    `#### ${heading}`,
    '',
    ...own.slice(0, 50).map((line) => `- ${line}`),
  ]);
  const room = LONGEST - rest.join('\n').length;
  for (const { cause, differences } of groups)
    for (const [at, difference] of differences.entries()) {
      const item = [
        ...(at === 0 ? ['', `#### ${cause}`, ''] : []),
        `- ${sayDifference(difference)}`,
        ...scenarioBlock(difference),
      ];
      length += item.join('\n').length + 1;
      if (length <= room) lines.push(...item);
      else leftOut += 1;
    }
  if (leftOut > 0) lines.push('', `The report has ${counted(leftOut, 'more difference')}.`);
  return [...lines, ...rest, ...(effort ? ['', effort] : [])].join('\n').replace(/\n{3,}/g, '\n\n');
}
