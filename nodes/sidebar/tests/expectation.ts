// Makes an output into a step of the test that it came out of.
import type { TraceEvent } from '../../../lib/base/events/event';
import {
  durationOf,
  expectationOf,
  partsOf,
  type Expect,
  type Step,
  type Test,
} from '../../../lib/base/events/yaml-tests';
import { compileTest } from '../../../lib/base/events/yaml-tests/compile';
import type { NamedPart } from '../../../lib/kernel/subject';

export const isInput = (step: Step): boolean =>
  !['wait', 'expect', 'never', 'check'].includes(partsOf(step).verb);

/** When each step is over. */
export function endsOf(test: Test): number[] {
  const ends: number[] = [];
  for (const { line, path } of compileTest(test)) if (path[0] === 'steps') ends[Number(path[1])] = line.time;
  return ends;
}

/** `inputs` is how many of the test's inputs came before the output. Every other step keeps its time. */
export function withExpectation(
  test: Test,
  output: { expect: Expect; time: number; inputs: number },
): { test: Test; added: number } {
  const { steps, exact } = test;
  const { expect, inputs } = output;
  const ends = endsOf(test);
  const places = [-1, ...steps.flatMap((step, at) => (isInput(step) ? at : [])), steps.length];
  const [input = -1, nextInput = steps.length] = places.slice(inputs);
  const endOf = (at: number): number => ends[at] ?? 0;
  let at = input;
  while (endOf(at) < output.time && at + 1 < nextInput) at += 1;

  const step = steps[at];
  if (step && 'wait' in step) {
    const [time, rest] = [durationOf(output.time - endOf(at - 1)), endOf(at) - output.time];
    const timed: Step = { expect: { ...expect, [exact ? 'after' : 'within']: time } };
    const after: Step[] = rest > 0 ? [{ ...step, wait: durationOf(rest) }] : [];
    return { test: { ...test, steps: steps.toSpliced(at, 1, timed, ...after) }, added: at };
  }
  while (at + 1 < nextInput && endOf(at + 1) === endOf(at)) at += 1;
  return { test: { ...test, steps: steps.toSpliced(at + 1, 0, { expect }) }, added: at + 1 };
}

/** An exact test says the whole message. Any other says what a person would. */
export function expectationFor({ exact }: Test, event: TraceEvent, part: NamedPart | undefined): Expect {
  const { name, msg, ...fields } = expectationOf(event);
  // A topic says more than the id of a node with no name.
  const isNameless = fields.topic !== undefined && part?.role === 'output' && part.name === undefined;
  // An inject node gives each message an empty topic.
  const isIdle = msg === undefined || JSON.stringify(msg) === '{"topic":""}';
  return exact ? expectationOf(event) : { ...(!isNameless && { name }), ...fields, ...(!isIdle && { msg }) };
}
