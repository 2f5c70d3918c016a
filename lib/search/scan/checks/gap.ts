// A value exactly on a threshold takes neither side.
import type { Effect } from '../../../kernel/subject/evidence';
import type { CheckMaker, Play, Suspicion } from '../check';
import { weightiest, type Observed } from '../observed';
import { readingName, thresholdsOf, withReadings, type Threshold } from '../thresholds';
import { beyond, meaningOf, shown } from '../values';

const CURE = 'Let one side take the limit too, with `<=` or `>=`.';

const outputsOf = (run: Observed | undefined, since: number): Effect[] =>
  run?.effects.filter(({ role, time }) => role !== 'debug' && time >= since) ?? [];

const round = (number: number): number => Number(number.toPrecision(12));

function suspicionOf(run: Observed, threshold: Threshold, output: Effect, result: string): Suspicion {
  const { element, limit } = threshold;
  const message = `${run.placeOf(element)} takes neither side when ${readingName(threshold)} is exactly ${limit}, so ${run.placeOf(output.element)} ${result}`;
  return { kind: 'gap', severity: 'warning', element, output, message, cure: CURE };
}

/** Each side has an output of its own, and the limit has none, or that of values far from it. */
async function judgeSides(
  base: Observed,
  threshold: Threshold,
  run: Observed,
  play: Play,
): Promise<Suspicion[]> {
  const { limit, hair } = threshold;
  const others = thresholdsOf(run).flatMap((each) =>
    each.step.kind === threshold.step.kind && each.limit !== limit ? each.limit : [],
  );
  const far =
    others.length > 0
      ? [Math.min(...others) - 1, Math.max(...others) + 1].filter((each) => Math.abs(each - limit) > 1)
      : [];
  const readings = [round(limit - hair), round(limit + hair), ...far];
  const meaning = (effect: Effect): string => meaningOf(effect, limit, ...readings);
  const [since = 0] = withReadings(base, threshold, [limit]).times;
  const outputsAt = async (reading: number): Promise<Effect[]> =>
    outputsOf(await play(withReadings(base, threshold, [reading]).script), since);

  const [on, below] = [outputsOf(run, since), await outputsAt(readings[0] as number)];
  if (beyond(below, on, meaning).length === 0) return [];
  const above = await outputsAt(readings[1] as number);
  const sides = [beyond(below, above, meaning), beyond(above, below, meaning)];
  const own = beyond(beyond(on, below, meaning), above, meaning);
  const output = weightiest(sides.flat());
  if (!output || sides.some((side) => side.length === 0 || beyond(side, on, meaning).length < side.length))
    return [];
  const [third] = own;
  if (!third)
    return [
      {
        ...suspicionOf(run, threshold, output, 'gets nothing'),
        expectation: sides.flat().every(({ channel }) => channel === output.channel)
          ? { type: 'comes', channel: output.channel }
          : undefined,
      },
    ];
  // A value that follows the reading differs everywhere.
  const next = await outputsAt(round(limit + 2 * hair));
  const isSteady =
    beyond(next, above, (effect) => meaningOf(effect, round(limit + 2 * hair), ...readings)).length === 0;
  let isStray = third.flaw !== undefined || [limit, '', null].includes(third.value as number);
  for (const reading of isStray || !isSteady ? [] : far)
    isStray ||= beyond(own, await outputsAt(reading), meaning).length === 0;
  return isSteady && isStray
    ? [suspicionOf(run, threshold, third, `gets ${third.flaw ?? shown(third.value)}`)]
    : [];
}

/** Two readings on either side set something off, and do not with one on the limit between them. */
async function judgeCrossing(
  base: Observed,
  threshold: Threshold,
  sides: number[],
  run: Observed,
  play: Play,
): Promise<Suspicion[]> {
  const direct = withReadings(base, threshold, sides);
  const [, since = 0] = direct.times;
  const on = outputsOf(run, since);
  const lacksOn = (effects: Effect[]): Effect[] =>
    effects.filter(({ element }) => !on.some((each) => each.element === element));
  const output = weightiest(lacksOn(outputsOf(await play(direct.script), since)));
  if (!output) return [];
  // A third reading anywhere else must leave it as it is.
  const steady = await play(withReadings(base, threshold, [sides[0] as number, ...sides]).script);
  if (!outputsOf(steady, since).some(({ element }) => element === output.element)) return [];
  const expectation = { type: 'comes' as const, channel: output.channel };
  return [
    { ...suspicionOf(run, threshold, output, `never gets ${shown(output.value)} as it passes`), expectation },
  ];
}

export const gap: CheckMaker = () => ({
  *probes(base) {
    const remembers = base.evidence.accesses.some(({ isWrite }) => isWrite);
    for (const threshold of base.evidence.errors.length > 0 ? [] : thresholdsOf(base)) {
      const { limit, hair } = threshold;
      const key = `${threshold.key} ${base.effects.length > 0}`;
      const scriptOf = (readings: number[]): Observed['script'] =>
        withReadings(base, threshold, readings).script;
      yield { key, script: scriptOf([limit]), judge: (run, play) => judgeSides(base, threshold, run, play) };
      for (const sign of remembers ? [1, -1] : []) {
        const [from, to] = [round(limit + sign * hair), round(limit - sign * hair)];
        yield {
          key: `${key} ${sign}`,
          script: scriptOf([from, limit, to]),
          judge: (run, play) => judgeCrossing(base, threshold, [from, to], run, play),
        };
      }
    }
  },
});
