// The report in mutation-testing-report-schema, the format of Stryker's tools.
import { analyseMatrix, strongIds, type MatrixFindings, type StrongIds } from '../mutation/results/matrix';
import type { CampaignResult, MutantResult, MutantStatus, SearchRecord } from '../mutation/results';
import { estimateOf, type Estimate } from '../mutation/results/estimate';
import { locator, type Locator } from './positions';

export const THRESHOLDS = { high: 80, low: 60 };

/** A larger matrix is written without its unreached cells, and with numbers for the scenarios' ids. */
const MOST_CELLS = 2_000_000;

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
  grades?: MutantResult['grades'];
  /** In its place for a large matrix: the row's cells in the order of `coveredBy`. The others are `unreached`. */
  coveredGrades?: MutantResult['grades'];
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
  config: Pick<CampaignResult, 'subject' | 'oracle' | 'runtime' | 'warnings' | 'since'>;
  files: Record<string, ReportedFile>;
  testFiles: Record<string, { tests: { id: string; name: string }[] }>;
  /** Not in the schema either. */
  analysis: Omit<MatrixFindings, 'rows' | 'strong'> & {
    strong: StrongIds;
    search: SearchRecord;
    estimate?: Estimate;
  };
}

function statusReason({ mutant, status, mark, detections: [first] }: MutantResult): string | undefined {
  const marked = mark && `marked as equivalent by the user: ${mark.note}`;
  if (first) return `${first.scenario}: ${first.reason}${marked ? `\nIt is wrongly ${marked}` : ''}`;
  if (marked) return marked;
  if (status === 'CompileError') return mutant.invalid;
  return status === 'Ignored' ? mutant.equivalent : undefined;
}

/** Holds no time or path of its own, so the same result gives the same report. */
export function toMutationReport(result: CampaignResult): MutationReport {
  const { subject, oracle, runtime, warnings, since, scenarios, sources } = result;
  const isLarge = result.results.length * scenarios.length > MOST_CELLS;
  const columns = new Map(scenarios.map((name, at) => [name, at]));
  const idOf = (name: string): string => (isLarge ? `${columns.get(name)}` : name);
  // Mutants share these lists, and so they do in the report.
  const sharedIds = new Map<string[], string[]>();
  const idsOf = (names: string[]): string[] => {
    if (!sharedIds.has(names)) sharedIds.set(names, names.map(idOf));
    return sharedIds.get(names) as string[];
  };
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
      coveredBy: idsOf(coveredBy),
      killedBy: [...new Set(detections.map(({ scenario }) => idOf(scenario)))],
      testsCompleted,
      ...(isLarge
        ? { coveredGrades: coveredBy.map((name) => grades[columns.get(name) as number] ?? null) }
        : { grades }),
      mark,
    });
  }
  const { strong, redundantScenarios, emptyCells, fitness, curve } = analyseMatrix(result);
  return {
    schemaVersion: '2',
    thresholds: THRESHOLDS,
    framework: { name: 'Shakedown' },
    config: { subject, oracle, runtime, warnings, since },
    files: Object.fromEntries(files),
    testFiles: { scenarios: { tests: scenarios.map((name) => ({ id: idOf(name), name })) } },
    analysis: {
      search: result.search,
      strong: strongIds(strong),
      redundantScenarios,
      emptyCells,
      fitness,
      curve,
      estimate: estimateOf(result),
    },
  };
}

/** A line for each mutant, which keeps the file small and its diffs short. */
export function formatMutationReport({ files, analysis, ...head }: MutationReport): string {
  const text = JSON.stringify;
  const fileTexts = Object.entries(files).map(
    ([name, { language, source, mutants }]) =>
      `${text(name)}:{"language":${text(language)},"source":${text(source)},"mutants":[\n${mutants.map((mutant) => text(mutant)).join(',\n')}\n]}`,
  );
  return `${text(head).slice(0, -1)},\n"files":{\n${fileTexts.join(',\n')}\n},\n"analysis":${text(analysis)}}\n`;
}
