// A loop through wires or a broker.
import { someOf } from '../../../base/text/words';
import { SECOND } from '../../inputs/script';
import { blameAt, inputsOf } from '../blame';
import type { CheckMaker, Suspicion } from '../check';
import { weightiest, type Observed } from '../observed';
import { roughLinesOf, roughProbe, withRough } from '../rough';
import { isOrder } from '../thresholds';
import { describeStep } from '../values';

/** A loop through a broker that takes time is a storm after this many laps, if none takes longer than this. */
const SLOW = { laps: 20, longestLap: 10 * SECOND };

/** The hops of the last lap, in order. */
function lapOf(run: Observed, hop: number): number[] {
  const chain = run.chainOf(hop);
  const end = chain.findIndex((at, index) => index > 0 && run.hop(at).element === run.hop(hop).element);
  return chain.slice(0, end).reverse();
}

const lastEcho = (run: Observed): number =>
  run.evidence.hops.findLastIndex(({ laps, element }) => laps && run.traitsOf(element).sort === 'subscriber');

const lapTime = (run: Observed, hop: number): number =>
  run.hop(hop).time - run.hop(run.hop(lapOf(run, hop)[0] ?? hop).from ?? hop).time;

function suspicionOf(run: Observed, hop: number, when: string): Omit<Suspicion, 'severity'> {
  const lap = lapOf(run, hop);
  const elements = run.elementsOf(lap);
  const subscriber = lap.find((at) => run.traitsOf(run.hop(at).element).sort === 'subscriber');
  const publisher = subscriber === undefined ? undefined : run.hop(subscriber).from;
  const output = run.effects.findLast((effect) => effect.hop === publisher);
  // The wire that closes the loop leaves the part that a message comes to last.
  const element =
    output?.element ??
    run.evidence.hops.filter((each) => !each.laps && elements.includes(each.element)).at(-1)?.element ??
    '';
  const way =
    someOf(
      elements.filter((each) => each !== element).map((each) => run.placeOf(each)),
      3,
    ) || 'itself';
  const about = {
    kind: 'storm' as const,
    element,
    cause: elements.toSorted().join(),
    expectation: { type: 'no error' as const },
  };
  if (!output) {
    const message = `${run.placeOf(element)} sends its messages round through ${way} without end${when}`;
    const cure = 'Remove the wire that closes the loop, or give the loop an end.';
    return { ...about, message, cure, output: weightiest(run.effects) };
  }
  const message = `${run.placeOf(element)} publishes to ${output.target}, which the flow itself hears, so messages go round without end${when}`;
  return {
    ...about,
    message,
    output,
    cure: 'Answer on a topic that the flow does not subscribe to, or pass on only changes.',
  };
}

export const storm: CheckMaker = (scope) => ({
  watch(run) {
    const { loop, comparisons } = run.evidence;
    const echo = lastEcho(run);
    const isSlow =
      echo !== -1 &&
      (run.hop(echo).laps ?? 0) >= SLOW.laps &&
      run.hop(echo).time + lapTime(run, echo) >= run.length;
    const hop = loop?.hop ?? (isSlow && lapTime(run, echo) <= SLOW.longestLap ? echo : undefined);
    if (hop === undefined || !run.isOrdinary) return [];
    const lap = lapOf(run, hop);
    const elements = run.elementsOf(lap);
    const isHeard = run.hasSort(lap, 'subscriber');
    // A real answer takes time, and may end the loop.
    const asks = run.effects.some(({ role, element }) => role === 'query' && elements.includes(element));
    const counts =
      !loop?.repeats && comparisons.some((each) => elements.includes(each.element) && isOrder(each));
    if (
      asks ||
      run.hasSort(lap, 'stand-in') ||
      (!isHeard &&
        (counts || !blameAt(run, run.chainOf(hop).findLast((at) => run.hop(at).laps) ?? hop, scope)))
    )
      return [];
    const cause = inputsOf(run, new Set([hop])).at(-1);
    return [
      {
        ...suspicionOf(run, hop, cause ? ` after ${describeStep(cause)}` : ''),
        severity: loop && !counts ? 'error' : 'warning',
      },
    ];
  },

  *probes(base) {
    const echo = lastEcho(base);
    const time = echo === -1 ? 0 : lapTime(base, echo);
    if (time > 0 && time <= SLOW.longestLap)
      yield { key: base.hop(echo).element, script: { ...base.script, tail: (SLOW.laps + 2) * time } };
    for (const line of base.evidence.loop ? [] : roughLinesOf(base, scope)) {
      const compare = (run: Observed, calm: Observed): Suspicion[] => {
        if (!run.evidence.loop || calm.evidence.loop) return [];
        const suspicion = suspicionOf(run, run.evidence.loop.hop, `, and with no pause, while ${line.words}`);
        return [
          { ...suspicion, severity: 'warning', cure: 'Wait before each new try, and give up after a few.' },
        ];
      };
      if (line.sort === 'failure')
        yield roughProbe(
          base,
          line,
          withRough(base, line),
          (run) => run.evidence.loop !== undefined,
          compare,
        );
    }
  },
});
