import { writeFile } from '../../lib/base/input/files';
import { formatJunit } from '../../lib/report/junit';
import { EXIT } from '../shared/exit-codes';
import { note, progressReporter, warn } from '../shared/output';
import { conformFlow } from '../../app/jobs/conform';
import { loadModel, writeTests } from '../../app/jobs/cover';
import { asCases, formatConformance } from '../../lib/subjects/graph/binding/report';
import type { Invocation } from '../shared/invocation';

export async function execute({ args: [file = ''], options: flags }: Invocation<'conform'>): Promise<void> {
  const loaded = loadModel(file, flags.binding);
  const result = await conformFlow(loaded, { ...flags, onProgress: progressReporter('Tests') });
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
