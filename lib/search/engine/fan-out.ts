// Starting a run costs far more than one line of it, so one try can hold many guesses.
import { below } from '../../base/random/draws';
import { SECOND, withSteps, type Script, type Step } from '../inputs/script';
import type { Chooser } from '../inputs/values';
import { redrawn } from '../inputs/variations';

const GUESSES = { fewest: 4, most: 14 };
const LONGEST_SCRIPT = 20;
/** The share of the guesses that vary the guess before, and so differ from the model in several values. */
const CHAINED_SHARE = 0.6;

/** The script, and then one of its lines again and again with other values. */
export function fannedOut(script: Script, chooser: Chooser): Script | undefined {
  const { random } = chooser;
  const lines = script.steps.filter(({ kind, data }) => kind && !kind.isConstant && data !== undefined);
  const model = random() < 0.5 ? lines.at(-1) : lines[below(random, lines.length)];
  if (!model || script.steps.length > LONGEST_SCRIPT) return undefined;
  const guesses = new Map<string, Step>();
  let last = model;
  for (let left = GUESSES.fewest + below(random, GUESSES.most - GUESSES.fewest + 1); left > 0; left--) {
    const guess = redrawn(random() < CHAINED_SHARE ? last : model, chooser);
    // One line of a bad day would make the whole try rough.
    if (guess.kind?.isRough(guess.data)) continue;
    guesses.set(JSON.stringify(guess.data), (last = { ...guess, gap: model.gap || SECOND }));
  }
  return guesses.size > 1 ? withSteps(script, [...script.steps, ...guesses.values()]) : undefined;
}
