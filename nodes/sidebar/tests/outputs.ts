// What comes out of a test, with where in the test it comes.
import { runScenario } from '../../../app/jobs/run';
import type { RunSettings, Scenario, TraceEvent } from '../../../lib/base/events/event';
import { readTrace } from '../../../lib/base/events/trace';
import { expectationOf, type Expect, type Test } from '../../../lib/base/events/yaml-tests';
import { Filter } from '../../../lib/kernel/judge/expectations/filter';
import type { NamedPart } from '../../../lib/kernel/subject';
import type { WorkerPool } from '../../../lib/kernel/workers/pool';
import { endsOf, expectationFor, isInput } from './expectation';
import { readDraft } from './steps';

export interface PlacedOutput {
  event: TraceEvent;
  expect: Expect;
  /** How many of the test's inputs came before it. */
  inputs: number;
  isExpected: boolean;
}

export interface Runner {
  pool: WorkerPool;
  settings: RunSettings;
  /** What messages call the file of a test that is not saved. */
  file: string;
}

const scenarioOf = (test: Test, file: string): Scenario => readDraft(test, file).scenarios[0] as Scenario;

/** The first events, up to a limit. */
function traceOf({ pool, settings }: Runner, scenario: Scenario, most: number): Promise<TraceEvent[]> {
  return runScenario(pool, { scenario, settings }, (_, traceFile) => {
    const events: TraceEvent[] = [];
    for (const event of readTrace(traceFile)) if (events.push(event) === most) break;
    return events;
  });
}

/** The test must have no table. */
export async function outputsOf(runner: Runner, test: Test, most: number): Promise<PlacedOutput[]> {
  const run = (steps: Test['steps']): Promise<TraceEvent[]> =>
    traceOf(runner, scenarioOf({ ...test, steps }, runner.file), most);
  const events = await run(test.steps);
  const ends = endsOf(test);
  const outputsBefore: number[] = [];
  for (const [at, step] of test.steps.entries()) {
    if (!isInput(step)) continue;
    const time = ends[at - 1] ?? 0;
    // A trace does not tell what came before an input of the same instant, but a run that stops there does.
    const isUnclear = events.some((event) => event.time === time);
    outputsBefore.push(
      (isUnclear ? await run(test.steps.slice(0, at)) : events.filter((event) => event.time < time)).length,
    );
  }
  const parts = new Map((await runner.pool.ask('names')).map((part) => [part.channel, part]));
  const outputs = events.map((event, at) => ({
    event,
    expect: expectationFor(test, event, parts.get(event.channel)),
    inputs: outputsBefore.filter((count) => count <= at).length,
    isExpected: false,
  }));
  markExpected(test, outputs, parts);
  return outputs;
}

function markExpected(test: Test, outputs: PlacedOutput[], byChannel: Map<string, NamedPart>): void {
  const ends = endsOf(test);
  let inputs = 0;
  for (const [at, step] of test.steps.entries()) {
    inputs += Number(isInput(step));
    if (!('expect' in step)) continue;
    const { since, after, count } = step.expect;
    const now = ends[at] ?? 0;
    const fitting = outputs.filter(
      ({ event, inputs: before, isExpected }) =>
        !isExpected &&
        (before === inputs || (before < inputs && (since !== undefined || test.exact === true))) &&
        (after === undefined ? event.time <= now : event.time === now) &&
        accepts(step.expect, event, byChannel.get(event.channel)),
    );
    for (const output of count === undefined ? fitting.slice(0, 1) : fitting) output.isExpected = true;
  }
}

function accepts(expect: Expect, event: TraceEvent, part: NamedPart | undefined): boolean {
  const { time, channel, data } = event;
  const { service, entity, topic } = expectationOf(event);
  const isDebug = part?.role === 'debug';
  return new Filter(expect, () => ({
    parts: [],
    others: [],
    words: [],
    published: [],
    publishesAny: true,
  })).accepts({
    kind: isDebug ? 'debug' : 'line',
    ...{ time, channel, data, input: 0, wait: 0 },
    names: [channel, part?.id, part?.name, service].filter((name) => name !== undefined),
    forms: entity === undefined ? [data] : [data, { ...(data as object), entity_id: entity }],
    isCall: service !== undefined,
    isText: !isDebug && topic !== undefined,
  });
}
