import type { Command } from 'commander';
import { withPool } from '../composition';
import { findScenarios } from '../lib/events/scenario-files';
import { runSuite, type ScenarioResult } from '../lib/mutation/suite';
import { EXIT } from './exit-codes';
import { addSuiteOptions, poolOptionsFrom, settingsFrom, type RunFlags } from './options';
import { warn } from './output';

interface TestFlags extends RunFlags {
  scenario: string[];
  update?: boolean;
  strict?: boolean;
}

export function addTestCommand(program: Command): void {
  addSuiteOptions(program.command('test'))
    .description('judge scenarios by their approved traces and a specification')
    .option('--update', 'approve the traces as they are now')
    .option('--strict', 'fail a scenario that leaves the specification pending')
    .action(test);
}

async function test(subjectFile: string, flags: TestFlags): Promise<void> {
  const options = poolOptionsFrom(subjectFile, flags);
  const suite = {
    ...flags,
    scenarios: findScenarios(flags.scenario),
    settings: settingsFrom(flags),
    hasSpecification: options.specification !== undefined,
  };
  const results = await withPool(options, (pool) => runSuite(pool, suite));
  warn(results.flatMap(({ warnings }) => warnings));
  console.log(flags.json ? JSON.stringify({ scenarios: results }) : formatResults(results));
  if (results.some(({ passed }) => !passed)) process.exitCode = EXIT.failed;
}

function formatResults(results: ScenarioResult[]): string {
  const lines = results.flatMap(({ name, passed, failures, approved }) => [
    `${passed ? '✓' : '✗'} ${name}${approved ? ` (approved: ${approved})` : ''}`,
    ...failures.map((failure) => `    ${failure}`),
  ]);
  const passed = results.filter((result) => result.passed).length;
  return [...lines, '', `${passed} passed, ${results.length - passed} failed`].join('\n');
}
