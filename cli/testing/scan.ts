import fs from 'node:fs';
import path from 'node:path';
import { commandName } from '../../app/command-name';
import { acceptedFile, acceptFinding, saveFinding, scan, scanTime, type Scan } from '../../app/jobs/scan';
import { scan as declared } from '../../app/options/commands/scan';
import { loadProject } from '../../app/project';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { writeFile } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { quoted } from '../../lib/base/text/shell';
import { renderScanReport } from '../../lib/report/scan';
import { formatScanJunit } from '../../lib/report/scan/junit';
import { formatScan } from '../../lib/report/terminal/scan';
import { findingIn } from '../../lib/search/scan/files';
import { interruption, timeLeftOf } from '../shared/budget';
import { EXIT } from '../shared/exit-codes';
import type { Flags, Invocation } from '../shared/invocation';
import { clearProgress, noteRun, notify, progressReporter, warn } from '../shared/output';

export async function execute({ args, options }: Invocation<'scan'>): Promise<void> {
  const paths = [...(options.scenario ?? [])];
  // `--scenario` takes every word after it, and so a flow that comes last.
  const trailing = args[0] === undefined && paths.length > 1 && paths.at(-1)?.endsWith('.json');
  const flow = args[0] ?? (trailing ? paths.pop() : options.subject) ?? 'flows.json';
  if (options.accept ?? options.saveTest) return decide(options, paths);
  const project = loadProject(flow, options);
  const [time, interrupt] = [scanTime(options), interruption()];
  const result = await scan(project, findScenarios(paths), {
    ...options,
    time: time && timeLeftOf(time),
    interrupt,
    onProgress: progressReporter('Nodes reached'),
  })
    .finally(clearProgress)
    .catch((error: unknown) => {
      if (!interrupt.aborted) throw error;
    });
  if (!result) return notify('Interrupted before the search began.');
  noteRun(result);
  warn(result.warnings);
  console.log(options.json ? JSON.stringify(summaryOf(result)) : formatScan(result, options));
  const fails = ({ severity, accepted }: Scan['findings'][number]): boolean =>
    accepted === undefined && (options.failOn === 'warning' || severity === options.failOn);
  if (options.junit !== undefined) writeFile(options.junit, formatScanJunit(result, flow, fails));
  writeReport(result, flow, options.out);
  if (result.findings.some(fails)) process.exitCode = EXIT.failed;
}

function writeReport(result: Scan, flow: string, out: string): void {
  const file = path.join(out, 'index.html');
  const isUsual = path.resolve(out) === path.resolve(declared.options.out.default);
  const command = `${commandName()} scan${isUsual ? '' : ` --out ${quoted(out)}`}`;
  writeFile(file, renderScanReport(result, flow, command));
  notify(`Report: ${file}`);
}

/** Acts on findings of the last scan. */
function decide(options: Flags<'scan'>, paths: string[]): void {
  const { accept = [], saveTest = [], note, out } = options;
  const findings = [...accept, ...saveTest].map((id) => findingIn(out, id));
  if (accept.length > 0 && note === undefined)
    throw new InputError('say why with --note, such as --note "the sensor never sends that"');
  const folder = paths.find((name) => fs.statSync(name, { throwIfNoEntry: false })?.isDirectory()) ?? 'tests';
  for (const finding of findings) {
    if (accept.length > 0) acceptFinding(finding, note, options);
    const file = accept.length > 0 ? acceptedFile(options) : saveFinding(finding, folder);
    console.log(`${accept.length > 0 ? 'Accepted' : 'Saved'} ${finding.id} in ${file}`);
  }
}

function summaryOf({ findings, coverage, tries, runtime }: Scan): object {
  return {
    findings: findings.map((finding) => ({ ...finding, text: undefined, requirement: undefined })),
    coverage,
    tries,
    runtime,
  };
}
