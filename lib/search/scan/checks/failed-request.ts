// An error, or a reply that is no success, is used as data.
import { isDeepStrictEqual } from 'node:util';
import { listIn, type Json } from '../../../base/input/json';
import type { Compared, Effect } from '../../../kernel/subject/evidence';
import { wasNoticed } from '../blame';
import type { CheckMaker, Suspicion } from '../check';
import { isAction, weightiest, type Observed } from '../observed';
import { roughLinesOf, roughProbe, wayOf, withRough, type RoughLine } from '../rough';
import { isOrder } from '../thresholds';
import { never, shown } from '../values';
import { flawOf, makerElement } from './bad-value';
import { newErrors, quotedError } from './error';

/** What a request gives in place of its answer. */
const isFailureText = (value: Json | undefined): boolean =>
  /RequestError|"Error"/.test(JSON.stringify(value) ?? '');

type Use = Pick<Suspicion, 'element' | 'output' | 'expectation'> & { words: string; isFlawed?: boolean };

function useOf(run: Observed, calm: Observed, request: number): Use | undefined {
  const { comparisons, accesses } = run.evidence;
  const hops = run.hopsFrom(request).slice(1);
  const isNoticed = (hop: number): boolean => wasNoticed(run, calm, run.elementsOf(run.chainOf(hop)));
  const isFromCatch = (hop: number): boolean =>
    run.chainOf(hop).some((at) => at > request && run.hop(at).starts && hops.includes(at));
  const isUsed = ({ hop }: { hop: number }): boolean =>
    hops.includes(hop) && !isFromCatch(hop) && !isNoticed(hop);
  const effects = run.effects.filter(
    (effect) => isUsed(effect) && effect.role !== 'debug' && effect.role !== 'query',
  );
  const gets = (output: Effect, value: string, element: string): Use => ({
    element,
    output,
    words: `${run.placeOf(output.element)} gets ${value}`,
    expectation: never(output),
  });

  const isLost = (value: Json | undefined): boolean =>
    value === undefined || value === '' || isFailureText(value) || shown(value) === 'NaN';
  // No output of a command makes the number 0.
  const becameZero = (test: Compared): boolean =>
    test.actual === 0 &&
    isOrder(test) &&
    test.other !== 0 &&
    calm.evidence.comparisons.some(({ point, actual }) => point === test.point && actual !== 0);
  const lacks = [
    ...comparisons.filter((test) => isLost(test.actual) || becameZero(test)),
    ...run.trial.clues.filter(({ goal, need }) => need.kind === 'member' && calm.trial.reached.has(goal)),
  ];
  const deciderOf = ({ hop }: Effect): string | undefined =>
    run
      .elementsOf(run.chainOf(hop).filter((at) => at > request && at !== hop))
      .findLast((element) => lacks.some((lack) => lack.element === element));
  const flawed = weightiest(
    effects.filter(
      ({ flaw, element }) => flaw && !calm.effects.some((other) => other.flaw && other.element === element),
    ),
  );
  const decided = weightiest(effects.filter((effect) => isAction(effect) && deciderOf(effect)));
  const passed = effects.find(({ role, value }) => /command|record/.test(role) && isFailureText(value));
  if (flawed && (isAction(flawed) || !decided))
    return { ...gets(flawed, flawOf(flawed), makerElement(run, flawed)), isFlawed: !flawed.isLost };
  if (decided)
    return gets(
      decided,
      `${shown(decided.value)}, as if the answer had been a real one`,
      deciderOf(decided) ?? '',
    );
  if (passed) return gets(passed, 'the text of the error', run.hop(request).element);

  const isGood = (key: string): boolean =>
    calm.evidence.accesses.some(
      (each) => each.isWrite && each.key === key && !each.flaw && !isLost(each.value),
    );
  const write = accesses.find(
    (each) => each.isWrite && isUsed(each) && (each.flaw ?? isLost(each.value)) && isGood(each.key),
  );
  if (write) {
    const value = write.flaw ?? (write.value === undefined ? 'nothing' : 'the text of the error');
    return {
      element: write.element,
      words: `${run.placeOf(write.element)} replaces \`${write.label}\` with ${value}`,
    };
  }
  const wasToBeSent = (key: string): boolean =>
    accesses.some(
      (each) => each.key === key && run.chainOf(request).includes(each.hop) && listIn(each.value).length > 0,
    );
  const emptied = accesses.find(
    (each) => each.isWrite && isUsed(each) && isDeepStrictEqual(each.value, []) && wasToBeSent(each.key),
  );
  if (emptied)
    return {
      element: emptied.element,
      words: `${run.placeOf(emptied.element)} still empties \`${emptied.label}\`, so its items are lost`,
    };
  const error = newErrors(run, calm).find(isUsed);
  return (
    error && {
      element: error.element,
      words: `${run.placeOf(error.element)} fails with ${quotedError(error)}`,
      expectation: { type: 'no error' },
    }
  );
}

function compare({ step, words }: RoughLine, run: Observed, calm: Observed): Suspicion[] {
  const [asker = ''] = step.kind?.input.readBy ?? [];
  const request = run.evidence.hops.findIndex(({ element }) => element === asker);
  const use = request === -1 || run.hasSort([request], 'stand-in') ? undefined : useOf(run, calm, request);
  if (!use) return [];
  const { words: result, isFlawed, ...about } = use;
  const isGrave = isFlawed && use.output?.role === 'command';
  return [
    {
      ...about,
      kind: 'failed-request',
      severity: isGrave ? 'error' : 'warning',
      cause: asker,
      message: `When ${words}, ${result}`,
      cure: 'Go on only if the request has worked: test `msg.statusCode`, or the return code of a command.',
    },
  ];
}

export const failedRequest: CheckMaker = (scope) => ({
  *probes(base) {
    if (base.evidence.errors.length > 0 || wayOf(base) === '') return;
    for (const line of roughLinesOf(base, scope))
      if (line.sort === 'failure')
        yield roughProbe(
          base,
          line,
          withRough(base, line),
          () => true,
          (run, calm) => compare(line, run, calm),
        );
  },
});
