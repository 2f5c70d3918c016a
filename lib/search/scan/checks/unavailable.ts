// A device that drops out and comes back sets something off.
import type { Effect } from '../../../kernel/subject/evidence';
import { SECOND, type Script } from '../../inputs/script';
import { wasNoticed } from '../blame';
import type { CheckMaker, Play, Probe, Suspicion } from '../check';
import { isAction, weightiest, type Observed } from '../observed';
import { isNumeric, roughLinesOf, roughProbe, withRough, type RoughLine } from '../rough';
import { calmed, roughened, settlingTime } from '../steps';
import { isOrder } from '../thresholds';
import { beyond, meaningOf, never, shown } from '../values';

const OUTAGE = 5 * SECOND;
const NOT_REPEATABLE = /increment|decrement|toggle|press|unlock|open|arm|start|play|trigger/i;
const DROPOUT = /unavailable|offline/i;

async function judge(line: RoughLine, run: Observed, play: Play): Promise<Suspicion[]> {
  const drop = run.script.steps.length - 2;
  const since = run.timeOfStep(drop);
  const later = (each: Observed): Effect[] =>
    each.effects.filter((effect) => isAction(effect) && effect.time >= since);
  const calm = later(run).length > 0 && (await play(calmed(run.script)));
  if (!calm) return [];
  const earlier = run.effects.filter(({ time }) => time < since);
  const isUsual = (effect: Effect): boolean =>
    earlier.some((other) => meaningOf(other) === meaningOf(effect));
  const changes = (effect: Effect): boolean => {
    const last = earlier.findLast(({ target }) => target === effect.target);
    return !last || effect.role === 'message' || meaningOf(last) !== meaningOf(effect);
  };
  const extra = beyond(later(run), later(calm)).filter(
    ({ hop, flaw, value }) =>
      !flaw && !DROPOUT.test(JSON.stringify(value)) && !run.hasSort(run.chainOf(hop), 'stand-in'),
  );
  const isKnown = (effect: Effect): boolean =>
    wasNoticed(run, calm, run.elementsOf(run.chainOf(effect.hop))) ||
    run.evidence.comparisons.some(
      ({ hop, other }) => run.leadsTo(hop, effect.hop) && DROPOUT.test(String(other)),
    );
  const atDrop = extra.filter(
    (effect) => run.stepOf(effect.hop) === drop && changes(effect) && !isKnown(effect),
  );
  // A reading that comes back sends its usual command again, which does no harm.
  const isReading = line.sort === 'null reading' || isNumeric(line.step);
  const isHandled = line.step.kind?.conditions.flat().some(({ value }) => DROPOUT.test(String(value)));
  const atReturn = extra.filter(
    (effect) =>
      run.stepOf(effect.hop) > drop &&
      (isUsual(effect) ? changes(effect) || !isReading : isReading && !isHandled && !isKnown(effect)),
  );
  // A null that is only passed on decides nothing.
  const isDecided = (effect: Effect): boolean =>
    line.sort === 'dropout' ||
    run.evidence.comparisons.some(
      (test) =>
        isOrder(test) && test.outcome && run.stepOf(test.hop) === drop && run.leadsTo(test.hop, effect.hop),
    );
  const output = weightiest(atReturn.filter(isDecided)) ?? weightiest(atDrop.filter(isDecided));
  if (!output) return [];
  const when = atReturn.includes(output)
    ? `${isUsual(output) ? 'again ' : ''}when ${line.words} for a moment and comes back unchanged`
    : `when ${line.words} for a moment`;
  const isState = line.step.kind?.input.kind === 'state';
  return [
    {
      kind: 'unavailable',
      severity: 'warning',
      element: run.sourceOf(output.hop),
      // Most triggers do this, and it matters only if someone has switched the device by hand meanwhile.
      cause:
        changes(output) || NOT_REPEATABLE.test(shown(output.value))
          ? undefined
          : 'a command that is sent again',
      output,
      message: `${run.placeOf(output.element)} gets ${shown(output.value)} ${when}`,
      cure: isState
        ? 'In the node that hears the entity, ignore changes to and from `unavailable` and `unknown`.'
        : 'Drop such messages before anything compares or remembers them.',
      expectation: never(output),
    },
  ];
}

/** A part that looks the entity up takes its absence for a reading of zero, and acts on that. */
function takenForZero({ words }: RoughLine, run: Observed, calm: Observed): Suspicion[] {
  const extra = beyond(run.effects.filter(isAction), calm.effects.filter(isAction));
  return run.evidence.comparisons
    .filter((test) => isOrder(test) && test.actual === 0)
    .filter(
      ({ point }) => !calm.evidence.comparisons.some((each) => each.point === point && each.actual === 0),
    )
    .flatMap(({ hop, element }): Suspicion | [] => {
      const output = weightiest(run.after(hop, extra).filter(({ flaw }) => !flaw));
      const knows = run.evidence.comparisons.some(({ other }) => DROPOUT.test(String(other)));
      if (!output || knows || run.hasSort(run.chainOf(output.hop), 'stand-in')) return [];
      return {
        kind: 'unavailable',
        severity: 'warning',
        element,
        output,
        message: `${run.placeOf(element)} goes on with 0 when ${words}, so ${run.placeOf(output.element)} gets ${shown(output.value)}`,
        cure: 'Drop the message when the state is no number.',
        expectation: never(output),
      };
    })
    .slice(0, 1);
}

function* lookUpProbes(base: Observed, lines: RoughLine[]): Generator<Probe> {
  const compares = base.evidence.comparisons.some(isOrder);
  for (const line of compares ? lines : []) {
    const { kind, fires } = line.step.kind?.input ?? {};
    if (line.sort !== 'dropout' || kind !== 'state' || fires || !isNumeric(line.step)) continue;
    const shows = ({ evidence }: Observed): boolean =>
      evidence.comparisons.some(({ actual }) => actual === 0);
    yield roughProbe(base, line, withRough(base, line), shows, (run, calm) => takenForZero(line, run, calm));
  }
}

export const unavailable: CheckMaker = (scope) => ({
  *probes(base) {
    const { steps } = base.script;
    const actions = base.effects.filter(
      (effect) => isAction(effect) && base.stepOf(effect.hop) === steps.length - 1,
    );
    // A dropout may end what the reading has only begun.
    const stored = base.evidence.accesses.flatMap(({ key, isWrite, value }) =>
      isWrite && typeof value === 'boolean' ? `${key} ${value}` : [],
    );
    const lines = base.evidence.errors.length > 0 ? [] : [...roughLinesOf(base, scope)];
    yield* lookUpProbes(base, lines);
    for (const line of lines) {
      const { step } = line;
      if (
        !(line.sort === 'dropout' || line.sort === 'null reading') ||
        step !== steps.at(-1) ||
        steps.length > 2
      )
        continue;
      // A message that is itself a command says nothing of a device.
      if (step.kind?.isEvent && /(^|\/)(set|cmd|cmnd|command)(\/|$)/i.test(step.kind.label)) continue;
      const wait = Math.max(base.script.tail, settlingTime(base.script));
      const outage = [
        { ...roughened(step, line.data), gap: wait + OUTAGE },
        { ...step, gap: OUTAGE },
      ];
      const script: Script = { ...base.script, steps: [...steps, ...outage], tail: wait };
      const key = `${line.words} ${stored.join()} ${actions.map(({ element, value }) => `${element} ${shown(value).replace(/[\d.]{2,}/g, '')}`).join()}`;
      yield { key, script, rough: line.words, judge: (run, play) => judge(line, run, play) };
    }
  },
});
