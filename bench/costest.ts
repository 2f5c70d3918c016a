// CoSTest's study on our own seven schemas: `node dist/bench/costest.js [VC MT …]`. The paper's figures are in brackets.
import { SCHEMAS } from './costest/paper';
import { study } from './costest/study';
import { printMutants, printRankTests, printTables, type Column } from './costest/tables';
import { benchmark } from './support/measure';

benchmark(async () => {
  const wanted = process.argv.slice(2).map((code) => code.toUpperCase());
  const unknown = wanted.find((code) => !SCHEMAS.some((schema) => schema.code === code));
  if (unknown)
    throw new Error(
      `There is no schema ${unknown}; there are ${SCHEMAS.map(({ code }) => code).join(', ')}.`,
    );
  const columns: Column[] = [];
  for (const [index, { code, file }] of SCHEMAS.entries()) {
    if (wanted.length > 0 && !wanted.includes(code)) continue;
    console.error(`${code}…`);
    columns.push({ index, ...(await study(file)) });
  }
  printTables(columns);
  printRankTests(columns);
  printMutants(columns);
});
