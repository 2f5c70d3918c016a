// A device that drops out and comes back sets something off.
import type { Effect } from '../../../kernel/subject/evidence';
import { SECOND, type Script } from '../../inputs/script';
import { wasNoticed } from '../blame';
import type { CheckMaker, Play, Suspicion } from '../check';
import { isAction, weightiest, type Observed } from '../observed';
import { isNumeric, roughLinesOf, type RoughLine } from '../rough';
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
    for (const line of base.evidence.errors.length > 0 ? [] : roughLinesOf(base, scope)) {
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
