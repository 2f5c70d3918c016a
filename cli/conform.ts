import { Option, type Command } from 'commander';
import type { ConformanceOptions } from '../lib/subjects/graph/binding/conformance';
import { LIMITS } from '../lib/subjects/graph/model';
import { writeFile } from '../lib/base/input/files';
import { formatJunit } from '../lib/report/junit';
import { wholeNumber } from './arguments';
import { fromOwnSectionOnly } from './config';
import { addCoverOptions, modelCommand } from './cover';
import { EXIT } from './exit-codes';
import { addConcurrencyOption, addRuntimeOptions, projectOptions, type RunFlags } from './options';
import { note, progressReporter, warn } from './output';

interface ConformFlags extends RunFlags, ConformanceOptions {
  binding?: string;
  flow?: string;
  out?: string;
  junit?: string;
}

export function addConformCommand(program: Command): void {
  const command = addCoverOptions(modelCommand(program, 'conform'))
    .description("run a model's tests on a flow, with the model's outputs as the oracle")
    .addOption(fromOwnSectionOnly(new Option('--flow <file>', 'in place of the flow that the binding names')))
    .option(
      '--mutants <n>',
      'also run the tests of this many mutants of the model',
      wholeNumber(1, LIMITS.sample),
    )
    .addOption(fromOwnSectionOnly(new Option('--out <folder>', 'write a scenario for each failure here')))
    .addOption(fromOwnSectionOnly(new Option('--junit <file>', 'also write the result as JUnit XML')));
  addConcurrencyOption(addRuntimeOptions(command)).action(conform);
}

async function conform(file: string, flags: ConformFlags): Promise<void> {
  const { conformFlow, loadModel, writeTests } = await import('../app/jobs/model.js');
  const { asCases, formatConformance } = await import('../lib/subjects/graph/binding/report.js');
  const loaded = loadModel(file, flags.binding);
  const flow = flags.flow ?? (loaded.binding?.flow === undefined ? flags.subject : undefined);
  const result = await conformFlow(loaded, {
    ...flags,
    ...projectOptions(flags),
    flow,
    onProgress: progressReporter('Tests'),
  });
  const failing = result.failures.map(({ events }, index) => ({ name: `failure-${index + 1}`, events }));
  const saved = flags.out === undefined ? [] : writeTests(loaded, failing, flags.out, ['failure']);
  note(result.notes);
  warn(result.warnings);
  console.log(flags.json ? JSON.stringify(result) : formatConformance(result, saved));
  if (flags.junit !== undefined)
    writeFile(
      flags.junit,
      formatJunit({ passed: result.passed, scenarios: asCases(result), coverage: [], notes: [] }, file),
    );
  if (!result.passed) process.exitCode = EXIT.failed;
}
