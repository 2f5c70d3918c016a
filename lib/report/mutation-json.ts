// The report in mutation-testing-report-schema, the format of Stryker's tools.
import { analyseMatrix, strongIds, type MatrixFindings, type StrongIds } from '../mutation/results/matrix';
import type { CampaignResult, MutantResult, MutantStatus, SearchRecord } from '../mutation/results';
import { locator, type Locator } from './positions';

export const THRESHOLDS = { high: 80, low: 60 };

export interface ReportedMutant {
  id: string;
  mutatorName: string;
  description: string;
  location: ReturnType<Locator>;
  replacement: string;
  status: MutantStatus;
  statusReason?: string;
  coveredBy: string[];
  killedBy: string[];
  testsCompleted: number;
  /** Not in the schema, which allows more: the mutant's row, in the order of the tests. */
  grades: MutantResult['grades'];
  mark?: MutantResult['mark'];
}

export interface ReportedFile {
  language: string;
  source: string;
  mutants: ReportedMutant[];
}

export interface MutationReport {
  schemaVersion: string;
  thresholds: typeof THRESHOLDS;
  framework: { name: string };
  config: Pick<CampaignResult, 'subject' | 'oracle' | 'runtime' | 'warnings'>;
  files: Record<string, ReportedFile>;
  testFiles: Record<string, { tests: { id: string; name: string }[] }>;
  /** Not in the schema either. */
  analysis: Omit<MatrixFindings, 'rows' | 'strong'> & { strong: StrongIds; search: SearchRecord };
}

function statusReason({ mutant, status, mark, detections: [first] }: MutantResult): string | undefined {
  const marked = mark && `marked as equivalent by the user: ${mark.note}`;
  if (first) return `${first.scenario}: ${first.reason}${marked ? `\nIt is wrongly ${marked}` : ''}`;
  if (marked) return marked;
  if (status === 'CompileError') return mutant.invalid;
  return status === 'Ignored' ? mutant.equivalent : undefined;
}

/** Holds no time or path of its own, so the same result gives the same report. A scenario's id is its name. */
export function toMutationReport(result: CampaignResult): MutationReport {
  const { subject, oracle, runtime, warnings, scenarios, sources } = result;
  const locate = locator(sources);
  const files = new Map<string, ReportedFile>();
  for (const each of result.results) {
    const { mutant, status, coveredBy, detections, testsCompleted, grades, mark } = each;
    const { language = 'text', text = '' } = sources[mutant.source] ?? {};
    const file = files.get(mutant.source) ?? { language, source: text, mutants: [] };
    files.set(mutant.source, file);
    file.mutants.push({
      id: mutant.id,
      mutatorName: mutant.operator,
      description: `${mutant.place}: ${mutant.description}`,
      location: locate(mutant),
      replacement: mutant.replacement,
      status,
      statusReason: statusReason(each),
      coveredBy,
      killedBy: [...new Set(detections.map(({ scenario }) => scenario))],
      testsCompleted,
      grades,
      mark,
    });
  }
  const { strong, redundantScenarios, emptyCells, fitness, curve } = analyseMatrix(result);
  return {
    schemaVersion: '2',
    thresholds: THRESHOLDS,
    framework: { name: 'Shakedown' },
    config: { subject, oracle, runtime, warnings },
    files: Object.fromEntries(files),
    testFiles: { scenarios: { tests: scenarios.map((name) => ({ id: name, name })) } },
    analysis: {
      search: result.search,
      strong: strongIds(strong),
      redundantScenarios,
      emptyCells,
      fitness,
      curve,
    },
  };
}
