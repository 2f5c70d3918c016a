// How a search makes one scenario from another.
import { pick } from '../../../base/random/draws';
import { type Script, type Step, withSteps } from '../script';
import { anyOf, type Chooser } from '../values';
import type { Variation } from './variation';
import { anyGap, anyTail, anyCount, anyEvent } from './draws';
import {
  changeValue,
  followEarlierValue,
  changeValueInStretch,
  replaceEvent,
  changeScene,
} from './of-values';
import {
  FEWEST_STEPS_ALLOWED,
  addEvent,
  addBurst,
  addNeighbours,
  copyStep,
  borrowStretch,
  repeatStretch,
  stutter,
  keepStretch,
  dropStretch,
  swapEvents,
  addRestart,
} from './of-order';
import { changeGap, meetTimer, changePace, changeStart, changeTail } from './of-time';

export { redrawn } from './draws';
export { closeIn, withUnroundNumbers } from './of-values';

const STEPS_IN_A_PART = 7;
const VARIATIONS = (
  [
    [8, changeValue],
    [2, followEarlierValue],
    [2, changeValueInStretch],
    [2, replaceEvent],
    [5, addEvent],
    [3, addBurst],
    [2, addNeighbours],
    [2, copyStep],
    [2, borrowStretch],
    [2, repeatStretch],
    [4, stutter],
    [2, keepStretch],
    [2, dropStretch],
    [1, swapEvents],
    [2, changeGap],
    [2, meetTimer],
    [2, changePace],
    [1, changeTail],
    [10, changeScene],
    [3, changeStart],
    [1, addRestart],
  ] satisfies [weight: number, Variation][]
).flatMap(([weight, variation]) => Array<Variation>(weight).fill(variation));

/** `other` lends steps. */
export function vary(script: Script, chooser: Chooser, other: Script): Script {
  const { random } = chooser;
  let varied = script;
  for (let left = pick(random, [1, 1, 1, 2, 2, 3, 5]); left > 0; left--)
    varied = anyOf(random, [() => pick(random, VARIATIONS)(varied, chooser, other)]) ?? varied;
  return withSteps(varied, varied.steps.slice(0, Math.max(script.steps.length + 1, mostSteps(chooser))));
}

/** Few parts of a large subject count anything, so most of their tries are short. */
function mostSteps({ random, vocabulary }: Chooser): number {
  if (vocabulary.isOfAPart && random() < 0.9) return STEPS_IN_A_PART;
  return Math.max(FEWEST_STEPS_ALLOWED, ...vocabulary.counts.map((count) => 4 * count));
}

/** A new scenario, with the settings, the scene and the sources of `base`. */
export function compose(base: Script, chooser: Chooser): Script {
  const steps: Step[] = [];
  for (let left = pick(chooser.random, [1, 2, 3, 5, 8, 12]); left > 0; left--) {
    const input = anyEvent(chooser);
    const times = chooser.random() < 0.3 ? anyCount(chooser) : 1;
    if (input) steps.push(...Array<Step>(times).fill({ ...input, gap: anyGap(chooser) }));
  }
  return { ...base, steps: steps.slice(0, mostSteps(chooser)), tail: anyTail(chooser) };
}
