// Repeats the study of evolutionary mutation testing: node dist/bench/emt.js [--rebuild] [--summary] [STUDY…]
import { parseArgs } from 'node:util';
import { measureStudy } from './emt/measure';
import { isStored, readRecord, storeRecord } from './emt/record';
import { Landscape } from './emt/searches';
import { CASE_STUDIES, type CaseStudy } from './emt/subjects';
import { printMutantCounts } from './emt/table-4';
import { Comparison, printSummary } from './emt/tables';
import { benchmark } from './support/measure';

function comparisonsOf({ id, title }: CaseStudy): Comparison[] {
  const record = readRecord(id);
  return record.suites.map(({ name }, at) => new Comparison(`${title}, ${name}`, new Landscape(record, at)));
}

benchmark(async () => {
  const { values, positionals } = parseArgs({
    options: { rebuild: { type: 'boolean' }, summary: { type: 'boolean' } },
    allowPositionals: true,
  });
  const studies = CASE_STUDIES.filter(({ id }) => positionals.length === 0 || positionals.includes(id));
  if (studies.length < positionals.length)
    throw new Error(`the studies are ${CASE_STUDIES.map(({ id }) => id).join(', ')}`);
  for (const study of studies.filter(({ id }) => values.rebuild || !isStored(id))) {
    console.error(`Running every mutant of ${study.title} on every scenario`);
    storeRecord(study.id, await measureStudy(study));
  }
  const comparisons = studies.flatMap(comparisonsOf);
  if (!values.summary) for (const comparison of comparisons) comparison.print();
  printMutantCounts(studies);
  printSummary(comparisons);
});
