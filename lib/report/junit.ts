import type { ScenarioResult, SuiteResult } from '../mutation/suite';

/** A suite's result as the JUnit XML that CI services read. */
export function formatJunit({ scenarios }: SuiteResult, subject: string): string {
  const failures = scenarios.filter(({ passed }) => !passed).length;
  const time = seconds(scenarios.reduce((sum, { milliseconds }) => sum + milliseconds, 0));
  const totals = `name="${escape(subject)}" tests="${scenarios.length}" failures="${failures}" errors="0" time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...scenarios.flatMap((scenario) => testCase(scenario, subject)).map((line) => `    ${line}`),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function testCase({ name, failures, warnings, milliseconds }: ScenarioResult, subject: string): string[] {
  const [first] = failures;
  return [
    `<testcase name="${escape(name)}" classname="${escape(subject)}" time="${seconds(milliseconds)}">`,
    ...(first === undefined
      ? []
      : [`  <failure message="${escape(first)}">${escape(failures.join('\n'))}</failure>`]),
    ...(warnings.length === 0 ? [] : [`  <system-err>${escape(warnings.join('\n'))}</system-err>`]),
    '</testcase>',
  ];
}

const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(3);

/** XML 1.0 cannot hold control characters or half a surrogate pair, even as references. */
function escape(text: string): string {
  return text
    .replace(/[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
