// Finds a flow's bugs, and keeps what the user decides about each.
import path from 'node:path';
import type { RunSettings, Scenario } from '../../lib/base/events/event';
import { addTests } from '../../lib/base/events/yaml-tests';
import type { Drawing } from '../../lib/kernel/drawing';
import { conductScan, type ScanOptions as SearchOptions } from '../../lib/search/scan';
import { readAccepted, setAccepted, withNotes } from '../../lib/search/scan/accepted';
import { testOf } from '../../lib/search/scan/as-test';
import { writeFindings, type FiledFinding } from '../../lib/search/scan/files';
import type { Finding, ScanResult } from '../../lib/search/scan/finding';
import type { OptionsOf } from '../options/commands';
import type { ProjectFiles } from '../options/config';
import { ACCEPTED_FILE } from '../options/declaration';
import type { Project } from '../project';
import { withPool } from '../subjects';
import { makeFolders } from './mutate';

export type ScanOptions = OptionsOf<'scan'> &
  Pick<SearchOptions, 'interrupt' | 'onProgress'> &
  Pick<Project, 'signal'>;

export type Scan = Omit<ScanResult, 'findings'> & { findings: FiledFinding[]; drawing?: Drawing };

type Files = ProjectFiles & Pick<ScanOptions, 'accepted'>;

const DEFAULT_TIME_MS = 60_000;
const TESTS_OF_FINDINGS = 'findings.test.yaml';

/** A number of tries alone has no limit of time, so that it repeats. */
export const scanTime = ({ time, tries }: Pick<ScanOptions, 'time' | 'tries'>): number | undefined =>
  time ?? (tries === undefined ? DEFAULT_TIME_MS : undefined);

export const acceptedFile = ({ accepted, projectFolder = '.' }: Files): string =>
  accepted ?? path.join(projectFolder, ACCEPTED_FILE);

/** Writes the findings' scenarios only if `out` names a folder. The caller writes any report. */
export async function scan(
  project: Project,
  scenarios: Scenario[],
  options: ScanOptions & ProjectFiles,
): Promise<Scan> {
  const { tries, interrupt, onProgress, signal, out } = options;
  const notes = readAccepted(acceptedFile(options));
  makeFolders(out);
  const search = {
    settings: project.settings,
    hasRules: project.specification !== undefined,
    time: scanTime(options),
  };
  const [drawing, result] = await withPool({ ...project, signal }, (pool) =>
    Promise.all([
      pool.ask('drawing'),
      conductScan(pool, { ...search, scenarios, tries, interrupt, onProgress }),
    ]),
  );
  const findings = withNotes(result.findings, notes);
  return {
    ...result,
    drawing,
    warnings: [...project.warnings, ...result.warnings],
    findings:
      out === undefined
        ? findings.map((finding) => ({ ...finding, scenario: null }))
        : writeFindings(findings, out),
  };
}

/** With no note, it takes the acceptance back. */
export function acceptFinding(
  finding: Pick<Finding, 'id' | 'message'>,
  note: string | undefined,
  options: Files,
): void {
  setAccepted(acceptedFile(options), finding, note);
}

/** Adds a test that fails until the fault is mended to a folder of scenarios, and gives its file. */
export function saveFinding(finding: Finding, folder: string, settings?: RunSettings): string {
  const file = path.join(folder, TESTS_OF_FINDINGS);
  const test = testOf(finding, settings);
  makeFolders(folder);
  addTests(file, [test]);
  return file;
}
