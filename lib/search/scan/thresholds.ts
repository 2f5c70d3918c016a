// The limits that a run's readings are compared with, and scripts that put readings around them.
import type { JsonPath } from '../../base/input/json';
import type { Compared } from '../../kernel/subject/evidence';
import { fieldAt, fieldsOf, keyOfPath, numberIn, spelledLike, withField } from '../inputs/fields';
import { allStepsOf, SECOND, type Script, type Step } from '../inputs/script';
import { allows } from '../inputs/values';
import { inputsOf } from './blame';
import type { Observed } from './observed';

const SCALES = [1, 0.1, 0.01, 0.001, 10, 100, 1000];
const BETWEEN_READINGS = 10 * SECOND;

export interface Threshold {
  /** The line that has the reading, and where. */
  step: Step;
  path: JsonPath;
  /** In the reading's own unit. */
  limit: number;
  /** The least that a reading is taken to change by. */
  hair: number;
  /** The part that compares. */
  element: string;
  key: string;
}

export const isOrder = ({ operator }: Pick<Compared, 'operator'>): boolean => /^[<>]/.test(operator);

type Found = Pick<Threshold, 'step' | 'path' | 'limit' | 'element'>;

/** A reading is what was compared, or a multiple of it, or else is taken to be a term in it. */
function readingsIn(run: Observed, { hop, element, actual, other }: Compared): Found[] {
  const [value, limit] = [numberIn(actual), numberIn(other)];
  if (value === undefined || limit === undefined) return [];
  const fields = inputsOf(run, run.trailOf(hop))
    .toReversed()
    .filter(({ kind }) => kind && !kind.isConstant)
    .flatMap((step) =>
      fieldsOf(step.data ?? null).map(({ path, value: held }) => ({
        step,
        path,
        element,
        own: numberIn(held) ?? NaN,
      })),
    )
    .filter(({ own, path }) => !Number.isNaN(own) && path.at(-1) !== 'statusCode');
  for (const scale of SCALES) {
    for (const field of fields) {
      const isNear = (number: number): boolean => Math.abs(field.own * scale - number) < 1e-9;
      if (isNear(value) || isNear(limit))
        return [{ ...field, limit: (isNear(value) ? limit : value) / scale }];
    }
  }
  const [last] = fields;
  return last ? [1, -1].map((sign) => ({ ...last, limit: last.own + sign * (limit - value) })) : [];
}

export function thresholdsOf(run: Observed, comparisons = run.evidence.comparisons): Threshold[] {
  const compared = comparisons.filter(isOrder).flatMap((comparison) => readingsIn(run, comparison));
  // A part that tests its input by itself, as Home Assistant's nodes do, shows its limits only in its text.
  const declared = allStepsOf(run.script).flatMap((step) => {
    const { kind: sort, fires = [], readBy = [] } = step.kind?.input ?? {};
    const [element = ''] = [...fires, ...readBy];
    const terms =
      sort === 'state' && comparisons === run.evidence.comparisons
        ? (step.kind?.conditions.flat() ?? [])
        : [];
    return terms
      .filter(isOrder)
      .map(({ path, value }) => ({ step, path, element, limit: numberIn(value) ?? NaN }));
  });
  const all = new Map<string, Threshold>();
  for (const { step, path, element, limit: exact } of [...compared, ...declared]) {
    const limit = Number(spelledLike(0, exact));
    const takes = (number: number): boolean =>
      allows(step, path, spelledLike(fieldAt(step.data, path), number));
    const hair = [Math.abs(limit) < 100 ? 0.1 : 1, 1].find((each) =>
      [limit - each, limit + each].every(takes),
    );
    const key = `${step.kind?.label} ${keyOfPath(path)} ${limit}`;
    if (hair && Math.abs(limit) < 1e9 && !all.has(key))
      all.set(key, { step, path, element, limit, hair, key });
  }
  return [...all.values()];
}

/** The time between two readings: long enough for a part that only looks now and then to see each. */
function pauseOf(run: Observed, { element }: Threshold): number {
  const isPolled = run.evidence.hops.some(
    (hop, at) => hop.element === element && run.hop(run.rootOf(at)).cause === 'timer',
  );
  const [period = 0] = (run.script.entries ?? [])
    .flatMap(({ startsItself, durations }) => (startsItself ? durations : []))
    .filter((length) => length >= SECOND);
  return isPolled ? Math.max(Math.ceil(period), SECOND) : BETWEEN_READINGS;
}

/** The run with these readings in the place of its own, each followed by what followed that. `times`: when each comes. */
export function withReadings(
  run: Observed,
  threshold: Threshold,
  readings: number[],
): { script: Script; times: number[] } {
  const { step, path } = threshold;
  const { steps, tail } = run.script;
  const index = steps.indexOf(step);
  const before = steps.slice(0, Math.max(0, index));
  const after = steps.slice(index + 1).filter(({ kind }) => kind !== step.kind);
  const pause = pauseOf(run, threshold);
  const lines = readings.map((reading, at): Step => ({
    ...step,
    gap: at === 0 ? step.gap || SECOND / 2 : pause,
    data: withField(step.data, path, spelledLike(fieldAt(step.data, path), reading)),
  }));
  const all = [...before, ...lines.flatMap((line) => [line, ...after])];
  let time = 0;
  const times = all.flatMap((each) => ((time += each.gap), lines.includes(each) ? time : []));
  return { script: { ...run.script, steps: all, tail: Math.max(tail, pause) }, times };
}

/** The run with a reading just below the limit, and with one just above. */
export const eitherSideOf = (run: Observed, threshold: Threshold): Script[] =>
  [-1, 1].map((sign) => withReadings(run, threshold, [threshold.limit + sign * threshold.hair]).script);

/** Such as `hall/temp` or `temperature of hall/sensor`. */
export function readingName({ step, path }: Threshold): string {
  const name = String(path.at(-1));
  const label = step.kind?.label ?? 'the input';
  return /^(payload|state)$/.test(name) || label === name ? label : `\`${name}\` of ${label}`;
}
