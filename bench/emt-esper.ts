// Checks that the study's queries give the rows that Esper gives, in every scenario of every suite.
import { readScenario } from '../lib/base/events/scenario';
import { CASE_STUDIES } from './emt/subjects';
import type { Step } from './epl/generator/events';
import { Oracle } from './epl/oracle';
import { rowsOf, textOfRow, type Row } from './epl/rows';
import { benchmark, printTable } from './support/measure';

/** Esper's side reads a long from text, and both engines get whole milliseconds. */
function stepsOf(lines: Iterable<{ time: number }>): Step[] {
  const text = JSON.stringify([...lines].map((line) => ({ ...line, time: Math.floor(line.time) })));
  return JSON.parse(text.replace(/\{"\$bigint":("\d+")\}/g, '$1')) as Step[];
}

const textOf = (rows: Row[]): string => rows.map(textOfRow).sort().join('\n');

benchmark(async () => {
  const oracle = new Oracle();
  const table: (string | number)[][] = [
    ['Study', 'Scenario', 'Events', 'Rows', 'Statements with rows', 'As Esper'],
  ];
  for (const { title, subject, suites } of CASE_STUDIES.filter(({ subject }) => subject.kind === 'epl')) {
    // Both sides report the statements named q….
    const epl = subject.source.text.replaceAll("@name('", "@name('q-");
    for (const scenarios of Object.values(suites)) {
      for (const scenario of await scenarios()) {
        const steps = stepsOf(readScenario(scenario, 'UTC'));
        const [{ expected: ours }, esper] = [rowsOf(epl, steps), await oracle.ask(epl, steps)];
        if (esper.error) throw new Error(`Esper refuses ${title}: ${esper.message}`);
        const isSame = textOf(ours) === textOf(esper.expected);
        if (!isSame) process.exitCode = 1;
        table.push([
          title,
          scenario.name,
          steps.length,
          ours.length,
          new Set(ours.map(({ channel }) => channel)).size,
          isSame ? 'yes' : 'no',
        ]);
      }
    }
  }
  oracle.stop();
  printTable(table);
});
