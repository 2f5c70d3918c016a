import * as scanning from '../jobs/scan';
import { load, toScenarios, type Options, type ScenarioInput, type SubjectInput } from './inputs';

export { acceptFinding, saveFinding, type Scan } from '../jobs/scan';
export type { Finding, FindingKind, Severity } from '../../lib/search/scan/finding';

/** Files are written only if `out` names a folder. */
export type ScanOptions = scanning.ScanOptions & Options & { scenario?: string | ScenarioInput[] };

export async function scan(
  subject: SubjectInput,
  { scenario = [], ...given }: ScanOptions = {},
): Promise<scanning.Scan> {
  const [project, options] = load('scan', subject, given);
  return scanning.scan(project, toScenarios(scenario), options);
}
