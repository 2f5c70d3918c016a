// `--update` for the tests that Shakedown wrote. Until someone has reviewed one, it only says what the subject did.
import type { RunSettings, Scenario } from '../../base/events/event';
import { testHeaderOf } from '../../base/events/scenario';
import { readTrace } from '../../base/events/trace';
import {
  partsOf,
  readTests,
  saveTests,
  testFromScenario,
  type ReadTest,
  type Step,
} from '../../base/events/yaml-tests';
import { readSource } from '../../base/input/files';
import type { WorkerPool } from '../workers/pool';
import { awaitsReview } from './review';

const nodeOf = (step: Step): unknown => {
  const { verb, body } = partsOf(step);
  return verb === 'expect' || verb === 'never'
    ? body.name
    : verb === 'press'
      ? body
      : (body as { node?: unknown }).node;
};

/** Writes such a test again with today's outputs, if it fails only by them. Gives its new scenario. */
export async function renew(
  pool: WorkerPool,
  scenario: Scenario,
  { settings, acceptErrors }: { settings: RunSettings; acceptErrors?: boolean },
  traceFile: string,
): Promise<Scenario | undefined> {
  if (!scenario.test || !awaitsReview(scenario) || !testHeaderOf(scenario)?.exact) return undefined;
  const { file, name } = scenario.test;
  const read = (): ReadTest | undefined => readTests(readSource(file)).find(({ test }) => test.name === name);
  const {
    failures,
    errors,
    unchecked = [],
  } = await pool.run({ scenario, settings, saveTrace: traceFile, useSpecification: true });
  const mayPass = failures.every(({ by }) => by === 'expectation' || (by === 'error' && acceptErrors));
  const { test } = read() ?? {};
  if (!test || test.table || failures.length === 0 || !mayPass || unchecked.length > 0) return undefined;

  const comments = new Map(test.steps.map((step) => [nodeOf(step), step.comment]));
  const parts = await pool.ask('names');
  const unnamedDebug = parts.filter(
    ({ role, id, channel }) => role === 'debug' && !comments.has(id) && !comments.has(channel),
  );
  const trace = [...readTrace(traceFile)].filter(
    (event) => !unnamedDebug.some(({ channel }) => channel === event.channel),
  );
  const renewed = testFromScenario(scenario, {
    name,
    trace,
    errors: errors.map(({ time, element, channel = element, message }) => ({
      time,
      channel,
      error: message,
    })),
    labelOf: (channel) => comments.get(channel),
  });
  const isSilent = (channel: unknown): boolean =>
    parts.some((part) => part.channel === channel) && !trace.some((event) => event.channel === channel);
  const silences = test.steps.filter(
    (step) => 'never' in step && !step.never.for && isSilent(step.never.name),
  );
  saveTests(
    file,
    [{ ...test, allowErrors: renewed.allowErrors, steps: [...renewed.steps, ...silences] }],
    name,
  );
  const [saved] = read()?.scenarios ?? [];
  return saved && { ...saved, name: scenario.name };
}
