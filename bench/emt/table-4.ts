// Our mutants by operator, beside those of the paper's own queries.
import { sum } from '../support/statistics';
import { printTable } from '../support/measure';
import { readRecord } from './record';

/** Table 4. It counts DENMEvaP's 37 queries together, and section 4.4.1 gives the totals of the two modules. */
const PAPER: Record<string, { total: number; byOperator?: Record<string, number> }> = {
  island: { total: 181, byOperator: { PRE: 4, WTM: 8, WBT: 4, RLO: 8, RNO: 46, RRO: 75, RSC: 20, RTU: 16 } },
  terminal: {
    total: 118,
    byOperator: {
      ...{ PFP: 3, PNR: 2, POC: 3, POM: 2, PRE: 3, WLM: 2, WTM: 2, WBL: 1, WBT: 1 },
      ...{ RAO: 4, RGR: 2, RLO: 4, RNO: 2, RRO: 35, RSC: 30, RTU: 20, IWR: 1, ICN: 1 },
    },
  },
  'brute-force': { total: 286 },
  congestion: { total: 61 },
};

export function printMutantCounts(studies: { id: string; title: string }[]): void {
  const columns = studies.flatMap(({ id, title }) => {
    const paper = PAPER[id];
    return paper ? { title, paper, mutants: readRecord(id).mutants } : [];
  });
  if (columns.length === 0) return;
  const operators = columns.flatMap(({ paper, mutants }) => [
    ...Object.keys(paper.byOperator ?? {}),
    ...mutants.map(({ operator }) => operator),
  ]);
  const beside = (ours: number, paper = ours): string => (ours === paper ? `${ours}` : `${ours} (${paper})`);
  console.log("## Mutants by operator\n\nThe paper's count is in brackets where it has one that differs.\n");
  printTable([
    ['Operator', ...columns.map(({ title }) => title)],
    ...[...new Set(operators)]
      .sort()
      .map((name) => [
        name,
        ...columns.map(({ paper: { byOperator }, mutants }) =>
          beside(
            mutants.filter(({ operator }) => operator === name).length,
            byOperator && (byOperator[name] ?? 0),
          ),
        ),
      ]),
    ['All', ...columns.map(({ paper, mutants }) => beside(mutants.length, paper.total))],
    ['Set aside', ...columns.map(({ mutants }) => sum(mutants.map(({ setAside }) => Number(setAside))))],
  ]);
}
