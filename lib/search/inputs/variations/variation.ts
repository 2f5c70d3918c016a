// What a variation is, and the usual forms that one takes.
import { below } from '../../../base/random/draws';
import { type Script, type Step, withSteps } from '../script';
import type { Chooser } from '../values';

export type Variation = (script: Script, chooser: Chooser, other: Script) => Script | undefined;

/** Late steps more often: the state that earlier ones build up is then kept. */
export function anyIndex({ random }: Chooser, length: number): number {
  return random() < 0.3 ? Math.max(0, length - 1) : below(random, length);
}

export function inStep(
  change: (step: Step, chooser: Chooser, before: readonly Step[]) => Step | undefined,
): Variation {
  return (script, chooser) => {
    const index = anyIndex(chooser, script.steps.length);
    const step = script.steps[index];
    const changed = step && change(step, chooser, script.steps.slice(0, index));
    return changed && withSteps(script, script.steps.with(index, changed));
  };
}

export function inserting(
  make: (script: Script, chooser: Chooser, other: Script) => readonly Step[],
): Variation {
  return (script, chooser, other) => {
    const steps = make(script, chooser, other);
    const index = anyIndex(chooser, script.steps.length + 1);
    return steps.length > 0 ? withSteps(script, script.steps.toSpliced(index, 0, ...steps)) : undefined;
  };
}

export function anyStretch({ random }: Chooser, { steps }: Script): { from: number; count: number } {
  const from = below(random, steps.length);
  return { from, count: random() < 0.5 ? 1 : 1 + below(random, steps.length - from) };
}
