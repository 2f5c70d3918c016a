import path from 'node:path';
import { quoted } from '../../../base/text/shell';
import { formatDuration } from '../../../base/time/duration';
import { approvedTracePath } from '../../../base/events/scenario-files';
import { describeHidden } from '../../../base/secrets';
import { describeError } from '../../../kernel/judge';
import type { Check } from './check';
import { flowFileOf } from './flow-file';
import type { SavedRecording, StopCause } from './recorder';

export interface RecordingReport {
  scenario: string;
  trace: string;
  inputs: number;
  outputs: number;
  /** In milliseconds. */
  duration: number;
  stoppedBy: StopCause;
  reproduces: boolean;
  difference?: string;
  /** Runs the folder's scenarios as a test, from the user directory. */
  command: string;
  warnings: string[];
  /** All of the above, in sentences. */
  text: string;
}

const STOPS: Record<Exclude<StopCause, 'request'>, string> = {
  events: 'it reached its limit of events',
  bytes: 'it reached its limit of size',
  time: 'it reached its limit of time',
  deploy: 'the flows were deployed or stopped; it tests them as they were before',
  failure: 'a message could not be recorded',
};

export function reportOn(
  saved: SavedRecording,
  { difference, pinned, errors = [], fresh }: Check,
  commandIn: (folder: string) => string,
): RecordingReport {
  const { tab, script, scenario, inputs, duration, stoppedBy, userDir } = saved;
  const outputs = script.trace.length;
  const warnings = [
    ...(stoppedBy === 'request' ? [] : [`the recording stopped because ${STOPS[stoppedBy]}`]),
    ...saved.warnings,
    ...pinned.map(
      (id) => `${tab.plan.placeOf(id)} is played back and not tested, as ${script.spareNodes.get(id)}`,
    ),
    ...(fresh
      ? [
          `${path.basename(fresh.file)} tests what is played back from its first state. Its trace comes from the replay, so check it`,
        ]
      : []),
    ...errors.map((error) => `the test approves an error that happened live: ${describeError(error)}`),
    ...(outputs === 0 ? ['nothing came out of the tab, so this tests only that nothing does'] : []),
    ...describeHidden(script.secrets.hidden),
  ];
  const local = (file: string): string => path.relative(userDir, file) || '.';
  const command = [
    `${commandIn(userDir)} test`,
    quoted(local(flowFileOf(tab.RED))),
    '--scenario',
    quoted(local(path.dirname(scenario.file))),
    ...(tab.selector === undefined ? [] : ['--tab', quoted(tab.selector)]),
    ...new Set(tab.plan.imports.map(({ name }) => `--allow-module ${quoted(name)}`)),
  ].join(' ');
  const text = [
    `Saved ${local(scenario.file)} (inputs: ${inputs}, outputs: ${outputs}, length: ${formatDuration(duration)}).`,
    difference === undefined ? 'It reproduces.' : `It does not reproduce: ${difference}.`,
    ...warnings.map((warning) => `Note: ${warning}.`),
    `To test, go to ${userDir} and run:`,
    command,
  ].join('\n');
  const files = { scenario: scenario.file, trace: approvedTracePath(scenario) };
  const verdict = { reproduces: difference === undefined, difference };
  return { ...files, inputs, outputs, duration, stoppedBy, ...verdict, command, warnings, text };
}
