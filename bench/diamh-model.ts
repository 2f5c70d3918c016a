// DiaMH's scenarios as its state machine gives them, beside the ten that follow the paper.
import path from 'node:path';
import { conform, cover, mutate, type CoverOptions, type ScenarioInput } from '../app';
import { readScenario } from '../lib/base/events/scenario';
import { diamh } from './support/diamh';
import { equivalenceOf } from './support/equivalents';
import { benchmark, printTable } from './support/measure';

const folder = path.dirname(diamh.specification.name);
const [machine, binding] = ['machine.json', 'binding.yaml'].map((name) =>
  path.join(folder, `diamh.${name}`),
) as [string, string];

async function row(label: string, scenarios: ScenarioInput[], events: number): Promise<(string | number)[]> {
  const scores: string[] = [];
  for (const spec of [diamh.specification.name, undefined]) {
    const { results, detected, undetected } = await mutate(diamh.subject.source.name, scenarios, { spec });
    const equivalent = results.filter(
      ({ mutant, detections }) => detections.length === 0 && equivalenceOf(mutant) !== undefined,
    );
    const total = detected + undetected;
    scores.push(`${detected} of ${total} (${Math.round((100 * detected) / total)}%)`);
    if (spec) scores.push(`${Math.round((100 * detected) / (total - equivalent.length))}%`);
  }
  return [label, scenarios.length, events, ...scores];
}

function generated(label: string, options: CoverOptions): Promise<(string | number)[]> {
  const scenarios = cover(machine, { binding, ...options }).map(({ lines }) => lines);
  return row(label, scenarios, scenarios.flat().filter(({ channel }) => channel).length);
}

benchmark(async () => {
  const { failures } = await conform(machine, binding, { length: 2 });
  if (failures[0]) throw new Error(`the flow departs from its machine at ${failures[0].place}`);
  const readings = diamh.scenarios
    .flatMap((scenario) => [...readScenario(scenario, 'UTC')])
    .filter(({ channel }) => channel);
  printTable([
    [
      'Scenarios',
      'Count',
      'Readings',
      'Killed by the specification',
      'Without equivalents',
      'Killed by the trace',
    ],
    await row(
      "The paper's ten",
      diamh.scenarios.map(({ file }) => file),
      readings.length,
    ),
    await generated('Every transition', {}),
    await generated('Every pair of transitions', { length: 2 }),
  ]);
});
