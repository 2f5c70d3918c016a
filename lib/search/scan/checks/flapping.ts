// Noise around one threshold switches an output at every reading.
import type { Effect } from '../../../kernel/subject/evidence';
import type { CheckMaker, Suspicion } from '../check';
import { isAction, type Observed } from '../observed';
import { sortOfSource } from '../rough';
import { readingName, thresholdsOf, withReadings, type Threshold } from '../thresholds';
import { beyond, meaningOf, never, shown } from '../values';

const READINGS = 6;

const CURE = 'Switch on at one limit and off at another (hysteresis), or keep each state for some minutes.';

/** Somebody is told anew each time that the reading crosses the limit. `actions` are those of each reading. */
function repeatedAlerts(
  run: Observed,
  threshold: Threshold,
  actions: Effect[][],
  output: Effect,
): Suspicion[] {
  const alerts = actions.map((effects) => effects.filter(({ target }) => target === output.target));
  const times = alerts.flatMap((effects, at) => (effects.length > 0 ? at : []));
  const isTold = output.role === 'message' || /notif|alert/i.test(output.target);
  const isEveryOther = /^(0,2,4|2,4|1,3,5)$/.test(times.join());
  if (!isTold || !isEveryOther || run.hasSort(run.chainOf(output.hop), 'stand-in')) return [];
  return [
    {
      kind: 'flapping',
      severity: 'warning',
      element: threshold.element,
      output,
      expectation: never(output, alerts.flat().at(-1)?.time),
      message: `${run.placeOf(output.element)} gets ${shown(output.value)} again and again while ${readingName(threshold)} wobbles around ${threshold.limit}`,
      cure: CURE,
    },
  ];
}

function judge(run: Observed, threshold: Threshold, readings: number[], times: number[]): Suspicion[] {
  const meaning = (effect: Effect): string => meaningOf(effect, ...readings);
  const commands = times.map((time, at) =>
    run.effects.filter(
      (effect) =>
        isAction(effect) &&
        effect.time >= time &&
        effect.time < (times[at + 1] ?? 2 * time - (times[at - 1] ?? 0)),
    ),
  );
  // The first reading may find the output as it wants it.
  const [, one = [], other = []] = commands;
  const [[there], [back]] = [beyond(one, other, meaning), beyond(other, one, meaning)];
  if (back && !there) return repeatedAlerts(run, threshold, commands, back);
  if (there && !back) return repeatedAlerts(run, threshold, commands, there);
  if (!there || !back) return [];
  const alternates = commands.slice(1).every((effects, at) => {
    const [wanted, unwanted] = at % 2 === 0 ? [there, back] : [back, there];
    return (
      effects.some((each) => meaning(each) === meaning(wanted)) &&
      !effects.some((each) => meaning(each) === meaning(unwanted))
    );
  });
  // An output that follows the reading changes a little, and switches nothing.
  const [first, second] = [there, back].map(
    ({ value }) =>
      JSON.stringify(value)
        .match(/-?[\d.]+/g)
        ?.map(Number) ?? [],
  );
  const isSameShape = meaning(there).replace(/-?[\d.]+/g, '') === meaning(back).replace(/-?[\d.]+/g, '');
  const follows =
    isSameShape &&
    first?.every(
      (number, at) =>
        Math.abs(number - (second?.[at] ?? 0)) <= 0.2 * Math.abs(number) || !Number.isInteger(number),
    );
  if (!alternates || follows || run.hasSort(run.chainOf(there.hop), 'stand-in')) return [];
  const what =
    there.element === back.element
      ? `${run.placeOf(there.element)} switches between ${shown(back.value)} and ${shown(there.value)}`
      : `${run.placeOf(back.element)} and ${run.placeOf(there.element)} take turns`;
  return [
    {
      kind: 'flapping',
      severity: 'warning',
      element: threshold.element,
      output: there,
      expectation: never(there, times[3]),
      message: `${what} at every reading while ${readingName(threshold)} wobbles around ${threshold.limit}`,
      cure: CURE,
    },
  ];
}

export const flapping: CheckMaker = () => ({
  *probes(base) {
    for (const threshold of base.evidence.errors.length > 0 ? [] : thresholdsOf(base)) {
      const { limit, hair, step } = threshold;
      // People set these, and a value of 0 or 1 is as a rule a switch.
      const isChosen =
        /^(widget|route)$/.test(sortOfSource(base, step) ?? '') ||
        /^input_|\/set$/.test(step.kind?.label ?? '');
      if (
        isChosen ||
        ([0, 0.5, 1].includes(limit) && !/temp|power|watt|grid|export|elev|solar/i.test(threshold.key))
      )
        continue;
      // More above than below, so that a mean stays on one side.
      const readings = Array.from({ length: READINGS }, (_, at) =>
        Number((limit + (at % 2 === 0 ? 2 * hair : -hair)).toPrecision(12)),
      );
      const { script, times } = withReadings(base, threshold, readings);
      const key = `${threshold.key} ${base.effects.some(isAction)}`;
      yield {
        key,
        script,
        rough: `noise on ${readingName(threshold)}`,
        judge: (run) => judge(run, threshold, readings, times),
      };
    }
  },
});
