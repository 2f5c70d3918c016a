// Variations that change when the lines come.
import { below } from '../../../base/random/draws';
import { withAnyStart } from '../clock';
import { withSteps } from '../script';
import { stride } from '../values';
import { type Variation, inStep } from './variation';
import { asGap, timerLength, anyGap, anyTail } from './draws';

export const changeGap = inStep((step, chooser) => {
  const move = chooser.random() < 0.3 ? stride(chooser) : undefined;
  return { ...step, gap: move === undefined ? anyGap(chooser) : asGap(step.gap + move) };
});

/** Puts a step where a timer that an earlier one began runs out. */
export const meetTimer = inStep((step, chooser, before) => {
  const between = before.slice(1 + below(chooser.random, before.length));
  const gap = (timerLength(chooser) ?? -1) - between.reduce((sum, each) => sum + each.gap, 0);
  return gap < 0 ? undefined : { ...step, gap: asGap(gap) };
});

export const changePace: Variation = (script, chooser) => {
  const gap = anyGap(chooser);
  return withSteps(
    script,
    script.steps.map((step) => ({ ...step, gap })),
  );
};

export const changeStart: Variation = (script, { random, vocabulary }) =>
  vocabulary.moments.length > 0 || (vocabulary.hasClock && random() < 0.2)
    ? withAnyStart(script, random, vocabulary.moments)
    : undefined;

export const changeTail: Variation = (script, chooser) => ({ ...script, tail: anyTail(chooser) });
