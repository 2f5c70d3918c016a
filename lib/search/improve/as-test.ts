// What the search found, as tests in YAML.
import type { TraceEvent } from '../../base/events/event';
import type { ErrorLine } from '../../base/events/trace';
import { testFromScenario, type Step, type Test } from '../../base/events/yaml-tests';
import { splitLines } from '../../base/input/files';
import { parseJsonLines } from '../../base/input/json';
import { TEST_REVIEW_MARK } from '../../kernel/suite/review';
import type { Bug, NewScenario } from '../../mutation/results/killers';

/** A longer one is no easier to read than its scenario and trace. */
const MOST_STEPS = 200;

/** What a test says beyond its scenario and its trace. */
export interface Wording {
  title: string;
  /** Of the channels that are only ids. */
  labels: Record<string, string>;
  /** The debug channels at which a mutant shows, though the original gives nothing there. */
  silent: string[];
  /** Whether the scenario's list of debug channels only keeps its trace short. */
  isTrimmed: boolean;
}

/** Nothing, if it is too long. */
export function testOf({
  name,
  text,
  trace,
  wording,
}: NewScenario & { wording?: Wording }): Test | undefined {
  if (!wording) return undefined;
  const { title, labels, silent, isTrimmed } = wording;
  const lines = [...parseJsonLines(splitLines([trace], name), name)].map(
    ({ value }) => value as unknown as TraceEvent | ErrorLine,
  );
  const test = testFromScenario(
    { name, text },
    {
      name: title,
      comment: TEST_REVIEW_MARK,
      trace: lines.filter((line) => 'data' in line),
      errors: lines.filter((line) => 'error' in line),
      labelOf: (channel) => (Object.hasOwn(labels, channel) ? labels[channel] : undefined),
    },
  );
  // An exact test counts only the debug nodes that it names.
  if (isTrimmed) delete test.given?.debug;
  const steps = [
    ...test.steps,
    ...silent.map((channel): Step => ({ never: { name: channel }, comment: labels[channel] })),
  ];
  return steps.length > MOST_STEPS ? undefined : { ...test, steps };
}

/** An uncaught error or a broken rule fails any test, so it needs no more than its inputs. */
export function testOfBug({ name, text, by, reason }: Bug): Test {
  const test = testFromScenario({ name, text }, { name: name.replaceAll('-', ' '), comment: reason });
  return by === 'error'
    ? { ...test, steps: [...test.steps, { never: { error: true, since: 'start' } }] }
    : test;
}
