// Holds what watching a flow says against real runs of its mutants, and measures what the watching costs.
import fs from 'node:fs';
import { openPool } from '../../../composition';
import { DEFAULT_SETTINGS, type Scenario } from '../../../lib/events/event';
import { seededRandom } from '../../../lib/events/random';
import { isJsonObject, type Json } from '../../../lib/input/json';
import type { SubjectDescription } from '../../../lib/mutation/subject';
import { bundledExamples } from '../../support/bundled-examples';
import { scenarioOf, subjectOf } from '../../support/flows';
import { greenhouse } from '../../support/greenhouse';
import { fromRoot, parseLines } from '../../support/paths';
import { checkSightings } from '../../support/watching';
import { diamh } from '../../../bench/support/diamh';
import { benchmark, median, printTable } from '../../../bench/support/measure';

interface Trial {
  subject: SubjectDescription;
  scenarios: Scenario[];
}

/** Events of the hinted shapes, with values at and beside the flow's constants. */
async function hinted(subject: SubjectDescription, count: number, length: number): Promise<Trial> {
  const pool = openPool({ subject, concurrency: 1 });
  const hints = await pool.ask('hints').finally(() => pool.close());
  const random = seededRandom(1);
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;
  const vary = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(vary);
    if (isJsonObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, vary(each)]));
    if (random() < 0.3) return pick([value, ...(hints?.constants ?? [])]);
    return typeof value === 'number' ? value + pick([-1, -0.1, 0, 0.1, 1]) : value;
  };
  const scenarios = Array.from({ length: count }, () => {
    let time = 0;
    const lines = Array.from({ length }, () => {
      const { channel, example } = pick(hints?.inputs ?? []);
      const data =
        isJsonObject(example) && 'payload' in example
          ? { ...example, payload: vary(example.payload) }
          : example;
      return { time: (time += pick([0, 500, pick([1000, ...(hints?.durations ?? [])])])), channel, data };
    });
    return scenarioOf([...lines, { time: time + 5000 }]);
  });
  return { subject, scenarios };
}

function conformanceTrials(): Trial[] {
  const cases = parseLines(fs.readFileSync(fromRoot('test/cases/flows.jsonl'), 'utf8'));
  return cases.map(({ flow, scenario, until }) => ({
    subject: subjectOf(flow),
    scenarios: [scenarioOf([...scenario, { time: until }])],
  }));
}

/** A few examples to a worker, each with its buttons pressed twice. */
function exampleTrials(): Trial[] {
  const examples = bundledExamples();
  return Array.from({ length: Math.ceil(examples.length / 12) }, (_, group) => {
    const flow = examples.slice(group * 12, group * 12 + 12).flatMap(({ nodes }) => nodes);
    const buttons = flow.filter(({ type }) => type === 'inject');
    const lines = [...buttons, ...buttons].map(({ id }, index) => ({ time: 300 * index, channel: id }));
    return {
      subject: subjectOf(flow),
      scenarios: [scenarioOf([...lines, { time: 300 * lines.length + 10_000 }])],
    };
  });
}

async function costOfWatching({ subject, scenarios }: Trial): Promise<number> {
  const pool = openPool({ subject, concurrency: 1 });
  const ids = (await pool.mutants()).mutants.map(({ id }) => id);
  const ratios: number[] = [];
  for (const scenario of Array<Scenario[]>(10).fill(scenarios).flat()) {
    const plain = await pool.run({ scenario, settings: DEFAULT_SETTINGS });
    const watching = await pool.run({ scenario, settings: DEFAULT_SETTINGS, watch: ids });
    ratios.push(watching.milliseconds / plain.milliseconds);
  }
  await pool.close();
  return median(ratios);
}

const SETS: Record<string, () => Promise<Trial[]>> = {
  diamh: async () => [diamh],
  conformance: async () => conformanceTrials(),
  examples: async () => exampleTrials(),
  greenhouse: async () => [await hinted(subjectOf(greenhouse), 8, 10)],
};

benchmark(async () => {
  const table = [
    ['Flows', 'Mutants × scenarios', 'Unreached', 'Reached, unchanged', 'Of those, killed', 'Cost in runs'],
  ];
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SETS);
  for (const name of names) {
    const trials = (await SETS[name]?.()) ?? [
      await hinted(subjectOf(JSON.parse(fs.readFileSync(name, 'utf8'))), 3, 4),
    ];
    const counts = { pairs: 0, unreached: 0, unchanged: 0, wrong: 0 };
    for (const { subject, scenarios } of trials) {
      const { rows, wrong } = await checkSightings(subject, scenarios);
      for (const line of wrong) console.error(line);
      counts.pairs += rows.length;
      counts.unreached += rows.filter(({ reached }) => reached === 0).length;
      counts.unchanged += rows.filter(({ reached, changed }) => reached > 0 && changed === 0).length;
      counts.wrong += wrong.length;
    }
    const cost = trials.length === 1 ? (await costOfWatching(trials[0] as Trial)).toFixed(1) : '';
    table.push([name, ...Object.values(counts).map(String), cost]);
    if (counts.wrong > 0) process.exitCode = 1;
  }
  printTable(table);
});
