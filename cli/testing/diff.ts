import { diff, isUpgrade, versionsOf } from '../../app/jobs/diff';
import { timeFor } from '../../app/jobs/improve';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { readSource, type Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { printable } from '../../lib/base/text/terminal';
import type { Both } from '../../lib/kernel/comparison/versions';
import { summaryOf, writeComparison } from '../../lib/report/diff';
import { formatMarkdown } from '../../lib/report/diff/markdown';
import { formatComparison } from '../../lib/report/diff/text';
import { interruption, timeLeftOf } from '../shared/budget';
import { EXIT } from '../shared/exit-codes';
import type { Invocation } from '../shared/invocation';
import { clearProgress, note, notify, progressReporter, warn } from '../shared/output';

/** More than this are left for the result. */
const MOST_ANNOUNCED = 5;

export async function execute({ args, options, typed }: Invocation<'diff'>): Promise<void> {
  const sources = sourcesOf(args, options, typed.since);
  const scenarios = findScenarios(options.scenario ?? []);
  const [time, interrupt, report] = [timeFor(options), interruption(), progressReporter('Edits reached')];
  let announced = 0;
  const found = await diff(sources, scenarios, {
    ...options,
    time: time && timeLeftOf(time),
    interrupt,
    onProgress: ({ reached, total, left }) => process.stderr.isTTY && report({ done: reached, total, left }),
    onDifference({ place, summary }) {
      if (announced++ < MOST_ANNOUNCED) notify(printable(`found: ${place}: ${summary}`));
    },
  }).finally(clearProgress);
  const comparison = writeComparison(found, sources, options.out);
  note(comparison.notes);
  warn(comparison.warnings);
  const format = options.format === 'markdown' ? formatMarkdown : formatComparison;
  console.log(options.json ? JSON.stringify(summaryOf(comparison)) : format(comparison));
  if (comparison.differences.length > 0) process.exitCode = EXIT.failed;
}

function sourcesOf(
  [first, second]: string[],
  options: Invocation<'diff'>['options'],
  typedSince?: string,
): Both<Source> {
  if (first !== undefined && second !== undefined) {
    if (typedSince !== undefined) throw new InputError('give two flows, or one with --since, not both');
    return { old: readSource(first), new: readSource(second) };
  }
  if (options.since === undefined && !isUpgrade(options))
    throw new InputError(
      'say what to compare with: "shakedown diff OLD NEW", or "shakedown diff --since HEAD" for the last commit',
    );
  return versionsOf(first ?? options.subject ?? 'flows.json', options.since);
}
