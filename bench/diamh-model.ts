// DiaMH's scenarios as its state machine gives them, beside the ten that follow the paper.
import path from 'node:path';
import { conform, cover, mutate, type CoverOptions, type ScenarioInput } from '../app';
import { readScenario } from '../lib/base/events/scenario';
import { diamh } from './support/diamh';
import { equivalenceOf } from './support/equivalents';
import { benchmark, printTable } from './support/measure';

const folder = path.dirname(diamh.specification.name);
const filesOf = (name: string): [machine: string, binding: string] => [
  path.join(folder, `${name}.machine.json`),
  path.join(folder, `${name}.binding.yaml`),
];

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

async function generated(label: string, name: string, options: CoverOptions): Promise<(string | number)[]> {
  const [machine, binding] = filesOf(name);
  const { failures } = await conform(machine, binding, options);
  if (failures[0]) throw new Error(`the flow departs from ${machine} at ${failures[0].place}`);
  const scenarios = cover(machine, { binding, ...options }).map(({ lines }) => lines);
  return row(label, scenarios, scenarios.flat().filter(({ channel }) => channel).length);
}

benchmark(async () => {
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
    await generated('Figure 1, every transition', 'figure-1', {}),
    await generated('Figure 1, every path', 'figure-1', { paths: true }),
    await generated('No guards, every transition', 'diamh', {}),
    await generated('No guards, every pair', 'diamh', { length: 2 }),
  ]);
});
