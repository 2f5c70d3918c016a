import { attributeText, elementText } from '../base/text/xml';
import { verdictOf, type Verdict } from '../kernel/subject/faults';
import type { ScenarioResult, SuiteResult } from '../kernel/suite';

/** A suite's result as the JUnit XML that CI services read. */
export function formatJunit(suite: SuiteResult, subject: string): string {
  const { skipped = [], untriggered = [] } = suite;
  const scenarios = [...suite.scenarios];
  if (untriggered.length > 0)
    scenarios.push({
      name: 'every rule is triggered',
      passed: false,
      failures: untriggered,
      warnings: [],
      milliseconds: 0,
    });
  const count = (wanted: Verdict): number =>
    scenarios.filter((scenario) => verdictOf(scenario) === wanted).length;
  const time = seconds(scenarios.reduce((sum, { milliseconds }) => sum + milliseconds, 0));
  const totals = `name="${attributeText(subject)}" tests="${scenarios.length + skipped.length}" failures="${count('failed')}" errors="${count('inconclusive')}"${skipped.length > 0 ? ` skipped="${skipped.length}"` : ''} time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...scenarios.flatMap((scenario) => testCase(scenario, subject)).map((line) => `    ${line}`),
    ...skipped.map(
      (name) =>
        `    <testcase name="${attributeText(name)}" classname="${attributeText(subject)}"><skipped/></testcase>`,
    ),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function testCase(result: ScenarioResult, subject: string): string[] {
  const { name, inconclusive, failures, faults, warnings, milliseconds } = result;
  // JUnit's word for a test that could not be carried out is an error.
  const tag = inconclusive ? 'error' : 'failure';
  const type = faults?.[0]?.type ? ` type="${attributeText(faults[0].type)}"` : '';
  const [first] = failures;
  return [
    `<testcase name="${attributeText(name)}" classname="${attributeText(subject)}" time="${seconds(milliseconds)}">`,
    ...(first === undefined
      ? []
      : [`  <${tag} message="${attributeText(first)}"${type}>${elementText(failures.join('\n'))}</${tag}>`]),
    ...(warnings.length === 0 ? [] : [`  <system-err>${elementText(warnings.join('\n'))}</system-err>`]),
    '</testcase>',
  ];
}

const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(3);
